package rack

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io"
	"strings"

	"github.com/ironstack/ironstack/test/sim/metal"
)

// Where things are in ISO 9660, and in each of its directory records.
const (
	sectorSize = 2048
	descriptor = 16 * sectorSize
	rootRecord = descriptor + 156

	recordSector, recordSize, recordNameLength = 2, 10, 32
)

// fileInISO returns nothing for a file that is missing, and for an image that is no ISO.
func fileInISO(image []byte, path string) string {
	if len(image) < descriptor+sectorSize || !bytes.HasPrefix(image[descriptor:], []byte("\x01CD001")) {
		return ""
	}
	content := func(record []byte) []byte {
		return image[int(binary.LittleEndian.Uint32(record[recordSector:]))*sectorSize:][:binary.LittleEndian.Uint32(record[recordSize:])]
	}
	record := image[rootRecord:]
	for name := range strings.SplitSeq(path, "/") {
		record = findRecord(content(record), name)
		if record == nil {
			return ""
		}
	}
	return string(content(record))
}

func findRecord(directory []byte, wanted string) []byte {
	// Zeros fill the end of each sector.
	for ; len(directory) > 0; directory = directory[max(1, directory[0]):] {
		if directory[0] == 0 {
			continue
		}
		name, _, _ := strings.Cut(string(directory[recordNameLength+1:][:directory[recordNameLength]]), ";")
		if strings.EqualFold(strings.TrimSuffix(name, "."), wanted) {
			return directory
		}
	}
	return nil
}

// readConfigDrive opens the ISO that Ironic sends to its agent.
func readConfigDrive(packed string) (metal.ConfigDrive, error) {
	if packed == "" {
		return metal.ConfigDrive{}, nil
	}
	unpacked, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(packed)))
	if err != nil {
		return metal.ConfigDrive{}, fmt.Errorf("the config drive: %w", err)
	}
	image, err := io.ReadAll(unpacked)
	return configDriveIn(image), err
}

func configDriveIn(image []byte) metal.ConfigDrive {
	file := func(name string) string { return fileInISO(image, "openstack/latest/"+name) }
	return metal.ConfigDrive{MetaData: file("meta_data.json"), NetworkData: file("network_data.json"), UserData: file("user_data")}
}
