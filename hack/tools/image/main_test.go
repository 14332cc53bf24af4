package main

import (
	"bytes"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
)

func TestEachArchitecturePullsItsOwnProgram(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	defer server.Close()
	reference, architectures := server.Listener.Addr().String()+"/ironstack:v1", []string{"amd64", "arm64"}
	push := []string{"push", reference}
	for _, arch := range architectures {
		binary := filepath.Join(t.TempDir(), "manager")
		must(os.WriteFile(binary, []byte("built for "+arch), 0o600))
		must(run([]string{"build", binary + ".tar", reference, binary, arch}))
		push = append(push, binary+".tar")
	}
	must(run(push))

	tag, err := name.NewTag(reference)
	must(err)
	for _, arch := range architectures {
		image, err := remote.Image(tag, remote.WithPlatform(v1.Platform{OS: "linux", Architecture: arch}))
		must(err)
		files, err := io.ReadAll(mutate.Extract(image))
		must(err)
		if !bytes.Contains(files, []byte("built for "+arch)) {
			t.Errorf("the image for %s has another program", arch)
		}
	}
}
