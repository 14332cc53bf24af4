package metal

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Hints are Ironic's root_device as decoded from JSON: a name, and a value that may start with an operator.
type Hints map[string]any

// ErrNoRootDisk means that valid hints match nothing.
var ErrNoRootDisk = errors.New("no suitable device was found for deployment")

// minRootGiB is the smallest disk that the agent picks by itself.
const minRootGiB = 4

// RootDisk returns the disk that the stock agent would write: the first that matches every hint, or with no hints the smallest.
func (m *Machine) RootDisk(hints Hints) (Disk, error) {
	fits, err := hints.compile()
	if err != nil {
		return Disk{}, err
	}
	disks := m.Hardware().Disks
	if len(hints) == 0 {
		slices.SortFunc(disks, bySize)
		fits = func(d Disk) bool { return d.SizeGiB >= minRootGiB }
	}
	if at := slices.IndexFunc(disks, fits); at >= 0 {
		return disks[at], nil
	}
	return Disk{}, fmt.Errorf("%w using these hints %v", ErrNoRootDisk, map[string]any(hints))
}

func bySize(a, b Disk) int { return cmp.Or(a.SizeGiB-b.SizeGiB, cmp.Compare(a.Name, b.Name)) }

// Validate returns what Ironic would object to before it deploys.
func (h Hints) Validate() error {
	_, err := h.compile()
	return err
}

type diskTest func(Disk) bool

func (h Hints) compile() (diskTest, error) {
	var tests []diskTest
	for name, value := range h {
		test, err := compileHint(name, value)
		if err != nil {
			return nil, fmt.Errorf("root device hint %q %w", name, err)
		}
		tests = append(tests, test)
	}
	return func(d Disk) bool { return !slices.ContainsFunc(tests, func(test diskTest) bool { return !test(d) }) }, nil
}

func (d Disk) texts() map[string]string {
	return map[string]string{
		"name": d.Name, "serial": d.Serial, "wwn": d.WWN, "hctl": d.HCTL, "model": d.Model, "vendor": d.Vendor,
		"wwn_with_extension": d.WWNWithExtension(), "wwn_vendor_extension": d.WWNVendorExtension, "by_path": d.ByPath(),
	}
}

func compileHint(name string, value any) (diskTest, error) {
	expression := strings.ToLower(strings.TrimSpace(fmt.Sprint(value)))
	_, isText := value.(string)
	_, known := Disk{}.texts()[name]
	switch {
	case name == "rotational":
		wanted, err := strconv.ParseBool(expression)
		if err != nil {
			return nil, errors.New("is not a Boolean value")
		}
		return func(d Disk) bool { return d.Rotational == wanted }, nil
	case name == "size":
		return compileSize(expression)
	case !known:
		return nil, errors.New("is invalid")
	case !isText:
		return nil, errors.New("is not a string value")
	case expression == "":
		return nil, errors.New("expression is empty")
	}
	matches := compileText(expression)
	return func(d Disk) bool {
		actual := strings.ToLower(strings.TrimSpace(d.texts()[name]))
		return actual != "" && matches(actual)
	}, nil
}

// orders are the operators on numbers, longest first. With an s before it, each but the last compares text.
var orders = []struct {
	operator string
	accepts  []int
}{{"==", []int{0}}, {"!=", []int{-1, 1}}, {"<=", []int{-1, 0}}, {">=", []int{0, 1}}, {"<", []int{-1}}, {">", []int{1}}, {"=", []int{0, 1}}}

// cutOrder returns the results of a comparison that satisfy an expression. With no operator it means equality.
func cutOrder(expression, prefix string) (accepts []int, operand string) {
	for _, order := range orders {
		if rest, found := strings.CutPrefix(expression, prefix+order.operator); found {
			return order.accepts, strings.TrimSpace(rest)
		}
	}
	return []int{0}, expression
}

func compileSize(expression string) (diskTest, error) {
	accepts, operand := cutOrder(expression, "")
	size, err := strconv.Atoi(operand)
	if err != nil || size <= 0 {
		return nil, errors.New("should be a positive integer")
	}
	return func(d Disk) bool { return slices.Contains(accepts, cmp.Compare(d.SizeGiB, size)) }, nil
}

func compileText(expression string) func(string) bool {
	if part, found := strings.CutPrefix(expression, "<in>"); found {
		return func(actual string) bool { return strings.Contains(actual, strings.TrimSpace(part)) }
	}
	if choices, found := strings.CutPrefix(expression, "<or>"); found {
		return func(actual string) bool {
			return slices.ContainsFunc(strings.Split(choices, "<or>"), func(choice string) bool {
				return strings.TrimSpace(choice) == actual
			})
		}
	}
	accepts, operand := cutOrder(expression, "s")
	return func(actual string) bool { return slices.Contains(accepts, cmp.Compare(actual, operand)) }
}
