// Package checksum finds an image's checksum in a file such as SHA256SUMS, and fetches that file over verified TLS.
// A tenant picks the URL, so no error repeats anything that the server has sent.
package checksum

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/ironstack/ironstack/pkg/yamlfile"
)

var (
	// gnuLine is "SUM  name", "SUM *name" or a sum alone.
	gnuLine = regexp.MustCompile(`^([[:xdigit:]]{32,128})(?:\s+\*?(.*))?$`)
	// bsdLine is "SHA256 (name) = SUM", which OpenSSL writes with fewer spaces.
	bsdLine = regexp.MustCompile(`^([\w/-]+)\s*\((.+)\)\s*=\s*([[:xdigit:]]{32,128})$`)
	// sha2 tells the algorithms that Ironic takes from others whose sums are as long.
	sha2 = regexp.MustCompile(`(?i)^SHA(2?-)?(256|512)$`)
	// signedText is the text of a clear-signed file. The signature is not checked: TLS vouches for the file.
	signedText = regexp.MustCompile(`(?s)-----BEGIN PGP SIGNED MESSAGE-----.*?\n\s*\n(.*?)-----BEGIN PGP SIGNATURE-----`)
)

// entry is one line of a checksum file.
type entry struct {
	sum, name string
	// usable says that the sum is a SHA-256 or a SHA-512.
	usable bool
}

// Find returns the SHA-256 or SHA-512, in lower case, that a file gives for the image with the given path in its URL.
func Find(file []byte, imagePath string) (string, error) {
	text, err := yamlfile.DecodeText(file, maxFileSize)
	if err != nil {
		return "", errors.New("the file is not text")
	}
	name := path.Base(imagePath)
	entries := entriesFor(contentLines(string(text)), imagePath)
	if len(entries) == 0 {
		return "", fmt.Errorf("the file lists no checksum for %s", name)
	}
	entries = slices.DeleteFunc(entries, func(e entry) bool { return !e.usable })
	if len(entries) == 0 {
		return "", fmt.Errorf("the file's checksum for %s is not a SHA-256 or SHA-512", name)
	}
	best := slices.MaxFunc(entries, func(a, b entry) int { return cmp.Compare(len(a.sum), len(b.sum)) }).sum
	if slices.ContainsFunc(entries, func(e entry) bool { return len(e.sum) == len(best) && e.sum != best }) {
		return "", fmt.Errorf("the file lists different checksums for %s", name)
	}
	return best, nil
}

// contentLines leaves out a signature, comments and empty lines.
func contentLines(text string) (lines []string) {
	if signed := signedText.FindStringSubmatch(text); signed != nil {
		text = signed[1]
	}
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line = strings.TrimSpace(line)
		if line != "" && !strings.HasPrefix(line, "#") {
			lines = append(lines, line)
		}
	}
	return lines
}

// entriesFor returns the entries whose names fit the image best.
func entriesFor(lines []string, imagePath string) (best []entry) {
	bestFit := 1
	for _, line := range lines {
		found, ok := parseLine(line)
		if !ok {
			continue
		}
		// sha256sum calls its standard input "-".
		if len(lines) == 1 && (found.name == "" || found.name == "-") {
			return []entry{found}
		}
		switch fit := fitOf(found.name, imagePath); {
		case fit > bestFit:
			best, bestFit = []entry{found}, fit
		case fit == bestFit:
			best = append(best, found)
		}
	}
	return best
}

func parseLine(line string) (found entry, ok bool) {
	if parts := gnuLine.FindStringSubmatch(line); parts != nil {
		found = entry{sum: parts[1], name: parts[2], usable: true}
	} else if parts := bsdLine.FindStringSubmatch(line); parts != nil {
		found = entry{sum: parts[3], name: parts[2], usable: sha2.MatchString(parts[1])}
	} else {
		return entry{}, false
	}
	found.sum = strings.ToLower(found.sum)
	found.usable = found.usable && (len(found.sum) == 2*sha256.Size || len(found.sum) == 4*sha256.Size)
	return found, true
}

// fitOf says how well a listed name fits the image's path, and is zero for another file.
// A name that ends the path fits better the longer it is. Any other fits only by its last part, and worse than all of those:
// the folder may be where the image was built, and a size may stand before the name.
func fitOf(name, imagePath string) int {
	name, base := path.Clean("/"+name), path.Base(imagePath)
	switch {
	case strings.HasSuffix(imagePath, name):
		return 1 + len(name)
	case path.Base(name) == base, strings.HasSuffix(name, " "+base):
		return 1
	}
	return 0
}
