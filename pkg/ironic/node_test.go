package ironic

import (
	"encoding/json"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// The texts are those of Ironic 29.
func TestBMCFailuresAreToldApart(t *testing.T) {
	const unable = "Redfish connection failed for node n: Unable to connect to https://192.0.2.1:401/redfish/v1/. Error: " +
		"HTTPSConnectionPool(host='192.0.2.1', port=401): "
	for text, reason := range map[string]string{
		"Redfish exception occurred. Error: HTTP GET https://192.0.2.1/redfish/v1/Systems/1 returned code 401. " +
			"Base.1.0.GeneralError": v1alpha1.ReasonBMCAuthenticationFailed,
		unable + "(Caused by NewConnectionError('<urllib3.connection.HTTPSConnection object at 0x7fc710c34410>: " +
			"[Errno 111] ECONNREFUSED'))": v1alpha1.ReasonBMCUnreachable,
		unable + "(Caused by SSLError(SSLCertVerificationError(1, '[SSL: " +
			"CERTIFICATE_VERIFY_FAILED] certificate verify failed: self-signed')": v1alpha1.ReasonBMCError,
		"Redfish exception occurred. Error: " +
			"Resource https://192.0.2.1/redfish/v1/Systems/7 not found": v1alpha1.ReasonBMCError,
		"IPMI call failed: power status.": v1alpha1.ReasonBMCError,
	} {
		node := Node{LastError: "Failed to get power state for node n. Error: " + text}
		NewWithT(t).Expect(node.BMCReason()).To(Equal(reason), text)
		NewWithT(t).Expect(node.Problem()).NotTo(ContainSubstring("0x7f"))
	}
}

func TestLongNamesStayApartWithinIronicsLimit(t *testing.T) {
	long := strings.Repeat("h", 252)
	NewWithT(t).Expect(NodeName("tenant", long+"1")).To(And(HaveLen(255), Not(Equal(NodeName("tenant", long+"2")))))
}

// Ironic keeps these, so a change would leave every stored node behind.
func TestNodeIDAndNameAreFixed(t *testing.T) {
	NewWithT(t).Expect([]string{NodeID("00112233445566778899aabbccddeeff"), NodeName("a", "r1")}).
		To(Equal([]string{"2f46e6a1-daba-5169-ba22-51b5390d6eca", "a~r1"}))
}

func TestInventoryOfOddDevicesFitsTheCRD(t *testing.T) {
	g := NewWithT(t)
	var found inventory
	g.Expect(json.Unmarshal([]byte(`{
		"cpu": {"count": 16, "architecture": "x86_64", "frequency": 2400, "model_name": null},
		"memory": {"physical_mb": 65536.0},
		"system_vendor": {"manufacturer": "  ", "serial_number": "`+strings.Repeat("é", 200)+`"},
		"interfaces": [{"mac_address": "00:00:5E:00:53:01"}, {"name": "lo", "mac_address": null},
			{"name": "ib0", "mac_address": "00:00:00:00:fe:80:00:00:00:00:00:00:02:00:5e:10:00:00:00:01"}],
		"disks": [{"name": "/dev/sda", "size": 480103981056, "serial": "S1", "wwn": null, "rotational": false}, {"name": "Bay 2", "size": null}]
	}`), &found)).To(Succeed())
	g.Expect(found.hardware()).To(Equal(&v1alpha1.Hardware{
		SystemVendor: v1alpha1.SystemVendor{SerialNumber: v1alpha1.HardwareText(strings.Repeat("é", 127))},
		CPU:          v1alpha1.CPU{Arch: "x86_64", Count: 16},
		RAMMebibytes: 65536,
		NICs:         []v1alpha1.NIC{{MAC: "00:00:5e:00:53:01"}},
		Storage: []v1alpha1.Disk{
			{
				Name: "/dev/sda", SizeBytes: 480103981056, Rotational: new(false), DiskIdentity: v1alpha1.DiskIdentity{SerialNumber: "S1"},
			}, {Name: "Bay 2"},
		},
	}))
}

func TestSlotsCountWhatIronicShowsAndServeInTurn(t *testing.T) {
	g, ours := NewWithT(t), Marks{Owner: "mark"}
	s := slots{limit: 2, reserved: map[string]bool{}}
	s.recount(map[string]Node{"a": {State: DeployWait, Marks: ours}, "b": {State: Active, Marks: ours}, "foreign": {State: DeployWait}})
	g.Expect([]bool{s.take("first", "c"), s.take("second", "d"), s.take("third", "e"), s.take("second", "d")}).
		To(Equal([]bool{true, false, false, false}))
	g.Expect(s.next()).To(BeEmpty())

	s.recount(map[string]Node{"a": {State: Active, Marks: ours}, "c": {State: Deploying, Marks: ours}})
	g.Expect(s.next()).To(Equal([]string{"second"}))
	g.Expect(s.next()).To(Equal([]string{"third"}), "the second has not come for its slot")
}
