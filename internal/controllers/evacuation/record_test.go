package evacuation

import (
	"errors"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/internal/openstack"
)

var noon = time.Date(2026, 1, 1, 12, 0, 0, 1000, time.UTC)

func request(id string, attempt int32) v1alpha1.EvacuateRequest {
	return v1alpha1.EvacuateRequest{InstanceID: id, Attempt: attempt, Time: metav1.NewMicroTime(noon)}
}

// Stored evacuations have this form.
func TestRecordKeepsItsForm(t *testing.T) {
	g := NewWithT(t)
	evacuation := &v1alpha1.HostEvacuation{ObjectMeta: metav1.ObjectMeta{Namespace: "n", Name: "e"}}
	record := Record{ID: "id", Mark: openstack.OwnerOf("id", "n", "e"), Fence: v1alpha1.FenceByBMC, DownTime: optional(noon), DisabledReason: "two\nlines"}
	record.enter(v1alpha1.EvacuationPending, noon)
	record.enter(v1alpha1.EvacuationFencing, noon.Add(1500*time.Millisecond))
	refused := request("b", 2)
	refused.After, refused.Refusal = "m", "Nova answered 409: not now"
	record.Requests = []v1alpha1.EvacuateRequest{request("a", 0), refused}
	record.setStart("c", time.Time{})
	record.setStart("d", noon)
	record.writeTo(evacuation)

	g.Expect(evacuation.Annotations).To(And(
		HaveKeyWithValue(v1alpha1.TimelineAnnotation, "Pending 2026-01-01T12:00:00.000001Z\nFencing 2026-01-01T12:00:01.500001Z"),
		HaveKeyWithValue(v1alpha1.PendingStartsAnnotation, "c\nd 2026-01-01T12:00:00.000001Z"),
		HaveKeyWithValue(v1alpha1.RequestsAnnotation, "a 0 2026-01-01T12:00:00.000001Z -\nb 2 2026-01-01T12:00:00.000001Z m Nova answered 409: not now")))
	g.Expect(ReadRecord(evacuation)).To(Equal(record))
	g.Expect(record.Timeline[0].Took).To(Equal("1.5s"))

	copied := evacuation.DeepCopy()
	copied.Name = "copy"
	g.Expect(identify(copied)).To(BeTrue())
	g.Expect(ReadRecord(copied)).To(And(HaveField("Timeline", HaveLen(1)), HaveField("Requests", BeEmpty()), HaveField("Mark", Not(Equal(record.Mark)))))

	evacuation.Annotations, evacuation.Status.Record = nil, v1alpha1.HostEvacuationRecord(record)
	g.Expect(identify(evacuation)).To(BeTrue())
	g.Expect(parseRecord(evacuation.Annotations)).To(Equal(record))
}

func TestRequestThatNeverLeftIsNoTry(t *testing.T) {
	g, before := NewWithT(t), Record{Requests: []v1alpha1.EvacuateRequest{request("a", 1)}}
	record := Record{Requests: []v1alpha1.EvacuateRequest{request("a", 2), request("b", 1), request("c", 1)}}
	g.Expect(record.settle(request("a", 2), &openstack.Error{Kind: openstack.Unavailable}, &before)).To(BeFalse())
	g.Expect(record.settle(request("b", 1), errors.New("no token"), &before)).To(BeFalse())
	g.Expect(record.settle(request("c", 1), &openstack.Error{Kind: openstack.Conflict, Message: "not\nnow"}, &before)).To(BeTrue())
	g.Expect(record.Requests).To(ConsistOf(request("a", 1), And(HaveField("InstanceID", "c"), HaveField("Refusal", "not now"))))
}
