// Package doctor checks credentials, manifests and BMCs before anything is created. It changes nothing, and needs no management cluster.
package doctor

import (
	"context"
	"fmt"
	"strings"

	"github.com/ironstack/ironstack/pkg/convert"
	"github.com/ironstack/ironstack/pkg/fence"
	"github.com/ironstack/ironstack/pkg/openstack/config"
	"github.com/ironstack/ironstack/pkg/yamlfile"
)

// File is a user's file.
type File struct {
	Name string
	Data []byte
}

// Input is what to check. Any part may be empty.
type Input struct {
	// Cloud has the user's own clouds.yaml, which also stands in for a Secret that the manifests lack.
	// Its entry is checked if it names one.
	Cloud     config.Source
	Manifests []File
	// Fencing is a fencing.yaml, and BMCs how its BMCs are trusted.
	Fencing *File
	BMCs    fence.Options
}

// Verdict is the result of a check.
type Verdict string

// The verdicts. A warning is about what only some specs need, or what could not be checked.
const (
	Passed  Verdict = "ok"
	Warning Verdict = "warning"
	Failed  Verdict = "failed"
)

// Check is one thing that was looked at.
type Check struct {
	Subject string  `json:"subject"`
	Verdict Verdict `json:"verdict"`
	Message string  `json:"message,omitempty"`
	// Advice says what to do.
	Advice string `json:"advice,omitempty"`
}

func (c Check) String() string {
	line := strings.TrimSuffix(fmt.Sprintf("%-7s  %s: %s", c.Verdict, c.Subject, c.Message), ": ")
	if c.Advice != "" {
		line += "\n         " + c.Advice
	}
	return line
}

// visit is one call of Run.
type visit struct {
	Input
	report func(Check)
	clouds map[config.Credentials]*cloud
	// objects are those of all manifests, and then those that their classes make.
	objects []object
	index
	secrets map[reference]map[string][]byte
	// budget is that of all manifests, and rendered counts the values that classes have made.
	budget   *yamlfile.Budget
	rendered int
	failures int
}

// mostFailures are enough to show what to fix. After them, the remaining objects are only counted.
const mostFailures = 100

func newVisit(input Input, report func(Check)) *visit {
	v := &visit{
		Input: input, clouds: map[config.Credentials]*cloud{},
		index: newIndex(), secrets: map[reference]map[string][]byte{}, budget: yamlfile.NewBudget(convert.MaxFileSize),
	}
	v.report = func(check Check) {
		if check.Verdict == Failed {
			v.failures++
		}
		report(check)
	}
	return v
}

// Run reports each check as it is made.
func Run(ctx context.Context, input Input, report func(Check)) {
	v := newVisit(input, report)
	defer func() {
		for _, each := range v.clouds {
			each.Close()
		}
	}()
	var named *cloud
	if input.Cloud.Cloud != "" {
		named = v.connect(ctx, input.Cloud)
	}
	for _, file := range input.Manifests {
		if !v.budget.IsSpent() {
			v.read(file)
		}
	}
	v.renderTopologies(ctx)
	unchecked := 0
	for _, each := range v.objects {
		if v.failures < mostFailures {
			v.checkObject(ctx, each)
		} else if each.isOurs() || each.hasTopology() {
			unchecked++
		}
	}
	if unchecked > 0 {
		v.report(Check{
			"the manifests", Warning, fmt.Sprintf("%d more objects were not checked, after %d failures", unchecked, v.failures),
			"Fix those, and run this again.",
		})
	}
	// An InstanceHA may have taken it for its own.
	if v.Fencing != nil {
		v.checkFencing(ctx, *v.Fencing, input.BMCs, v.computeHosts(ctx, named, Warning), nil)
	}
}

// reportResult reports a failure with the advice for it, or else a pass.
func (v *visit) reportResult(subject string, err error, advice string) bool {
	if err != nil {
		v.report(Check{subject, Failed, err.Error(), advice})
	} else {
		v.report(Check{Subject: subject, Verdict: Passed})
	}
	return err == nil
}
