package evacuations

import (
	"errors"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
	"github.com/ironstack/ironstack/pkg/record"
)

var noon = time.Date(2026, 1, 1, 12, 0, 0, 1000, time.UTC)

func request(id string, attempt int32) v1alpha1.EvacuateRequest {
	return v1alpha1.EvacuateRequest{InstanceID: id, Attempt: attempt, Time: metav1.NewMicroTime(noon)}
}

// Stored evacuations have this form.
func TestRecordKeepsItsForm(t *testing.T) {
	g := NewWithT(t)
	evacuation := &v1alpha1.HostEvacuation{ObjectMeta: metav1.ObjectMeta{Namespace: "n", Name: "e"}}
	record := Record{
		ID: "id", Mark: record.MarkOf("id", "n", "e"), Fence: v1alpha1.FenceByBMC, DownTime: Optional(noon), DisabledReason: "two\nlines",
	}
	record.Enter(v1alpha1.EvacuationPending, noon)
	record.Enter(v1alpha1.EvacuationFencing, noon.Add(1500*time.Millisecond))
	refused := request("b", 2)
	refused.After, refused.Refusal = "m", "Nova answered 409: not now"
	record.Requests = []v1alpha1.EvacuateRequest{request("a", 0), refused}
	record.SetStart("c", time.Time{})
	record.SetStart("d", noon)
	Store.Write(evacuation, record)

	g.Expect(evacuation.Annotations).To(And(
		HaveKeyWithValue(v1alpha1.TimelineAnnotation, "Pending 2026-01-01T12:00:00.000001Z\nFencing 2026-01-01T12:00:01.500001Z"),
		HaveKeyWithValue(v1alpha1.PendingStartsAnnotation, "c\nd 2026-01-01T12:00:00.000001Z"),
		HaveKeyWithValue(v1alpha1.RequestsAnnotation,
			"a 0 2026-01-01T12:00:00.000001Z -\nb 2 2026-01-01T12:00:00.000001Z m Nova answered 409: not now")))
	g.Expect(ReadRecord(evacuation)).To(Equal(record))
	g.Expect(record.Timeline[0].Took).To(Equal("1.5s"))

	copied := evacuation.DeepCopy()
	copied.Name = "copy"
	g.Expect(Store.Prepare(copied)).To(BeTrue())
	g.Expect(ReadRecord(copied)).
		To(And(HaveField("Timeline", BeEmpty()), HaveField("Requests", BeEmpty()), HaveField("Mark", Not(Equal(record.Mark)))))

	evacuation.Annotations, evacuation.Status.Record = nil, v1alpha1.HostEvacuationRecord(record)
	g.Expect(Store.Prepare(evacuation)).To(BeTrue())
	evacuation.Status.Record = v1alpha1.HostEvacuationRecord{}
	g.Expect(ReadRecord(evacuation)).To(Equal(record))
}

func TestRequestThatNeverLeftIsNoTry(t *testing.T) {
	g, before := NewWithT(t), Record{Requests: []v1alpha1.EvacuateRequest{request("a", 1)}}
	record := Record{Requests: []v1alpha1.EvacuateRequest{request("a", 2), request("b", 1), request("c", 1)}}
	g.Expect(record.Settle(request("a", 2), &transport.Error{Kind: transport.Unavailable}, &before)).To(BeFalse())
	g.Expect(record.Settle(request("b", 1), errors.New("no token"), &before)).To(BeFalse())
	g.Expect(record.Settle(request("c", 1), &transport.Error{Kind: transport.Conflict, Message: "not\nnow"}, &before)).To(BeTrue())
	g.Expect(record.Requests).To(ConsistOf(request("a", 1), And(HaveField("InstanceID", "c"), HaveField("Refusal", "not now"))))
}
