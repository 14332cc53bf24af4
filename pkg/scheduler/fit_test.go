package scheduler

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/baremetal"
	"github.com/ironstack/ironstack/pkg/record"
)

type hostEdit func(*v1alpha1.BareMetalHostSpec, *baremetal.Record)

func freeHost(name string, memoryGiB int64, edits ...hostEdit) *v1alpha1.BareMetalHost {
	made := &v1alpha1.BareMetalHost{ObjectMeta: metav1.ObjectMeta{Namespace: "a", Name: name}}
	made.Spec.BMC.Address = "192.0.2.1"
	made.Spec.Hardware = &v1alpha1.Hardware{
		CPU: v1alpha1.CPU{Count: 8, Arch: "x86_64"}, RAMMebibytes: memoryGiB << 10, Storage: make([]v1alpha1.Disk, 1),
	}
	made.Status.Conditions = []metav1.Condition{{Type: v1alpha1.ReadyCondition, Status: metav1.ConditionTrue, Reason: v1alpha1.ReasonReady}}
	record := baremetal.Record{ID: "id", Mark: record.MarkOf("id", "a", name), State: v1alpha1.HostFree}
	for _, edit := range edits {
		edit(&made.Spec, &record)
	}
	baremetal.Store.Write(made, record)
	return made
}

func demandOf(t *testing.T, spec v1alpha1.BareMetalServerSpec) Demand {
	t.Helper()
	wanted, err := NewDemand(&v1alpha1.BareMetalServer{ObjectMeta: metav1.ObjectMeta{Namespace: "a"}, Spec: spec})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return wanted
}

func twoDisks(spec *v1alpha1.BareMetalHostSpec, _ *baremetal.Record) {
	spec.Hardware.Storage = make([]v1alpha1.Disk, 2)
}

func unknownHardware(spec *v1alpha1.BareMetalHostSpec, _ *baremetal.Record) { spec.Hardware = nil }

func keptFor(namespace string) hostEdit {
	return func(_ *v1alpha1.BareMetalHostSpec, record *baremetal.Record) { record.DataKeptFor = namespace }
}

func hinted(hints v1alpha1.RootDeviceHints) hostEdit {
	return func(spec *v1alpha1.BareMetalHostSpec, _ *baremetal.Record) { spec.RootDeviceHints = &hints }
}

func lastIn(group string, state v1alpha1.HostState) hostEdit {
	return func(_ *v1alpha1.BareMetalHostSpec, record *baremetal.Record) {
		record.ReuseGroup, record.State = group, state
	}
}

func TestWhyAHostDoesNotFit(t *testing.T) {
	type spec = v1alpha1.BareMetalInstanceSpec
	type needs = v1alpha1.HostRequirements
	keeps := spec{AutomatedCleaningMode: v1alpha1.CleaningNone}
	liveISO := &v1alpha1.DiskImage{Format: v1alpha1.ImageFormatLiveISO}
	for name, c := range map[string]struct {
		asked spec
		host  []hostEdit
		why   Obstacle
	}{
		"exactly enough":           {spec{Requirements: &needs{MinCPUs: 8, MinMemoryGiB: 64}}, nil, ""},
		"a CPU short":              {spec{Requirements: &needs{MinCPUs: 9}}, nil, tooSmall},
		"a GiB short":              {spec{Requirements: &needs{MinMemoryGiB: 65}}, nil, tooSmall},
		"another architecture":     {spec{Requirements: &needs{Architecture: "aarch64"}}, nil, otherArch},
		"unknown, nothing asked":   {spec{}, []hostEdit{unknownHardware}, ""},
		"unknown, something asked": {spec{Requirements: &needs{MinCPUs: 1}}, []hostEdit{unknownHardware}, notInspected},
		"no domain":                {spec{FailureDomain: "rack-1"}, nil, otherDomain},
		"keeping one disk":         {keeps, nil, ""},
		"keeping two disks":        {keeps, []hostEdit{twoDisks}, lacksHint},
		"keeping unknown disks":    {keeps, []hostEdit{unknownHardware}, lacksHint},
		"keeping, hinted by name":  {keeps, []hostEdit{twoDisks, hinted(v1alpha1.RootDeviceHints{DeviceName: "/dev/sda"})}, lacksHint},
		"keeping, hinted by WWN": {
			keeps, []hostEdit{twoDisks, hinted(v1alpha1.RootDeviceHints{DiskIdentity: v1alpha1.DiskIdentity{WWN: "0x5"}})}, "",
		},
		"kept data, then no hint": {
			spec{AutomatedCleaningMode: v1alpha1.CleaningMetadata}, []hostEdit{twoDisks, keptFor("a")}, lacksHint,
		},
		"another namespace's data":   {spec{AutomatedCleaningMode: v1alpha1.CleaningMetadata}, []hostEdit{keptFor("b")}, OthersData},
		"a live ISO":                 {spec{Image: liveISO}, nil, ""},
		"a live ISO with some data":  {spec{Image: liveISO, MetaData: map[string]v1alpha1.MetaDataValue{"k": "v"}}, nil, lacksMedia},
		"a system of somebody's own": {spec{}, []hostEdit{lastIn("", v1alpha1.HostOccupied)}, Occupied},
	} {
		NewWithT(t).Expect(demandOf(t, v1alpha1.BareMetalServerSpec{BareMetalInstanceSpec: c.asked}).
			whyNot(freeHost("r1", 64, c.host...))).To(Equal(c.why), name)
	}
}

func TestOnlyAPersonsChoiceErasesMoreThanTheRootDisk(t *testing.T) {
	const unset, none, root, metadata, full = "", v1alpha1.CleaningNone, v1alpha1.CleaningRootDisk,
		v1alpha1.CleaningMetadata, v1alpha1.CleaningFull
	for _, c := range []struct {
		server, host, want v1alpha1.CleaningMode
		keptFor            string
		adopted, repaired  bool
	}{
		{want: root},
		{server: none, host: metadata, want: none},
		{server: full, host: none, want: none},
		{host: full, want: full},
		{server: root, host: full, want: root},
		{host: metadata, keptFor: "a", want: root},
		{server: metadata, keptFor: "a", want: metadata},
		{server: unset, host: metadata, keptFor: "a", adopted: true, want: none},
		{server: full, repaired: true, want: root},
		{host: metadata, repaired: true, want: root},
		{server: none, repaired: true, want: none},
	} {
		server, held := &v1alpha1.BareMetalServer{}, freeHost("r1", 64, keptFor(c.keptFor))
		server.Spec.AutomatedCleaningMode, held.Spec.AutomatedCleaningMode = c.server, c.host
		if c.adopted {
			server.Spec.Adopt = &v1alpha1.BareMetalAdoption{}
		}
		if c.repaired {
			server.Annotations = map[string]string{v1alpha1.RepairedAnnotation: "true"}
		}
		NewWithT(t).Expect(CleaningMode(server, held)).To(Equal(c.want), "%+v", c)
	}
}

func TestOrderOfChoice(t *testing.T) {
	g, wanted := NewWithT(t), demandOf(t, v1alpha1.BareMetalServerSpec{ReuseGroup: "workers"})
	hosts := []*v1alpha1.BareMetalHost{
		freeHost("kept", 8, keptFor("a")), freeHost("theirs", 16, lastIn("b/workers", v1alpha1.HostFree)),
		freeHost("big", 256), freeHost("small", 64), freeHost("ours", 512, lastIn("a/workers", v1alpha1.HostFree)),
	}
	picked := map[string]bool{}
	isPicked := func(candidate *v1alpha1.BareMetalHost) bool { return picked[candidate.Name] }
	for _, name := range []string{"ours", "small", "big", "theirs", "kept"} {
		best, _ := wanted.Choose(hosts, isPicked)
		g.Expect(best).To(HaveField("Name", name))
		picked[name] = true
	}
	_, whyNone := wanted.Choose(append(hosts, freeHost("foreign", 8, keptFor("b"))), isPicked)
	g.Expect(whyNone).To(Equal("6 hosts: 5 in use, 1 holding data that another namespace has kept"))

	best, whyNone := wanted.Choose([]*v1alpha1.BareMetalHost{
		freeHost("spare", 64), freeHost("leaving", 64, lastIn("a/workers", v1alpha1.HostCleaning)),
	}, isPicked)
	g.Expect(best).To(BeNil())
	g.Expect(whyNone).To(ContainSubstring("leaving"))
}
