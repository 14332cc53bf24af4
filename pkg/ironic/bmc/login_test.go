package bmc

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"
)

func TestLoginAsPeopleSaveItReadsLikeACleanOne(t *testing.T) {
	g, clean := NewWithT(t), Login{Username: "admin", Password: "päss word"}
	for name, save := range map[string]func(string) string{
		"clean":      func(text string) string { return text },
		"echo":       func(text string) string { return text + "\n" },
		"Notepad":    func(text string) string { return "\uFEFF" + text + "\r\n\r\n" },
		"cmd.exe":    func(text string) string { return text + " \r\n" },
		"blank line": func(text string) string { return "\n" + text },
		"PowerShell": func(text string) string {
			saved, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text + "\r\n")
			g.Expect(err).NotTo(HaveOccurred())
			return saved
		},
	} {
		g.Expect(ReadLogin(map[string][]byte{"username": []byte(save(clean.Username)), "password": []byte(save(clean.Password))})).
			To(Equal(clean), name)
	}
}

func TestBadLoginIsRefusedAndNotQuoted(t *testing.T) {
	g := NewWithT(t)
	for password, cause := range map[string]string{
		"\r\n":                        "the key password is empty",
		"canary\nsecond":              "the key password holds several lines or a control character",
		strings.Repeat("canary", 171): "the key password has 1026 bytes, and the limit is 1024",
		"canary\xe4":                  "the key password is not UTF-8 text: save it as UTF-8",
	} {
		g.Expect(ReadLogin(map[string][]byte{"username": []byte("admin"), "password": []byte(password)})).Error().To(MatchError(cause))
	}
	g.Expect(ReadLogin(map[string][]byte{"user": []byte("admin"), "password": []byte("canary")})).Error().
		To(MatchError("the key username is missing"))
}
