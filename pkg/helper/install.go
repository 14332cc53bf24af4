package helper

import (
	"context"
	"errors"
	"os"
	"path/filepath"
)

// Install makes folders, and copies this program and other files to where the containers of other images find them.
type Install struct {
	To      string
	Folders []string
	// Copies has the folder for each file.
	Copies map[string]string
}

// Run does so.
func (i *Install) Run(context.Context) error {
	const shared = 0o755
	self, err := os.Executable()
	for _, folder := range i.Folders {
		err = errors.Join(err, os.MkdirAll(folder, shared))
	}
	for file, folder := range i.Copies {
		err = errors.Join(err, copyFile(file, filepath.Join(folder, filepath.Base(file)), readable))
	}
	return errors.Join(err, copyFile(self, i.To, shared))
}
