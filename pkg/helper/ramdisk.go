package helper

import (
	"context"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

// Download is a file to fetch. Without a URL it is copied from the image.
type Download struct {
	URL, Checksum string
}

// Ramdisk puts the agent's kernel and initramfs in a folder.
type Ramdisk struct {
	Kernel, Initramfs Download
	// Dir is that folder, and Bundled the one with the files of the image.
	Dir, Bundled string
	// Cache, if set, is a folder that keeps downloads by their checksums.
	Cache string
	// Pause is the time before the first retry. Each is twice the last.
	Pause time.Duration
	// Stall is how long a download may bring nothing.
	Stall time.Duration
}

// Run fetches what is missing.
func (r *Ramdisk) Run(ctx context.Context) error {
	if err := errors.Join(r.provide(ctx, "kernel", r.Kernel), r.provide(ctx, "initramfs", r.Initramfs)); err != nil {
		return err
	}
	return r.pruneCache()
}

func (r *Ramdisk) provide(ctx context.Context, name string, wanted Download) error {
	target := filepath.Join(r.Dir, name)
	if wanted.URL == "" {
		return copyFile(filepath.Join(r.Bundled, name), target, readable)
	}
	wanted.Checksum = strings.ToLower(wanted.Checksum)
	if !cacheEntry.MatchString(wanted.Checksum) {
		return fmt.Errorf("the checksum of the %s is not a SHA-256 or SHA-512", name)
	}
	if r.Cache == "" {
		return r.fetch(ctx, wanted, target)
	}
	cached := filepath.Join(r.Cache, wanted.Checksum)
	if err := r.fetch(ctx, wanted, cached); err != nil {
		return err
	}
	return errors.Join(os.Chtimes(cached, time.Now(), time.Now()), copyFile(cached, target, readable))
}

// fetch downloads a file, unless it is there and whole.
func (r *Ramdisk) fetch(ctx context.Context, wanted Download, path string) (err error) {
	const tries = 5
	if wanted.isAt(path) {
		slog.Info("Using the cached file", "url", wanted.URL)
		return nil
	}
	gaveUp := wait.ExponentialBackoffWithContext(ctx, wait.Backoff{Duration: r.Pause, Factor: 2, Steps: tries},
		func(ctx context.Context) (bool, error) {
			slog.Info("Downloading", "url", wanted.URL)
			if err = r.download(ctx, wanted, path); err != nil {
				slog.Error("The download failed", "url", wanted.URL, "error", err)
			}
			return err == nil, nil
		})
	if gaveUp != nil {
		return fmt.Errorf("downloading %s failed %d times: %w", wanted.URL, tries, errors.Join(err, ctx.Err()))
	}
	return nil
}

func (r *Ramdisk) download(ctx context.Context, wanted Download, path string) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(r.Stall, func() { cancel(fmt.Errorf("nothing came for %v", r.Stall)) })
	defer watchdog.Stop()
	// A server may label a compressed initramfs as an encoding, and it must not be unpacked.
	client := &http.Client{Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, DisableCompression: true, DisableKeepAlives: true}}
	return get(ctx, client, wanted.URL, func(reply *http.Response) error {
		sum := wanted.newHash()
		progress := writerFunc(func([]byte) { watchdog.Reset(r.Stall) })
		return replaceFile(path, readable, io.TeeReader(reply.Body, io.MultiWriter(sum, progress)),
			func() error { return wanted.verify(sum) })
	})
}

type writerFunc func([]byte)

func (w writerFunc) Write(data []byte) (int, error) {
	w(data)
	return len(data), nil
}

// get hands a reply with the status 200 to a function.
func get(ctx context.Context, client *http.Client, url string, read func(*http.Response) error) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	reply, err := client.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = reply.Body.Close() }()
	if reply.StatusCode != http.StatusOK {
		return statusError(reply.StatusCode)
	}
	if err := read(reply); err != nil {
		return err
	}
	// A reply that is read to its end leaves its connection open for the next.
	_, err = io.Copy(io.Discard, reply.Body)
	return err
}

// statusError is an answer other than 200.
type statusError int

func (s statusError) Error() string { return fmt.Sprintf("the server answered %d", int(s)) }

func (d Download) newHash() hash.Hash {
	if len(d.Checksum) == 2*sha512.Size {
		return sha512.New()
	}
	return sha256.New()
}

func (d Download) verify(sum hash.Hash) error {
	if found := hex.EncodeToString(sum.Sum(nil)); found != d.Checksum {
		return fmt.Errorf("its checksum is %s, not %s", found, d.Checksum)
	}
	return nil
}

func (d Download) isAt(path string) bool {
	file, err := os.Open(path) //nolint:gosec // The pod's spec names its folder.
	if err != nil {
		return false
	}
	sum := d.newHash()
	_, err = io.Copy(sum, file)
	return errors.Join(err, file.Close(), d.verify(sum)) == nil
}

var (
	cacheEntry   = regexp.MustCompile(`^([0-9a-f]{64}){1,2}$`)
	partialEntry = regexp.MustCompile(`^` + partialPrefix + `\d+$`)
)

// pruneCache deletes the downloads that no pod has used for a month. Other files in the folder are not ours.
func (r *Ramdisk) pruneCache() error {
	const unused = 30 * 24 * time.Hour
	if r.Cache == "" {
		return nil
	}
	entries, err := os.ReadDir(r.Cache)
	for _, entry := range entries {
		info, gone := entry.Info()
		if gone != nil || !info.Mode().IsRegular() || time.Since(info.ModTime()) < unused {
			continue
		}
		// Only a file that has the checksum in its name can be a download.
		path := filepath.Join(r.Cache, entry.Name())
		if partialEntry.MatchString(entry.Name()) || cacheEntry.MatchString(entry.Name()) && (Download{Checksum: entry.Name()}).isAt(path) {
			err = errors.Join(err, os.RemoveAll(path))
		}
	}
	return err
}
