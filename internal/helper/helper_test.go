package helper

import (
	"context"
	"crypto/sha256"
	"crypto/sha512"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/internal/keepalived"
)

func write(t *testing.T, path, content string, age time.Duration) {
	t.Helper()
	g := NewWithT(t)
	g.Expect(os.MkdirAll(filepath.Dir(path), 0o700)).To(Succeed())
	g.Expect(os.WriteFile(path, []byte(content), 0o700)).To(Succeed())
	g.Expect(os.Chtimes(path, time.Now().Add(-age), time.Now().Add(-age))).To(Succeed())
}

func sum(content string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(content))) }

// ramdiskFrom returns a job whose files hold their own names, from a server that first answers in the given ways.
func ramdiskFrom(t *testing.T, faults ...http.HandlerFunc) (Ramdisk, *atomic.Int32) {
	t.Helper()
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if at := int(requests.Add(1)) - 1; at < len(faults) {
			faults[at](w, request)
		} else {
			w.Header().Set("Content-Encoding", "gzip")
			_, _ = fmt.Fprint(w, request.URL.Path[1:])
		}
	}))
	t.Cleanup(server.Close)
	return Ramdisk{
		Kernel:    Download{server.URL + "/kernel", strings.ToUpper(sum("kernel"))},
		Initramfs: Download{server.URL + "/initramfs", fmt.Sprintf("%x", sha512.Sum512([]byte("initramfs")))},
		Dir:       t.TempDir(), Cache: t.TempDir(), Pause: time.Millisecond, Stall: 2 * time.Second,
	}, &requests
}

func garbage(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, "a login page") }

func TestDownloadOutlastsFaultsAndIsCached(t *testing.T) {
	g := NewWithT(t)
	job, requests := ramdiskFrom(t, http.NotFound, garbage, func(_ http.ResponseWriter, stalled *http.Request) { <-stalled.Context().Done() })
	g.Expect(job.Run(t.Context())).To(Succeed())
	before := requests.Load()

	job.Dir = t.TempDir()
	write(t, filepath.Join(job.Cache, sum("kernel")), "rotten", 0)
	g.Expect(job.Run(t.Context())).To(Succeed())
	g.Expect(requests.Load()).To(Equal(before+1), "only the rotten file comes again")
	for _, name := range []string{"kernel", "initramfs"} {
		g.Expect(os.ReadFile(filepath.Join(job.Dir, name))).To(BeEquivalentTo(name))
	}
}

func TestFileWithAWrongChecksumIsNeverPutInPlace(t *testing.T) {
	g := NewWithT(t)
	job, _ := ramdiskFrom(t, garbage, garbage, garbage, garbage, garbage)
	g.Expect(job.Run(t.Context())).To(MatchError(ContainSubstring("its checksum is " + sum("a login page"))))
	g.Expect(filepath.Join(job.Dir, "kernel")).NotTo(BeAnExistingFile())
	g.Expect(os.ReadDir(job.Cache)).To(HaveLen(1))
}

func TestCacheLosesOnlyItsOwnOldFiles(t *testing.T) {
	const old = 40 * 24 * time.Hour
	g := NewWithT(t)
	job, _ := ramdiskFrom(t)
	for name, age := range map[string]time.Duration{"unused": old, "recent": time.Hour, "kernel": old} {
		write(t, filepath.Join(job.Cache, sum(name)), name, age)
	}
	write(t, filepath.Join(job.Cache, "notes"), "someone's", old)
	g.Expect(job.Run(t.Context())).To(Succeed())
	g.Expect(filepath.Join(job.Cache, sum("unused"))).NotTo(BeAnExistingFile())
	g.Expect(os.ReadDir(job.Cache)).To(HaveLen(4))
}

func TestRelayServesTheNewestCopyAndListsNothing(t *testing.T) {
	g, top := NewWithT(t), t.TempDir()
	write(t, top+"/old/cfg/host", "old", time.Hour)
	write(t, top+"/old/only", "only", time.Hour)
	write(t, top+"/new/cfg/host", "new", 0)
	write(t, top+"/secret", "secret", 0)
	var conductors []string
	for _, name := range []string{"dead", "old", "new"} {
		server := httptest.NewServer(files(top + "/" + name))
		if conductors = append(conductors, server.Listener.Addr().String()); name == "dead" {
			server.Close()
		}
		t.Cleanup(server.Close)
	}
	relay := newRelay(func(context.Context) ([]string, error) { return conductors, nil })
	fetch := func(path, part string) string {
		request, reply := httptest.NewRequestWithContext(t.Context(), http.MethodGet, path, nil), httptest.NewRecorder()
		request.Header.Set("Range", part)
		relay.ServeHTTP(reply, request)
		return fmt.Sprint(reply.Code, " ", reply.Body)
	}
	g.Expect(fetch("/cfg/host", "")).To(Equal("200 new"))
	g.Expect(fetch("/only", "bytes=1-2")).To(Equal("206 nl"), "BMCs read an ISO in parts")
	for _, path := range []string{"/", "/cfg/", "/cfg", "/../secret", "/%2e%2e/secret"} {
		g.Expect(fetch(path, "")).To(HavePrefix("404"), path)
	}
}

// onPath puts a shell script in the place of a program.
func onPath(t *testing.T, program, script string) {
	t.Helper()
	dir := t.TempDir()
	write(t, filepath.Join(dir, program), "#!/bin/sh\n"+script, 0)
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
}

func TestFileThatKeepalivedRefusesNeverReplacesTheGoodOne(t *testing.T) {
	onPath(t, "keepalived", "echo 'no such interface' >&2; exit 5")
	g, dir := NewWithT(t), t.TempDir()
	write(t, dir+"/keepalived.conf", "good", 0)
	d, err := newDaemon(dir)
	g.Expect(err).NotTo(HaveOccurred())
	config := keepalived.Config{Interface: "absent0", Routers: []keepalived.Router{{Address: netip.MustParsePrefix("192.0.2.9/32"), ID: 1, Priority: 1}}}
	g.Expect(d.apply(t.Context(), config, nil)).To(MatchError(ContainSubstring("no such interface")))
	g.Expect(os.ReadFile(dir + "/keepalived.conf")).To(BeEquivalentTo("good"))
}

func TestWhichReleaseMayTakeWhichDatabase(t *testing.T) {
	for _, c := range []struct {
		last, revision string
		refused        bool
	}{{"", "abc", false}, {"28.0.0", "abc", false}, {"29.0.9", "abc", false}, {"29.1.0", "abc", true}, {"100.0.0", "abc", true}, {"30.0.0", "None", false}} {
		onPath(t, "ironic-dbsync", "case $1 in --version) echo 29.0.5.dev3 ;; version) echo a log line; echo "+c.revision+" ;; esac")
		release, err := Schema{NotBefore: c.last}.Run(t.Context())
		if g := NewWithT(t); c.refused {
			g.Expect(err).To(MatchError(ErrDowngrade), c.last)
		} else {
			g.Expect(release, err).To(Equal("29.0.5.dev3"), c.last)
		}
	}
}
