package env

import "testing"

// SideBySide runs a parallel subtest for each story, and says whether all passed.
// They are one level down, because Go reports nothing of a test with parallel subtests once a clean-up of it fails.
func SideBySide[Story any](t *testing.T, stories map[string]Story, tell func(*testing.T, Story)) bool {
	t.Helper()
	return t.Run("stories", func(t *testing.T) {
		for name, story := range stories {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				tell(t, story)
			})
		}
	})
}
