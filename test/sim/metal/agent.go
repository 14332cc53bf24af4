package metal

import (
	"cmp"
	"fmt"
	"slices"
)

// Agent is the ramdisk that a machine boots.
type Agent int

// The release's agent, and ironic-python-agent as it comes.
const (
	IronstackAgent Agent = iota
	StockAgent
)

// The clean steps.
const (
	StepEraseMetadata  = "erase_devices_metadata"
	StepEraseDevices   = "erase_devices"
	StepIronstackErase = "ironstack_erase"
)

// CleanSteps returns the steps that the agent offers, with their priorities.
func (a Agent) CleanSteps() map[string]int {
	steps := map[string]int{StepEraseDevices: 10, StepEraseMetadata: 99}
	if a == IronstackAgent {
		steps[StepIronstackErase] = 0
	}
	return steps
}

// What Ironstack's agent says that a disk holds.
const blank, system, data = "Blank", "System", "Data"

func (d Disk) contents() string {
	switch {
	case d.Content == Content{}:
		return blank
	case d.Content.Image != "":
		return system
	}
	return data
}

func (d Disk) hasConfigDrive() bool { return d.Content.ConfigDrive != ConfigDrive{} }

// DiskReport is a disk in an agent's inventory.
type DiskReport struct {
	Name               string `json:"name"`
	Size               int64  `json:"size"`
	Rotational         bool   `json:"rotational"`
	Model              string `json:"model"`
	Vendor             string `json:"vendor,omitempty"`
	Serial             string `json:"serial,omitempty"`
	HCTL               string `json:"hctl,omitempty"`
	ByPath             string `json:"by_path,omitempty"`
	WWN                string `json:"wwn,omitempty"`
	WWNWithExtension   string `json:"wwn_with_extension,omitempty"`
	WWNVendorExtension string `json:"wwn_vendor_extension,omitempty"`
	Attachment         string `json:"attachment,omitempty"`
	Contents           string `json:"contents,omitempty"`
}

// Report lists disks as the agent does. The stock agent assembles an array, and lists that too.
func (a Agent) Report(disks []Disk) (reports []DiskReport) {
	for _, d := range disks {
		report := DiskReport{
			Name: d.Name, Size: d.Bytes(), Rotational: d.Rotational, Model: d.Model, Vendor: d.Vendor, Serial: d.Serial,
			HCTL: d.HCTL, ByPath: d.ByPath(),
			WWN: d.WWN, WWNWithExtension: d.WWNWithExtension(), WWNVendorExtension: d.WWNVendorExtension,
		}
		if a == IronstackAgent {
			report.Attachment, report.Contents = map[Transport]string{
				"": "Local", FibreChannel: "Remote", USB: "Removable",
			}[d.Transport], d.contents()
		}
		reports = append(reports, report)
	}
	if at := slices.IndexFunc(disks, func(d Disk) bool { return d.Content.InArray }); at >= 0 && a == StockAgent {
		reports = append(reports, DiskReport{Name: "/dev/md127", Size: disks[at].Bytes() - 1<<20})
	}
	return reports
}

// Root is how Ironstack's agent is told of the root disk.
type Root struct {
	Pinned    Hints  `json:"pinned"`
	Hints     Hints  `json:"hints"`
	Overwrite string `json:"overwrite"`
	Mark      string `json:"mark"`
}

// CleanArgs are the arguments of StepIronstackErase.
type CleanArgs struct {
	Mode string `json:"mode"`
	Root Root   `json:"root"`
}

var identityHints, positionHints = []string{"serial", "wwn", "wwn_with_extension", "by_path"}, []string{"name", "hctl"}

func (h Hints) fit(disk Disk) bool {
	fits, err := h.compile()
	return err == nil && fits(disk)
}

func (h Hints) name(disk Disk, kinds []string) bool {
	return slices.ContainsFunc(kinds, func(kind string) bool { return h[kind] != nil }) && h.fit(disk)
}

func (r Root) find(disks []Disk) (Disk, bool) {
	if at := slices.IndexFunc(disks, func(d Disk) bool { return r.Pinned.name(d, identityHints) }); at >= 0 {
		return disks[at], true
	}
	allowed := slices.DeleteFunc(slices.Clone(disks), func(d Disk) bool {
		if len(r.Pinned) > 0 && d.contents() != blank && !d.hasConfigDrive() {
			return true
		}
		if len(r.Hints) == 0 {
			return d.Transport != "" || d.SizeGiB < minRootGiB
		}
		return !r.Hints.fit(d) || d.Transport != "" && !r.Hints.name(d, slices.Concat(identityHints, positionHints))
	})
	if len(allowed) == 0 {
		return Disk{}, false
	}
	if len(r.Hints) == 0 {
		slices.SortFunc(allowed, bySize)
	}
	rank := func(d Disk) int {
		if d.hasConfigDrive() {
			return -1
		}
		return slices.Index([]string{system, blank, data}, d.contents())
	}
	return slices.MinFunc(allowed, func(a, b Disk) int { return cmp.Compare(rank(a), rank(b)) }), true
}

// refusal is in the agent's words, which are not written as Go's errors are.
type refusal string

func (r refusal) Error() string { return string(r) }

func (r Root) guard(disk Disk) error {
	expendable := map[string][]string{"nothing": {blank}, "system": {blank, system}, "anything": {blank, system, data}}
	if slices.Contains(expendable[r.Overwrite], disk.contents()) || r.Mark != "" && disk.Mark == r.Mark {
		return nil
	}
	return refusal(fmt.Sprintf("Refusing to overwrite %s (serial number %s), which holds %s",
		disk.Name, disk.Serial, map[string]string{system: "a system", data: "data"}[disk.contents()]))
}

// DeployTarget returns the disk that an agent would write an image to, or why it would not.
func (m *Machine) DeployTarget(agent Agent, hints Hints, root *Root) (Disk, error) {
	if agent == StockAgent || root == nil {
		return m.RootDisk(hints)
	}
	disks := m.Hardware().Disks
	target, found := root.find(disks)
	if !found {
		return Disk{}, fmt.Errorf("%w using these hints %v", ErrNoRootDisk, map[string]any(root.Hints))
	}
	if err := root.guard(target); err != nil {
		return Disk{}, err
	}
	for _, disk := range disks {
		if disk.Name != target.Name && disk.Transport == "" && disk.hasConfigDrive() {
			return Disk{}, refusal(fmt.Sprintf(
				"Refusing to deploy beside %s (serial number %s), which holds the config drive of another system", disk.Name, disk.Serial))
		}
	}
	m.Refit(func(h *Hardware) { h.Disks[slices.Index(disks, target)].Mark = root.Mark })
	return target, nil
}

// Clean runs a clean step. The stock ones take every disk but the members of an array.
func (m *Machine) Clean(step string, args CleanArgs) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if err := m.attempt(Cleaning); err != nil {
		return err
	}
	root, found := args.Root.find(m.hardware.Disks)
	if args.Mode == "RootDisk" && len(args.Root.Pinned) > 0 && (!found || !args.Root.Pinned.fit(root) && !root.hasConfigDrive()) {
		return refusal("Refusing to overwrite any disk but the root disk, which is missing")
	}
	var targets []*Disk
	for i := range m.hardware.Disks {
		disk := &m.hardware.Disks[i]
		switch {
		case step != StepIronstackErase && !disk.Content.InArray:
			targets = append(targets, disk)
		case step == StepIronstackErase && args.takes(*disk, m.hardware.Disks):
			if disk.ReadOnly {
				return refusal(fmt.Sprintf("Refusing to overwrite %s, which is read-only", disk.Name))
			}
			if err := args.Root.guard(*disk); err != nil {
				return err
			}
			targets = append(targets, disk)
		}
	}
	for _, disk := range targets {
		if step == StepEraseDevices || args.Mode == "Full" {
			disk.Content, disk.Remains = Content{}, Content{}
			m.note(Event{Kind: FullyErased, Disk: disk.Name})
		} else {
			disk.eraseMetadata()
			m.note(Event{Kind: Erased, Disk: disk.Name})
		}
	}
	return nil
}

func (a CleanArgs) takes(disk Disk, all []Disk) bool {
	if a.Mode == "RootDisk" {
		root, found := a.Root.find(all)
		return found && root.Name == disk.Name
	}
	return disk.Transport == "" || a.Root.Pinned.name(disk, identityHints) || a.Root.Hints.name(disk, identityHints)
}

func (d *Disk) eraseMetadata() { d.Content, d.Remains = Content{}, cmp.Or(d.Content, d.Remains) }
