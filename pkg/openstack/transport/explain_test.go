package transport

import (
	"strconv"
	"testing"

	. "github.com/onsi/gomega"
)

func TestRepliesAreSortedByWhatCanBeDone(t *testing.T) {
	for _, c := range []struct {
		status    int
		body      string
		kind      ErrorKind
		uncertain bool
		message   string
	}{
		{
			404, `{"itemNotFound": {"code": 404, "message": "Instance x could not be found."}}`, NotFound, false,
			"Instance x could not be found.",
		},
		{404, `{"NeutronError": {"type": "PortNotFound", "message": "No port."}}`, NotFound, false, "No port."},
		{404, `{"NeutronError": {"type": "HTTPNotFound", "message": "No such extension."}}`, Refused, false, "No such extension."},
		{404, `<html>nginx</html>`, Unavailable, false, "Not Found"},
		{403, `{"forbidden": {"message": "Quota exceeded for cores"}}`, OverQuota, false, "Quota exceeded for cores"},
		{403, `{"forbidden": {"message": "Policy doesn&#39;t allow it."}}`, Refused, false, "Policy doesn't allow it."},
		{409, `{"NeutronError": {"type": "OverQuota", "message": "Full."}}`, OverQuota, false, "Full."},
		{409, `{"conflictingRequest": {"message": "Busy. (HTTP 409) (Request-ID: req-1)"}}`, Conflict, false, "Busy."},
		{
			400, `{"badRequest": {"message": "Invalid input for field/attribute user_data. Value: c2VjcmV0"}}`, Refused, false,
			"the user data is not valid",
		},
		{
			400, `{"error": {"message": "{&#39;password&#39;: &#39;canary&#39;} is not valid"}}`, Refused, false,
			"{'password': ***} is not valid",
		},
		{429, ``, Unavailable, false, "Too Many Requests"},
		{501, `{"notImplemented": {"message": "The driver cannot do that."}}`, Refused, false, "The driver cannot do that."},
		{302, ``, Unavailable, true, "Found"},
		{500, `{"token": "of some other server"}`, Unavailable, true, "Internal Server Error"},
	} {
		NewWithT(t).Expect(explainReply("Nova", "acting", c.status, []byte(c.body))).To(And(
			HaveField("Kind", c.kind), HaveField("Uncertain", c.uncertain), HaveField("Message", HaveSuffix(": "+c.message))), c.body)
	}
}

func TestIronicsFaultsAreReadAndNeverQuoteAConfigDrive(t *testing.T) {
	fault := func(text string) string {
		return `{"error_message": ` + strconv.Quote(`{"faultstring": "`+text+`"}`) + `}`
	}
	for _, c := range []struct {
		status  int
		body    string
		kind    ErrorKind
		message string
	}{
		{404, fault("Node x could not be found."), NotFound, "Node x could not be found."},
		{404, fault("The resource could not be found."), Unavailable, "The resource could not be found."},
		{404, `<html>nginx</html>`, Unavailable, "Not Found"},
		{409, fault("Node x is locked by host h."), Conflict, "Node x is locked by host h."},
		{
			503, fault("Requested action cannot be performed due to lack of free conductor workers."), Unavailable,
			"Requested action cannot be performed due to lack of free conductor workers.",
		},
		{400, fault("Schema error for configdrive: 'secret' is not valid"), Refused, "the config drive is not valid"},
	} {
		NewWithT(t).Expect(explainReply("Ironic", "acting", c.status, []byte(c.body))).To(And(
			HaveField("Kind", c.kind), HaveField("Uncertain", false), HaveField("Message", HaveSuffix(": "+c.message))), c.body)
	}
}
