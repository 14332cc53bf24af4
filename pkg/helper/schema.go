package helper

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"
)

// ErrDowngrade says that a database is newer than the Ironic in the image.
var ErrDowngrade = errors.New("the downgrade is refused")

// Schema brings Ironic's database up to the release in its image.
type Schema struct {
	Configs []string
	// NotBefore, if set, is the release that last upgraded the database.
	NotBefore string
	// SQLite creates an empty database from the models, because Ironic's early migrations do not run on it.
	SQLite bool
}

// Run returns the image's release once the database fits it.
func (s Schema) Run(ctx context.Context) (release string, err error) {
	release, err = output(ctx, "ironic-dbsync", "--version")
	if err != nil {
		return "", err
	}
	revision, err := s.dbsync(ctx, "version")
	if err != nil {
		return "", err
	}
	steps, empty := []string{"upgrade"}, revision == "None"
	if err := s.refuseDowngrade(release); err != nil && !empty {
		return "", err
	}
	if s.SQLite {
		// No other pod uses this database, so its data can be migrated at once.
		steps = append(steps, "online_data_migrations")
		if empty {
			steps = []string{"create_schema"}
		}
	}
	for _, step := range steps {
		slog.Info("Running ironic-dbsync", "step", step, "release", release)
		if _, err := s.dbsync(ctx, step); err != nil && strings.Contains(err.Error(), "Can't locate revision") {
			return "", fmt.Errorf("%w: the database has a schema that Ironic %s does not know", ErrDowngrade, release)
		} else if err != nil {
			return "", err
		}
	}
	return release, nil
}

// refuseDowngrade lets a patch release be taken back: a stable series keeps its schema.
func (s Schema) refuseDowngrade(release string) error {
	found, err := version.ParseMajorMinor(release)
	if err != nil {
		return fmt.Errorf("ironic-dbsync gives %q as its version", release)
	}
	if last, err := version.ParseMajorMinor(s.NotBefore); err == nil && found.LessThan(last) {
		return fmt.Errorf("%w: the database is of Ironic %s, and the image has %s", ErrDowngrade, s.NotBefore, release)
	}
	return nil
}

func (s Schema) dbsync(ctx context.Context, step string) (string, error) {
	var args []string
	for _, config := range s.Configs {
		args = slices.Concat(args, []string{"--config-file", config})
	}
	return output(ctx, "ironic-dbsync", append(args, step)...)
}
