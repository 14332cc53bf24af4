package configdrive

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"
)

// maxUserData is what a Secret can hold, so only packed data can exceed it.
const maxUserData = 1 << 20

var gzipMagic = []byte{0x1f, 0x8b}

// CheckUserData refuses user data that cannot reach a host. Its errors never quote the data.
func CheckUserData(data []byte) error {
	_, err := userDataText(data)
	return err
}

// userDataText unpacks gzip, because the data travels to Ironic as a JSON string.
func userDataText(data []byte) (string, error) {
	if bytes.HasPrefix(data, gzipMagic) {
		var err error
		data, err = unpack(data)
		if err != nil {
			return "", fmt.Errorf("the user data is damaged gzip: %w", err)
		}
	}
	if len(data) > maxUserData {
		return "", errors.New("the user data is larger than 1 MiB, unpacked")
	}
	if !utf8.Valid(data) {
		return "", errors.New("the user data is not UTF-8 text")
	}
	return string(data), nil
}

func unpack(data []byte) ([]byte, error) {
	reader, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(reader, maxUserData+1))
}
