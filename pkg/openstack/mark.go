package openstack

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// markKey starts a mark's tag and its place in a description, and is its key in metadata.
const markKey = "ironstack-mark"

// Mark says whose a resource is, and in which attempt it was made. The zero Mark is no mark.
type Mark struct {
	Owner   string
	Attempt int32
}

// value is the mark in metadata.
func (m Mark) value() string { return fmt.Sprintf("%s.%d", m.Owner, m.Attempt) }

// tag is the mark as a tag. It has 58 characters at most, and Nova allows 60.
func (m Mark) tag() string { return markKey + ":" + m.value() }

// describe returns a description that ends with the mark.
func (m Mark) describe(description string) string {
	return strings.TrimSpace(description + " [" + m.tag() + "]")
}

var markPattern = regexp.MustCompile(markKey + `:([0-9a-f]{32})\.(\d+)`)

// markIn returns the last mark in a description or a name, because users' text comes before ours.
func markIn(text string) Mark {
	found := markPattern.FindAllStringSubmatch(text, -1)
	if found == nil {
		return Mark{}
	}
	last := found[len(found)-1]
	attempt, err := strconv.ParseInt(last[2], 10, 32)
	if err != nil {
		return Mark{}
	}
	return Mark{Owner: last[1], Attempt: int32(attempt)}
}

// markOfTag returns the mark that a tag is. A user's tag that merely contains one is none.
func markOfTag(tag string) Mark {
	if mark := markIn(tag); mark.tag() == tag {
		return mark
	}
	return Mark{}
}

func markInMetadata(metadata map[string]string) Mark {
	return markOfTag(markKey + ":" + metadata[markKey])
}

// markOfInstance reads both copies, so that a tool which replaces all tags, or all metadata, does not disown an instance.
// The metadata has room for one mark only, so it decides when a tool has added another instance's tag.
func markOfInstance(tags []string, metadata map[string]string) Mark {
	var tagged []Mark
	for _, tag := range tags {
		if mark := markOfTag(tag); mark.Owner != "" {
			tagged = append(tagged, mark)
		}
	}
	noted := markInMetadata(metadata)
	if len(tagged) == 0 || slices.Contains(tagged, noted) {
		return noted
	}
	return tagged[0]
}
