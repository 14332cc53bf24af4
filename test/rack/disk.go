package rack

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"testing"
)

// DiskFile is the sparse file behind a Guest's disk.
type DiskFile struct {
	Serial string
	Bytes  int64
	t      testing.TB
	path   string
}

func newDiskFile(t testing.TB, serial string, bytes int64) DiskFile {
	d := DiskFile{Serial: serial, Bytes: bytes, t: t, path: filepath.Join(t.TempDir(), serial)}
	must(t, os.WriteFile(d.path, nil, 0o600))
	must(t, os.Truncate(d.path, bytes))
	return d
}

func (d DiskFile) drive() string {
	return "if=none,format=raw,cache=unsafe,discard=unmap,detect-zeroes=unmap,id=" + d.Serial + ",file=" + d.path
}

func (d DiskFile) device() string { return "drive=" + d.Serial + ",serial=" + d.Serial }

// Write puts text on the disk.
func (d DiskFile) Write(offset int64, text string) {
	file, err := os.OpenFile(d.path, os.O_WRONLY, 0)
	must(d.t, err)
	_, err = file.WriteAt([]byte(text), offset)
	must(d.t, err)
	must(d.t, file.Close())
}

// Holds reports whether the disk has a text at an offset.
func (d DiskFile) Holds(offset int64, text string) bool {
	file, err := os.Open(d.path)
	must(d.t, err)
	found := make([]byte, len(text))
	_, err = file.ReadAt(found, offset)
	must(d.t, err)
	must(d.t, file.Close())
	return string(found) == text
}

// Signature is a structure that a system would find on a disk.
type Signature struct {
	Offset int64
	Magic  string
}

const (
	sector = 512
	// The old system's two partitions, in sectors.
	arrayStart, arraySectors = 2 << 21, 1 << 21
	driveStart, driveSectors = arrayStart + arraySectors, 1 << 17
)

// The end of an MBR, which a GPT has too; a superblock of Linux's software RAID, version 1.2; and an ISO 9660 volume descriptor.
var (
	PartitionTable  = Signature{510, "\x55\xaa"}
	ArraySuperblock = Signature{arrayStart*sector + 4096, "\xfc\x4e\x2b\xa9"}
	OldConfigDrive  = Signature{driveStart*sector + 32768, "\x01CD001\x01"}
)

// Signatures returns those of the three that the disk has.
func (d DiskFile) Signatures() (found []Signature) {
	for _, each := range []Signature{PartitionTable, ArraySuperblock, OldConfigDrive} {
		if d.Holds(each.Offset, each.Magic) {
			found = append(found, each)
		}
	}
	return found
}

// WriteOldMirror makes the disk member 0 or 1 of a RAID 1, with a config drive behind that.
func (d DiskFile) WriteOldMirror(member uint32) {
	const firstEntry, raidType, linuxType, labelOffset = 446, 0xfd, 0x83, 40
	entry := func(kind byte, start, sectors uint32) string {
		return string(binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32([]byte{4: kind, 7: 0}, start), sectors))
	}
	d.Write(firstEntry, entry(raidType, arrayStart, arraySectors)+entry(linuxType, driveStart, driveSectors))
	d.Write(PartitionTable.Offset, PartitionTable.Magic)
	d.Write(ArraySuperblock.Offset, string(mirrorSuperblock(member)))
	d.Write(OldConfigDrive.Offset, OldConfigDrive.Magic)
	d.Write(OldConfigDrive.Offset+labelOffset, "config-2")
}

// mirrorSuperblock follows the kernel's struct mdp_superblock_1, for a clean array of two.
func mirrorSuperblock(member uint32) []byte {
	const dataStart, checksumOffset = 2048, 216
	block := make([]byte, 260)
	copy(block, ArraySuperblock.Magic)
	copy(block[16:], "the array's UUIDold:0")
	for offset, value := range map[int]uint32{
		4: 1, 72: 1, 92: 2, // The major version, the level and the number of disks.
		80: arraySectors - dataStart, 128: dataStart, 136: arraySectors - dataStart, 144: 8, // The sizes and offsets.
		160: member, 168: member + 1, 200: 1, // The member's number and UUID, and the count of events.
		208: 1<<32 - 1, 212: 1<<32 - 1, // Nothing is left to synchronise.
		220: 2, 256: 1 << 16, // The members' roles.
	} {
		binary.LittleEndian.PutUint32(block[offset:], value)
	}
	var sum uint64
	for offset := 0; offset < len(block); offset += 4 {
		sum += uint64(binary.LittleEndian.Uint32(block[offset:]))
	}
	binary.LittleEndian.PutUint32(block[checksumOffset:], uint32(sum&(1<<32-1)+sum>>32))
	return block
}
