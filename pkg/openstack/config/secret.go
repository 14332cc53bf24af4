package config

import "unique"

// Secret is a password that cannot be printed by mistake. A String method would not do, because fmt calls none on an unexported
// field. So the text is behind a pointer, which fmt does not follow. Equal texts are equal Secrets, and the zero value is empty.
type Secret struct{ text unique.Handle[string] }

// NewSecret hides a text.
func NewSecret(text string) Secret {
	if text == "" {
		return Secret{}
	}
	return Secret{unique.Make(text)}
}

// IsEmpty reports whether there is no text.
func (s Secret) IsEmpty() bool { return s == Secret{} }

// Reveal returns the text.
func (s Secret) Reveal() string {
	if s.IsEmpty() {
		return ""
	}
	return s.text.Value()
}
