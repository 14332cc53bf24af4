package instanceha

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

func TestOnlyTheNewerOfTwoForOneRegionStandsBack(t *testing.T) {
	g, all := NewWithT(t), make([]v1alpha1.InstanceHA, 3)
	for i, name := range []string{"old", "new", "other"} {
		all[i].ObjectMeta = metav1.ObjectMeta{Namespace: name, Name: "ha", CreationTimestamp: metav1.Unix(int64(i), 0)}
	}
	older, newer := &all[0], &all[1]
	g.Expect(olderDuplicate(newer, all)).To(BeEmpty(), "none has listed its hosts")

	older.Status.Fingerprints, newer.Status.Fingerprints, all[2].Status.Fingerprints = []string{"a", "b"}, []string{"b", "c"}, []string{"d"}
	g.Expect([]string{olderDuplicate(older, all), olderDuplicate(newer, all), olderDuplicate(&all[2], all)}).
		To(Equal([]string{"", "old/ha", ""}))

	newer.Annotations, older.Status.Fingerprints = map[string]string{v1alpha1.DuplicateOfAnnotation: "old/ha"}, nil
	g.Expect(olderDuplicate(newer, all)).To(Equal("old/ha"), "an erased status changes nothing")
	g.Expect(olderDuplicate(newer, all[1:])).To(BeEmpty())
	older.Spec.DryRun = true
	g.Expect(olderDuplicate(newer, all)).To(BeEmpty())
}
