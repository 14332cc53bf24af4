package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/kinds"
)

const yes = "y\n"

func named() metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: "shop", Name: "web", UID: "uid"} }

func scopeWith(answers io.Reader, objects ...client.Object) Scope {
	kube := fake.NewClientBuilder().WithScheme(kinds.NewScheme()).WithObjects(objects...).Build()
	return Scope{Client: kube, Namespace: "shop", Err: io.Discard, Answers: answers}
}

// slowUser answers yes, after something else has happened.
type slowUser struct{ meanwhile func() }

func (u *slowUser) Read(into []byte) (int, error) {
	u.meanwhile()
	return copy(into, yes), io.EOF
}

func hostSaying(reason string) *v1alpha1.BareMetalHost {
	host := &v1alpha1.BareMetalHost{ObjectMeta: named()}
	host.SetConditions([]metav1.Condition{{Type: v1alpha1.ReadyCondition, Reason: reason}})
	return host
}

func TestOnlyYesConfirms(t *testing.T) {
	for answer, confirms := range map[string]bool{yes: true, "YES\r\n": true, "\n": false, "": false, "n\n": false, "yes?\n": false} {
		err := Scope{Err: io.Discard, Answers: strings.NewReader(answer)}.confirm(t.Context(), "Sure?")
		NewWithT(t).Expect(err == nil).To(Equal(confirms), "%q", answer)
	}
}

func TestConsentIsWrittenOnlyToTheHostThatWasDescribed(t *testing.T) {
	for name, c := range map[string]struct {
		edit    func(*v1alpha1.BareMetalHost)
		written bool
	}{
		"a new label":     {func(h *v1alpha1.BareMetalHost) { h.Labels = map[string]string{"rack": "1"} }, true},
		"another BMC":     {func(h *v1alpha1.BareMetalHost) { h.Spec.BMC.Address = "ipmi://192.0.2.2" }, false},
		"a new object":    {func(h *v1alpha1.BareMetalHost) { h.UID = "new" }, false},
		"it has a server": {func(h *v1alpha1.BareMetalHost) { h.Status.Conditions[0].Reason = v1alpha1.ReasonReady }, false},
	} {
		g, host, user := NewWithT(t), hostSaying(v1alpha1.ReasonHostOccupied), &slowUser{}
		s, edited := scopeWith(user, host), host.DeepCopy()
		c.edit(edited)
		var editError error
		user.meanwhile = func() {
			edited.ResourceVersion = ""
			editError = errors.Join(s.Client.Delete(t.Context(), host), s.Client.Create(t.Context(), edited))
		}
		err := s.ask(t.Context(), host, consent{host, "true"}.describe, map[string]string{v1alpha1.ConsentAnnotation: "true"})
		g.Expect(editError).NotTo(HaveOccurred())
		g.Expect(err == nil).To(Equal(c.written), "%s: %v", name, err)
		g.Expect(s.refresh(t.Context(), host)).To(Succeed())
		g.Expect(host.Annotations[v1alpha1.ConsentAnnotation] != "").To(Equal(c.written), name)
	}
}

func TestConsentSaysWhatIsLost(t *testing.T) {
	keepsData := func(host *v1alpha1.BareMetalHost) {
		host.Status.State, host.Status.Record.DataKeptFor = v1alpha1.HostFree, "shop"
	}
	neverErased := func(host *v1alpha1.BareMetalHost) { host.Spec.AutomatedCleaningMode = v1alpha1.CleaningNone }
	for _, c := range []struct {
		reason, value string
		edit          func(*v1alpha1.BareMetalHost)
		says          string
	}{
		{"HostOccupied", "true", nil, "ALL ITS LOCAL DISKS ARE ERASED"},
		{"ServerMissing", "true", nil, "ALL ITS LOCAL DISKS ARE ERASED"},
		{"DeployInterrupted", "true", nil, "deployed again"},
		{"HostOccupied", "true", neverErased, "THE NEXT SERVER OVERWRITES ITS ROOT DISK"},
		{"Ready", "kept-data", keepsData, "keeps the data of namespace shop. ALL ITS LOCAL DISKS ARE ERASED"},
		// This is what a selector asks for.
		{"Ready", "true", keepsData, "asks for no consent"},
	} {
		host := hostSaying(c.reason)
		if c.edit != nil {
			c.edit(host)
		}
		question, err := consent{host, c.value}.describe()
		NewWithT(t).Expect(fmt.Sprint(question, err)).To(ContainSubstring(c.says))
	}
}

func TestRebootThatWouldComeToNothingIsRefused(t *testing.T) {
	type server = v1alpha1.OpenStackServer
	for refusal, edit := range map[string]func(*server){
		"has nothing to reboot": func(s *server) { s.Status.ProviderID = "" },
		"spec.power":            func(s *server) { s.Spec.Power = v1alpha1.PowerStopped },
		"hold-off":              func(s *server) { s.Annotations = map[string]string{v1alpha1.HoldOffAnnotation: "1"} },
		"has not ended":         func(s *server) { s.Annotations = map[string]string{v1alpha1.RebootAnnotation: "1"} },
		"is paused":             func(s *server) { s.SetConditions([]metav1.Condition{{Type: "Paused", Status: "True"}}) },
	} {
		g, object := NewWithT(t), &server{ObjectMeta: named()}
		object.Status.ProviderID = "id"
		g.Expect(describeReboot(object)).To(ContainSubstring("no shutdown"))
		edit(object)
		_, err := describeReboot(object)
		g.Expect(err).To(MatchError(ContainSubstring(refusal)))
	}
}

func TestRebootIsWithdrawnOnlyBeforeTheManagerHasBegun(t *testing.T) {
	for name, c := range map[string]struct {
		asked, begun string
		withdrawn    bool
	}{
		"ours":           {"ours", "", true},
		"ours, begun":    {"ours", "ours", false},
		"someone else's": {"theirs", "", false},
	} {
		g, server := NewWithT(t), &v1alpha1.OpenStackServer{ObjectMeta: named()}
		server.Annotations = map[string]string{v1alpha1.RebootAnnotation: c.asked, v1alpha1.RebootTokenAnnotation: c.begun}
		g.Expect(scopeWith(nil, server).withdrawReboot(t.Context(), server, "ours")).To(Equal(c.withdrawn), name)
		g.Expect(server.Annotations[v1alpha1.RebootAnnotation] == "").To(Equal(c.withdrawn), name)
	}
}

func TestAbandonNeedsOneObjectThatIsBeingDeleted(t *testing.T) {
	s := scopeWith(nil, &v1alpha1.OpenStackServer{ObjectMeta: named()}, &v1alpha1.IronstackMachine{ObjectMeta: named()})
	for name, refusal := range map[string]string{
		"web":                 "say ironstackmachine/web or openstackserver/web",
		"openstackserver/web": "OpenStackServer shop/web is not being deleted",
		"ironstackmachines.ironstack.cluster.x-k8s.io/web": "IronstackMachine shop/web is not being deleted",
		"pod/web": "has no pod/web",
	} {
		NewWithT(t).Expect(s.Abandon(t.Context(), name)).To(MatchError(ContainSubstring(refusal)))
	}
}

func TestCloudsWordsCannotSteerTheTerminal(t *testing.T) {
	NewWithT(t).Expect(oneLine("no\x1b[2J\r\n\thost\u202e")).To(Equal("no [2J host"))
}
