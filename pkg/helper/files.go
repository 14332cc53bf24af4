package helper

import (
	"errors"
	"io"
	"os"
	"path/filepath"
)

// replaceFile writes a file so that a reader sees all of it or none.
func replaceFile(path string, mode os.FileMode, content io.Reader, accept func() error) error {
	file, err := os.CreateTemp(filepath.Dir(path), partialPrefix)
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	_, err = io.Copy(file, content)
	if err = errors.Join(err, file.Chmod(mode), file.Close()); err == nil && accept != nil {
		err = accept()
	}
	if err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

const (
	partialPrefix = "partial-"
	readable      = 0o644
)

func copyFile(from, to string, mode os.FileMode) error {
	source, err := os.Open(from) //nolint:gosec // The pod's spec names it.
	if err != nil {
		return err
	}
	return errors.Join(replaceFile(to, mode, source, nil), source.Close())
}
