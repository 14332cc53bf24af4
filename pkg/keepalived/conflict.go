package keepalived

import (
	"fmt"
	"net/netip"
	"regexp"
	"strconv"
	"strings"
)

// Conflict is another router that has the router ID of one of our addresses.
type Conflict struct {
	Address  netip.Addr `json:"address"`
	RouterID int32      `json:"routerID"`
	// Sender is the other router, and Announces its first address.
	Sender    netip.Addr `json:"sender"`
	Announces netip.Addr `json:"announces"`
}

func conflictOf(own route, other Advert) Conflict {
	return Conflict{Address: own.address, RouterID: own.id, Sender: other.Sender, Announces: other.Addresses[0]}
}

func (c Conflict) String() string {
	return fmt.Sprintf("router ID %d is in use by the router at %s, which announces %s", c.RouterID, c.Sender, c.Announces)
}

// ConflictError is the last word of a pod that has no other way to the controller.
type ConflictError struct {
	Conflict Conflict
	// Heard are all router IDs that are in use there.
	Heard []int32
}

func (e *ConflictError) Error() string {
	return fmt.Sprintf("%s (router IDs heard: %v)", e.Conflict, e.Heard)
}

var conflictText = regexp.MustCompile(`^router ID (\d+) is in use by .*\(router IDs heard: \[([\d ]*)\]\)$`)

// ReadConflict reads the text of a ConflictError. The ID is zero for any other.
func ReadConflict(text string) (id int32, heard []int32) {
	found := conflictText.FindStringSubmatch(strings.TrimSpace(text))
	if found == nil {
		return 0, nil
	}
	read := func(word string) int32 {
		number, _ := strconv.ParseUint(word, 10, 8)
		return int32(number)
	}
	for word := range strings.FieldsSeq(found[2]) {
		heard = append(heard, read(word))
	}
	return read(found[1]), heard
}
