package parse

import (
	"path"
	"strings"

	"nmtx/internal/field"
)

// A KeyChoice says what Options.Keys makes of a key, and so of all the values under it.
type KeyChoice int

// The choices.
const (
	Default  KeyChoice = iota // its values are translated if they read as text
	Unchosen                  // its values stay, unless a pattern chooses a key further down
	Chosen                    // its values are translated, whatever they look like
	Excluded                  // its values stay
)

// RootChoice returns the choice that the keys at the top of a file inherit. It fails if a pattern is malformed.
func (o Options) RootChoice() (KeyChoice, error) {
	choice := Default
	for _, pattern := range o.Keys {
		if _, err := path.Match(pattern, ""); err != nil {
			return 0, field.Errorf("%s %q: %w", field.Name("Keys"), pattern, err)
		}
		if !strings.HasPrefix(pattern, "!") {
			choice = Unchosen
		}
	}
	return choice, nil
}

// Choose returns the choice for the last of keys, which is a path from the top of the file.
func (o Options) Choose(inherited KeyChoice, keys []string) KeyChoice {
	choice := inherited
	for _, pattern := range o.Keys {
		pattern, excludes := strings.CutPrefix(pattern, "!")
		byKey, _ := path.Match(pattern, keys[len(keys)-1]) // RootChoice has checked the pattern
		byPath, _ := path.Match(pattern, strings.Join(keys, "."))
		switch {
		case choice == Excluded || !byKey && !byPath:
		case excludes:
			choice = Excluded
		default:
			choice = Chosen
		}
	}
	return choice
}
