package bmc

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ironstack/ironstack/pkg/yamlfile"
)

// longestLogin bounds a username and a password.
const longestLogin = 1024

// Login is an account on a BMC.
type Login struct {
	Username, Password string
}

// ReadLogin reads the keys username and password of a Secret. Its errors quote neither.
//
// What an editor or a shell adds to a file is dropped: a byte order mark, and line ends and spaces at either end.
func ReadLogin(data map[string][]byte) (Login, error) {
	username, usernameErr := readLine(data, "username")
	password, passwordErr := readLine(data, "password")
	if err := cmp.Or(usernameErr, passwordErr); err != nil {
		return Login{}, err
	}
	return Login{Username: username, Password: password}, nil
}

func readLine(data map[string][]byte, key string) (string, error) {
	raw, found := data[key]
	if !found {
		return "", fmt.Errorf("the key %s is missing", key)
	}
	text, err := yamlfile.DecodeText(raw, longestLogin)
	line := strings.TrimSpace(string(text))
	switch {
	case err != nil:
		return "", fmt.Errorf("the key %s %w", key, err)
	case strings.ContainsRune(line, utf8.RuneError):
		return "", fmt.Errorf("the key %s is not UTF-8 text", key)
	case line == "":
		return "", fmt.Errorf("the key %s is empty", key)
	case strings.ContainsFunc(line, unicode.IsControl):
		return "", fmt.Errorf("the key %s holds several lines or a control character", key)
	}
	return line, nil
}
