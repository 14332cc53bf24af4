package convert

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"
)

const (
	headings = "name,bmc,username,password,mac,rack\n"
	firstRow = "r1,ipmi://192.0.2.1,root,007,00:00:5e:00:53:0a,a1\n"
)

func convertList(name, text string) (Result, error) {
	return Convert([]File{{name, []byte(text)}}, Options{Namespace: "rack"})
}

func TestListAsPeopleSaveItReadsLikeACleanOne(t *testing.T) {
	g, clean := NewWithT(t), headings+firstRow
	want, err := convertList("hosts.csv", clean)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(string(want.Manifests)).
		To(And(ContainSubstring("password: MDA3\n"), ContainSubstring("rack: a1\n"), ContainSubstring("namespace: rack\n")))
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t"))
	g.Expect(err).NotTo(HaveOccurred())

	mac := func(spelling string) string { return strings.Replace(clean, "00:00:5e:00:53:0a", spelling, 1) }
	for what, saved := range map[string]string{
		"semicolons and a BOM":  "\ufeffsep=;\r\n" + strings.NewReplacer(",", ";", "\n", "\r\n").Replace(clean),
		"UTF-16 with tabs":      wide,
		"an old Mac's line end": strings.ReplaceAll(clean, "\n", "\r"),
		"a title":               "The 19\" racks; name, and more,,\n,,,\n" + clean,
		"empty rows":            headings + "\n,,,,,\n" + firstRow + " , ,\n\n",
		"a Markdown fence":      "```csv\n" + clean + "```\n",
		"headings again":        clean + headings,
		"a comment":             headings + "# r0 is broken\n" + firstRow,
		"spaces and quotes":     headings + "r1 , \"ipmi://192.0.2.1\",\u00a0root\u200b, 007,00:00:5e:00:53:0a ,a1",
		"closing separators":    headings + strings.Replace(firstRow, "\n", ",\n", 1),
		"other order and case":  "Rack,MAC Address,Password,User,BMC,Hostname,\na1,00:00:5e:00:53:0a,007,root,IPMI://192.0.2.1,R1,\n",
		"dashes":                mac("00-00-5E-00-53-0A"),
		"dots":                  mac("0000.5e00.530a"),
		"dots between bytes":    mac("00.00.5e.00.53.0a"),
		"no separator":          mac("00005E00530A"),
	} {
		g.Expect(convertList("hosts.csv", saved)).To(Equal(want), what)
		g.Expect(convertList("standard input", saved)).To(Equal(want), what)
	}
}

func TestBadListNamesTheRowAndTheColumn(t *testing.T) {
	second := func(row string) string { return "Hosts\n" + headings + firstRow + "\n" + row + "\n" }
	for list, problem := range map[string]string{
		"name,bmc,username,mac\n":               "row 1: the headings lack password",
		firstRow:                                "row 1: the headings lack name, bmc, username, password, mac",
		headings:                                "has no object and no host",
		"name,bmc,username,password,mac,Name\n": "row 1, column name: is there twice",
		"name,bmc,username,password,mac,Root Password\n":             "row 1, column root-password: looks secret",
		"name,bmc,username,password,mac,Size (U)\n":                  "row 1, column size-(u): cannot be the key of a label",
		second("r_2,192.0.2.2,root,canary,00:00:5e:00:53:02"):        "row 5, column name: must be letters",
		second("R1,192.0.2.2,root,canary,00:00:5e:00:53:02"):         "row 5, column name: is the same as in row 3",
		second("r2,192.0.2.1,root,canary,00:00:5e:00:53:02"):         "row 5, column bmc: is the same as in row 3",
		second("r2,ipmi://a:canary@bmc,root,x,00:00:5e:00:53:02"):    "row 5, column bmc: the address holds a login",
		second("r2,192.0.2.2,\x1b[32mroot,canary,00:00:5e:00:53:02"): "row 5, column username: has a tab or another control character",
		second("r2,192.0.2.2,root,,00:00:5e:00:53:02"):               "row 5, column password: is empty",
		second("r2,192.0.2.2,root,canary,0000.5E00.530A"):            "row 5, column mac: is the same as in row 3",
		second("r2,192.0.2.2,root,canary,5.25E+11"):                  "row 5, column mac: is not a MAC address",
		second("r2,192.0.2.2,root,x,canary"):                         "row 5, column mac: is not a MAC address",
		second("r2,192.0.2.2,root,canary,00:00:5e:00:53:02,row b"):   "row 5, column rack: cannot be the value of a label",
		second("r2,192.0.2.2,root,canary,half,00:00:5e:00:53:02,"):   "row 5, column 7: has no heading: if a value holds a ','",
		second("r2,192.0.2.2,root,\"canary\n2\",00:00:5e:00:53:02"):  "row 5, column password: has several lines",
		second("r2,192.0.2.2,root,canary\"2,00:00:5e:00:53:02"):      "row 5, column password: has a quote out of place",
		second("r2,192.0.2.2,root,caf\xe9-canary,00:00:5e:00:53:02"): "save it as UTF-8",
	} {
		_, err := convertList("hosts.csv", list)
		NewWithT(t).Expect(err).To(MatchError(And(ContainSubstring(problem), Not(ContainSubstring("canary")))), list)
	}
}
