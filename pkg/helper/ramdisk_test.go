package helper

import (
	"crypto/sha256"
	"crypto/sha512"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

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
	job, requests := ramdiskFrom(t, http.NotFound, garbage,
		func(_ http.ResponseWriter, stalled *http.Request) { <-stalled.Context().Done() })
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
