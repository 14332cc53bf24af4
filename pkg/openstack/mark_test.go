package openstack

import (
	"math"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/pkg/record"
)

// Clouds hold these marks, so every later release must still read them.
func TestMarkKeepsItsFormat(t *testing.T) {
	g := NewWithT(t)
	mark := Mark{Owner: record.MarkOf("id", "namespace", "name"), Attempt: 2}
	g.Expect(mark.tag()).To(Equal("ironstack-mark:d57fd159fc7102a6aba602ddd3f710a2.2"))
	g.Expect(markInMetadata(map[string]string{"ironstack-mark": "d57fd159fc7102a6aba602ddd3f710a2.2"})).To(Equal(mark))
	g.Expect(mark.describe("front")).To(Equal("front [" + mark.tag() + "]"))
	g.Expect(len(Mark{Owner: mark.Owner, Attempt: math.MaxInt32}.tag())).To(BeNumerically("<=", 60))
}

func TestUsersTextCannotPassForAMark(t *testing.T) {
	own, other := Mark{record.MarkOf("a", "b", "c"), 1}, Mark{record.MarkOf("a", "b", "d"), 1}
	NewWithT(t).Expect(markIn(own.describe(other.describe("copied")))).To(Equal(own))
}

func TestNoOtherTagOutweighsAnInstancesMark(t *testing.T) {
	g, own, other := NewWithT(t), Mark{record.MarkOf("a", "b", "c"), 1}, Mark{record.MarkOf("a", "b", "d"), 1}
	metadata := map[string]string{markKey: own.value()}
	g.Expect(markOfInstance([]string{"a " + other.tag(), own.tag()}, nil)).To(Equal(own))
	g.Expect(markOfInstance([]string{other.tag(), own.tag()}, metadata)).To(Equal(own))
	g.Expect(markOfInstance([]string{other.tag() + "x"}, metadata)).To(Equal(own))
	g.Expect(markOfInstance([]string{"a " + other.tag()}, map[string]string{markKey: "was " + other.tag()})).To(BeZero())
}
