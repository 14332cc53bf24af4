package vips

import (
	"fmt"
	"net/netip"
	"strconv"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/keepalived"
)

const assignedWord = "assigned"

// Recorded returns what an object has claimed. If an edit has dropped the annotation, status still has it.
func Recorded(owner client.Object) (claims []keepalived.Claim) {
	text, found := owner.GetAnnotations()[v1alpha1.VIPsAnnotation]
	if !found {
		text = encode(reported(owner))
	}
	// A tenant can edit a cluster's annotation, and must not take a whole segment that way.
	if _, single := owner.(*v1alpha1.IronstackCluster); single {
		text, _, _ = strings.Cut(text, "\n")
	}
	for line := range strings.Lines(text) {
		fields := append(strings.Fields(line), "", "", "", "")
		// A line that someone has broken is a claim to make anew.
		address, err := netip.ParseAddr(fields[0])
		if id, badID := strconv.ParseUint(fields[1], 10, 8); err == nil && badID == nil && keepalived.Announceable(address) {
			claims = append(claims, keepalived.Claim{
				Address: address, RouterID: int32(id), Service: fields[2], Assigned: fields[3] == assignedWord,
			})
		}
	}
	return claims
}

func reported(owner client.Object) []v1alpha1.VIP {
	switch owner := owner.(type) {
	case *v1alpha1.KeepalivedGroup:
		return owner.Status.VIPs
	case *v1alpha1.Ironic:
		return owner.Status.Record.VIPs
	case *v1alpha1.IronstackCluster:
		return owner.Status.Record.VIPs
	}
	return nil
}

func encode(vips []v1alpha1.VIP) string {
	var lines []string
	for _, vip := range vips {
		line := fmt.Sprintf("%s %d %s", vip.Address, vip.RouterID, vip.Service)
		if vip.Assigned {
			line += " " + assignedWord
		}
		lines = append(lines, strings.TrimSpace(line))
	}
	return strings.Join(lines, "\n")
}

// Report returns claims as they stand in status.
func Report(claims []keepalived.Claim) (vips []v1alpha1.VIP) {
	for _, claim := range claims {
		vips = append(vips, v1alpha1.VIP{
			Address: claim.Address.String(), RouterID: v1alpha1.RouterID(claim.RouterID), Service: claim.Service, Assigned: claim.Assigned,
		})
	}
	return vips
}

// isRecorded reports whether the annotation holds exactly these claims.
func isRecorded(owner client.Object, claims []keepalived.Claim) bool {
	text, found := owner.GetAnnotations()[v1alpha1.VIPsAnnotation]
	return text == encode(Report(claims)) && (found || len(reported(owner)) == 0)
}

// record keeps the annotation even when it is empty, or an older status would count.
func record(owner client.Object, claims []keepalived.Claim) {
	annotations := owner.GetAnnotations()
	if annotations == nil {
		annotations = map[string]string{}
	}
	annotations[v1alpha1.VIPsAnnotation] = encode(Report(claims))
	owner.SetAnnotations(annotations)
}
