package convert

import (
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"net"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/ironic/bmc"
	"github.com/ironstack/ironstack/pkg/yamlfile"
)

const secretSuffix = "-bmc"

// ownLabels are the columns that stand for labels which Ironstack reads.
var ownLabels = map[string]string{
	"failure-domain": v1alpha1.FailureDomainLabel, "failure_domain": v1alpha1.FailureDomainLabel, "gpus": v1alpha1.GPUsLabel,
}

var secretColumn = regexp.MustCompile(`passw|pwd|secret|token`)

// hostList is one file of hosts while it is read.
type hostList struct {
	table
	run  *run
	file string
	// first has the line on which each name, BMC and MAC stood first.
	first map[[2]string]int
	// keys has a node for each heading, which all rows share.
	keys map[string]*yaml.Node
	// required has the places of the required columns.
	required []int
}

func (l *hostList) refuse(line, column int, format string, args ...any) {
	l.run.problems.add(func() Note {
		heading := strconv.Itoa(column + 1)
		if column < len(l.columns) && l.columns[column] != "" {
			heading = l.columns[column]
		}
		return Note{File: l.file, Field: fmt.Sprintf("row %d, column %s", line, heading), Message: fmt.Sprintf(format, args...)}
	})
}

func (r *run) readHosts(file, text string) {
	refuseRow := func(line int, message string) {
		r.problems.add(func() Note { return Note{File: file, Field: fmt.Sprint("row ", line), Message: message} })
	}
	if line := findLongRow(text); line > 0 {
		refuseRow(line, fmt.Sprintf("has more than %d bytes, which is the limit", longestRow))
		return
	}
	l := &hostList{table: findTable(text), run: r, file: file, first: map[[2]string]int{}}
	if missing := missingColumns(l.columns); len(missing) > 0 {
		refuseRow(max(l.line, 1), "the headings lack "+strings.Join(missing, ", "))
		return
	}
	if !l.checkHeadings() {
		return
	}
	isEven := l.measureRows()
	for each := range l.rows {
		switch extra := each.cells[min(len(each.cells), len(l.columns)):]; {
		case r.isStopped(), each.isBroken:
			return
		// A separator at the end of every row is a habit. In some rows alone it is one in a value, which has shifted the cells.
		case len(extra) > 0 && (!isEven || strings.Join(extra, "") != ""):
			l.refuse(each.line, len(l.columns), "has no heading: if a value holds a %q, put it in quotes", l.separator)
		default:
			l.readRow(each)
		}
	}
}

// measureRows holds the list against the limits before anything is made of it, and reports whether all rows are of one length.
func (l *hostList) measureRows() (isEven bool) {
	lengths := map[int]bool{}
	for each := range l.rows {
		if each.isBroken {
			l.refuse(each.line, len(each.cells),
				`has a quote out of place: a cell with one goes in quotes, and its own are doubled, as in "a""b"`)
			break
		}
		lengths[len(each.cells)] = true
		filled := len(slices.DeleteFunc(each.cells, func(cell string) bool { return cell == "" }))
		if l.run.input.Spend(filled, 0) != nil {
			l.run.stop(Note{
				File:    l.file,
				Message: fmt.Sprintf("has more than %d filled cells%s: import it in parts", yamlfile.MostNodes, l.run.countedWith),
			})
		}
		if !l.run.countConverted(l.file, 1) {
			break
		}
	}
	return len(lengths) <= 1
}

func (l *hostList) checkHeadings() bool {
	before := l.run.problems.added
	l.keys = map[string]*yaml.Node{}
	for at, column := range l.columns {
		isTwice := l.keys[column] != nil
		if !isTwice {
			l.keys[column] = text(column)
		}
		switch {
		case column == "":
		case isTwice:
			l.refuse(l.line, at, "is there twice")
		case slices.Contains(requiredColumns, column):
			l.required = append(l.required, at)
		case secretColumn.MatchString(column):
			l.refuse(l.line, at, "looks secret, and would become a label that anyone can read: remove or rename it")
		case len(content.IsLabelKey(column)) > 0:
			l.refuse(l.line, at,
				"cannot be the key of a label, which has letters, digits and - _ . and at most 63 of them: rename or remove it")
		}
	}
	return l.run.problems.added == before
}

// readRow makes a document with a key for each column.
func (l *hostList) readRow(each row) {
	d := &document{run: l.run, file: l.file, isRow: true, used: map[*yaml.Node]use{}}
	d.field = field{document: d, node: &yaml.Node{Kind: yaml.MappingNode, Line: each.line}}
	for at, cell := range each.cells[:min(len(each.cells), len(l.columns))] {
		column := l.columns[at]
		value, identity, err := readCell(column, cell)
		key := [2]string{column, identity}
		switch {
		case err != nil:
			l.refuse(each.line, at, "%v", err)
		case identity != "" && l.first[key] != 0:
			l.refuse(each.line, at, "is the same as in row %d", l.first[key])
		case value != "":
			l.first[key] = each.line
			d.node.Content = append(d.node.Content, l.keys[column], text(value))
		}
	}
	for _, at := range l.required {
		if at >= len(each.cells) {
			l.refuse(each.line, at, "is empty")
		}
	}
	d.namespace, d.name = l.run.Namespace, d.key("name").text()
	l.run.documents = append(l.run.documents, d)
}

// readCell also returns what no two hosts may share. No error quotes a cell, which may be a password in the wrong column.
func readCell(column, cell string) (value, identity string, err error) {
	switch {
	case cell == "" && slices.Contains(requiredColumns, column):
		return "", "", errors.New("is empty")
	case cell == "":
		return "", "", nil
	case column == "":
		return "", "", errors.New("has no heading")
	case strings.Contains(cell, "\n"):
		return "", "", errors.New("has several lines")
	case strings.ContainsFunc(cell, unicode.IsControl):
		return "", "", errors.New("has a tab or another control character")
	}
	switch column {
	case "name":
		cell = strings.ToLower(cell)
		if len(content.IsDNS1123Subdomain(cell+secretSuffix)) > 0 || len(content.IsDNS1123Subdomain(cell)) > 0 {
			err = errors.New("must be letters, digits, dashes and dots, and start and end with a letter or a digit")
		}
		return cell, cell, err
	case "bmc":
		address, err := bmc.Parse(cell)
		if scheme, rest, found := strings.Cut(cell, "://"); found {
			cell = strings.ToLower(scheme) + "://" + rest
		}
		return cell, address.Identity(), err
	case "mac":
		mac, err := readMAC(cell)
		return mac, mac, err
	case "username", "password":
		return cell, "", nil
	}
	if len(content.IsLabelValue(cell)) > 0 {
		err = errors.New(
			"cannot be the value of a label, which has letters, digits and - _ . and at most 63 of them: change it, or remove the column")
	}
	return cell, "", err
}

func readMAC(cell string) (string, error) {
	mac, err := net.ParseMAC(cell)
	if err != nil {
		mac, err = hex.DecodeString(strings.ReplaceAll(strings.ReplaceAll(cell, ".", ""), " ", ""))
	}
	if err != nil || len(mac) != 6 {
		return "", errors.New(
			"is not a MAC address of 12 hexadecimal digits; if the spreadsheet has made a number of it, format the column as text")
	}
	return mac.String(), nil
}

func (d *document) convertRow() {
	secret := d.addBeside("v1", "Secret", d.name+secretSuffix)
	host := d.addBeside(v1alpha1.GroupVersion.String(), "BareMetalHost", d.name)
	secret.at("data.username").setData(d.key("username").text())
	secret.at("data.password").setData(d.key("password").text())
	d.referToIronic(host.at("spec.ironicRef"))
	host.at("spec.bmc.address").copy(d.key("bmc"))
	host.at("spec.bmc.credentialsName").setText(d.name + secretSuffix)
	host.at("spec.bootMACAddress").copy(d.key("mac"))
	labels := map[string]field{}
	for column, value := range d.entries() {
		if !slices.Contains(requiredColumns, column) {
			labels[cmp.Or(ownLabels[column], column)] = value
		}
	}
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		host.at("metadata.labels").key(key).copy(labels[key])
	}
	// Nothing reads a row again, and a long list should not be kept twice.
	d.node.Content, d.used = nil, nil
}
