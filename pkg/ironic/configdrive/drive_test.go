package configdrive

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

func packed(t *testing.T, text string) string {
	t.Helper()
	var buffer bytes.Buffer
	writer := gzip.NewWriter(&buffer)
	NewWithT(t).Expect(writer.Write([]byte(text))).Error().NotTo(HaveOccurred())
	NewWithT(t).Expect(writer.Close()).To(Succeed())
	return buffer.String()
}

func TestMetaDataYieldsAllButTheIdentity(t *testing.T) {
	g := NewWithT(t)
	in := Input{UUID: "id", Name: "db", ProviderID: "ironstack://shop/db"}
	drive, err := Build(in)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(json.Marshal(drive)).
		To(MatchJSON(`{"meta_data": {"uuid": "id", "name": "db", "hostname": "db", "provider_id": "ironstack://shop/db"}}`))

	g.Expect(Build(Input{Name: "shop.prod-0"})).To(HaveField("MetaData", HaveKeyWithValue("hostname", "shop-prod-0")))

	in.MetaData = map[string]v1alpha1.MetaDataValue{"hostname": "db.example", "rack": "1", "uuid": "other", "provider_id": "other"}
	g.Expect(Build(in)).To(HaveField("MetaData",
		map[string]string{"uuid": "id", "name": "db", "hostname": "db.example", "rack": "1", "provider_id": "ironstack://shop/db"}))
}

func TestUserDataTravelsAsItIs(t *testing.T) {
	for _, text := range []string{
		"#cloud-config\r\nruncmd: [echo <é>]\n", `{"ignition": {"version": "3.4.0"}}`, strings.Repeat("a", maxUserData),
	} {
		for _, data := range []string{text, packed(t, text)} {
			NewWithT(t).Expect(Build(Input{UserData: []byte(data)})).To(HaveField("UserData", text))
		}
	}
}

func TestUserDataThatCannotTravelIsRefusedAndNotQuoted(t *testing.T) {
	g, tooLarge := NewWithT(t), strings.Repeat("canary", maxUserData/6+1)
	for data, cause := range map[string]string{
		"canary\xff":             "not UTF-8",
		packed(t, "canary\xff"):  "not UTF-8",
		tooLarge:                 "larger than 1 MiB",
		packed(t, tooLarge):      "larger than 1 MiB",
		packed(t, "canary")[:20]: "damaged gzip",
		"\x1f\x8bcanary":         "damaged gzip",
	} {
		refusal := MatchError(And(ContainSubstring(cause), Not(ContainSubstring("canary"))))
		g.Expect(CheckUserData([]byte(data))).To(refusal)
		g.Expect(Build(Input{UserData: []byte(data)})).Error().To(refusal)
	}
}
