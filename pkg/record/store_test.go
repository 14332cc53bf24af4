package record

import (
	"context"
	"errors"
	"math"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/test/framework/fakeloop"
)

type (
	server       = v1alpha1.OpenStackServer
	serverRecord = v1alpha1.OpenStackServerRecord
)

var store = Store[*server, serverRecord]{
	Identity: func(r *serverRecord) (id, mark *string) { return &r.ID, &r.Mark },
	Backup:   func(s *server) *serverRecord { return &s.Status.Record },
	Fields:   func(r *serverRecord) []Field { return []Field{Count("attempt", &r.Attempt), List("ports", &r.PortIDs)} },
}

func newServer() *server {
	return &server{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "web"}}
}

func TestRecordIsFoundWhereItIsTheObjectsOwn(t *testing.T) {
	own := serverRecord{ID: "id", Mark: MarkOf("id", "shop", "web"), Attempt: 2, PortIDs: []string{"a", "b"}}
	for name, c := range map[string]struct {
		edit   func(*server)
		origin Origin
	}{
		"an object as it was saved":         {func(*server) {}, Annotated},
		"an erased status":                  {func(s *server) { s.Status = v1alpha1.OpenStackServerStatus{} }, Annotated},
		"kubectl replace":                   {func(s *server) { s.Annotations = nil }, Restored},
		"the annotations of another object": {func(s *server) { s.Annotations[v1alpha1.IDAnnotation] = "other" }, Restored},
		"a copy under another name":         {func(s *server) { s.Name = "copy" }, New},
		"a copy in another namespace":       {func(s *server) { s.Namespace = "copy" }, New},
	} {
		g, object := NewWithT(t), newServer()
		store.Write(object, own)
		store.BackUp(object)
		c.edit(object)

		origin, changed := store.Identify(object)
		g.Expect(origin).To(Equal(c.origin), name)
		g.Expect(changed).To(Equal(origin != Annotated), name)
		object.Status = v1alpha1.OpenStackServerStatus{}
		found := store.Read(object)
		if origin == New {
			g.Expect(found.ID).NotTo(BeElementOf("", own.ID), name)
			g.Expect(found).To(Equal(serverRecord{ID: found.ID, Mark: MarkOf(found.ID, object.Namespace, object.Name)}), name)
		} else {
			g.Expect(found).To(Equal(own), name)
		}
	}
}

func TestChangeThatIsNotSavedIsTakenBackEverywhere(t *testing.T) {
	g, object := NewWithT(t), newServer()
	world := fakeloop.New(object)
	var held serverRecord
	var power v1alpha1.PowerState
	loop := &reconcile.Loop[*server]{Shared: world.Shared, Prepare: store.Prepare, BackUp: store.BackUp}
	loop.Ensure = func(ctx context.Context, pass *reconcile.Pass[*server]) reconcile.Outcome {
		defer func() { power = pass.Object.Spec.Power }()
		return store.Update(ctx, pass, &held, func(r *serverRecord) {
			r.Attempt++
			pass.Object.Spec.Power = []v1alpha1.PowerState{v1alpha1.PowerStopped, v1alpha1.PowerRunning}[r.Attempt%2]
		})
	}
	g.Expect(fakeloop.Pass(t.Context(), loop, object)).To(Succeed())
	g.Expect(object.Annotations).To(HaveKeyWithValue("attempt", "1"))

	world.PatchError = errors.New("etcd is down")
	g.Expect(fakeloop.Pass(t.Context(), loop, object)).To(MatchError(world.PatchError))
	g.Expect([]serverRecord{held, store.Read(object), object.Status.Record}).To(HaveEach(HaveField("Attempt", int32(1))))
	g.Expect(power).To(Equal(v1alpha1.PowerRunning))
}

func TestValueThatCannotBeReadCountsAsNone(t *testing.T) {
	g := NewWithT(t)
	for _, text := range []string{"", "-1", "1.5", "one", "2147483648"} {
		g.Expect(ParseCount(text)).To(BeZero(), text)
	}
	g.Expect(ParseCount(FormatCount(math.MaxInt32))).To(BeEquivalentTo(math.MaxInt32))
	g.Expect(ParseTime("yesterday").Time).To(BeZero())
	g.Expect(FormatTime(ParseTime("2026-01-01T13:00:00.9+01:00"))).To(Equal("2026-01-01T12:00:00Z"))
}
