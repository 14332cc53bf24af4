package suite

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/gomega"
	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	"sigs.k8s.io/yaml"

	"github.com/ironstack/ironstack/test/framework/env"
)

type (
	// Scraped holds the metrics of a program, by their names.
	Scraped map[string]*dto.MetricFamily
	// Labelled selects series.
	Labelled map[string]string
)

func ParseMetrics(g Gomega, text string) Scraped {
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(strings.NewReader(text))
	g.Expect(err).NotTo(HaveOccurred())
	return families
}

func (s *Scenario) Scrape(g Gomega, url string) Scraped {
	status, text := s.Get(url, "")
	g.Expect(status).To(Equal(http.StatusOK), text)
	g.Expect(env.Alarms(text)).To(BeEmpty())
	return ParseMetrics(g, text)
}

// Sum adds up the selected series of a metric. Of a histogram it takes the count.
func (m Scraped) Sum(name string, selected Labelled) (total float64) {
	for _, series := range m[name].GetMetric() {
		matches := 0
		for _, label := range series.GetLabel() {
			if value, asked := selected[label.GetName()]; asked && value == label.GetValue() {
				matches++
			}
		}
		if matches == len(selected) {
			total += series.GetGauge().GetValue() + series.GetCounter().GetValue() + float64(series.GetHistogram().GetSampleCount())
		}
	}
	return total
}

// labelsOf returns the labels of the series with a name, and whether there are any such series.
func (m Scraped) labelsOf(name string) (labels []string, exists bool) {
	family := m[name]
	stem := m[name[:max(0, strings.LastIndex(name, "_"))]]
	if stem.GetType() == dto.MetricType_HISTOGRAM && histogramPart.MatchString(name) {
		family, labels = stem, []string{"le"}
	} else if family.GetType() == dto.MetricType_HISTOGRAM {
		return nil, false
	}
	for _, series := range family.GetMetric() {
		for _, label := range series.GetLabel() {
			labels = append(labels, label.GetName())
		}
	}
	return labels, family != nil
}

var (
	histogramPart = regexp.MustCompile(`_(bucket|count|sum)$`)
	// Each metric in a shipped query has braces, if only empty ones, so no other word with an underscore may stand without a parenthesis.
	selector  = regexp.MustCompile(`(\w+)\{([^}]*)\}`)
	bareName  = regexp.MustCompile(`\b[a-z]\w*_\w+\b([^({]|$)`)
	matcher   = regexp.MustCompile(`(\w+)[=!]`)
	labelList = regexp.MustCompile(`\b(?:by|on) \(([^)]*)\)`)
)

// ShippedQueries returns those of the alerts and of the dashboard.
func (s *Scenario) ShippedQueries() (queries []string) {
	root, err := env.Root()
	s.Expect(err).NotTo(HaveOccurred())
	read := func(name string) []byte {
		text, err := os.ReadFile(filepath.Join(root, "config", "monitoring", name))
		s.Expect(err).NotTo(HaveOccurred())
		return text
	}
	type query struct{ Expr string }
	var alerts struct {
		Spec struct{ Groups []struct{ Rules []query } }
	}
	var dashboard struct{ Panels []struct{ Targets []query } }
	s.Expect(yaml.Unmarshal(read("alerts.yaml"), &alerts)).To(Succeed())
	s.Expect(json.Unmarshal(read("dashboard.json"), &dashboard)).To(Succeed())
	var inAlerts, inPanels []query
	for _, group := range alerts.Spec.Groups {
		inAlerts = append(inAlerts, group.Rules...)
	}
	for _, panel := range dashboard.Panels {
		inPanels = append(inPanels, panel.Targets...)
	}
	s.Expect([][]query{inAlerts, inPanels}).NotTo(ContainElement(BeEmpty()))
	for _, each := range slices.Concat(inAlerts, inPanels) {
		queries = append(queries, each.Expr)
	}
	return queries
}

func AsksForSuspensions(query string) bool {
	return strings.Contains(query, "ironstack_remediation_suspended")
}

// ExpectAnswerable checks that each metric and label in a query exists.
func (m Scraped) ExpectAnswerable(g Gomega, query string) {
	// Prometheus adds these.
	known := []string{"job", "pod"}
	g.Expect(bareName.FindString(query)).To(BeEmpty(), query)
	g.Expect(query).To(MatchRegexp(selector.String()))
	for _, selected := range selector.FindAllStringSubmatch(query, -1) {
		labels, exists := m.labelsOf(selected[1])
		g.Expect(exists).To(BeTrue(), "there is no metric %s", selected[1])
		for _, label := range matcher.FindAllStringSubmatch(selected[2], -1) {
			g.Expect(append(labels, "job", "pod")).To(ContainElement(label[1]), query)
		}
		known = append(known, labels...)
	}
	for _, list := range labelList.FindAllStringSubmatch(query, -1) {
		g.Expect(known).To(ContainElements(strings.Split(list[1], ", ")), query)
	}
}
