package redact

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestPasswordsGoAndTheCauseStays(t *testing.T) {
	for said, shown := range map[string]string{
		"Could not parse mysql+pymysql://ironic:can@ry@db:3306/ironic":           "Could not parse mysql+pymysql://ironic:***@db:3306/ironic",
		`{'ipmi_password': 'can\'ary', 'ipmi_port': 'x'} is not valid`:           `{'ipmi_password': ***, 'ipmi_port': 'x'} is not valid`,
		`sent {"Password":"canary one"}`:                                         `sent {"Password":***}`,
		"GET https://images/a?token=canary&size=1 returned 403":                  "GET https://images/a?token=***&size=1 returned 403",
		"Command: ipmitool -I lanplus -U root -P canary power status":            "Command: ipmitool -I lanplus -U root -P *** power status",
		"Invalid input for field 'password'. The value is 'canary'.":             "Invalid input for field 'password'. ***",
		"Invalid input for field/attribute password. Value: canary is too short": "Invalid input for field/attribute password. ***",
		"cut off at secret = 'cana":                                              "cut off at secret = ***",
	} {
		NewWithT(t).Expect(Text(said)).To(Equal(shown))
	}
	for _, harmless := range []string{
		"Access denied for user 'ironic'@'10.0.0.1' (using password: YES)",
		"https://bmc.example:8000/redfish is down, tell ops@example.com", "Invalid token: expired",
	} {
		NewWithT(t).Expect(Text(harmless)).To(Equal(harmless))
	}
}
