package cli

import (
	"regexp"
	"strings"

	ucli "github.com/urfave/cli/v2"

	"nmtx/internal/field"
)

// flagNames holds the fields of a command's options whose flags do not follow the rule of spell.
type flagNames map[field.Name]string

var (
	wordStart  = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	shortWords = strings.NewReplacer("source", "src", "target", "tgt")
)

// spell is a field.Speller. By its rule, the field ValidSource is the flag --valid-src.
func (names flagNames) spell(name field.Name) string {
	if flag, ok := names[name]; ok {
		return "--" + flag
	}
	return "--" + shortWords.Replace(strings.ToLower(wordStart.ReplaceAllString(string(name), "$1-$2")))
}

const flagNamesKey = "flag names"

// useFlagNames makes the running command's error follow names, and returns the speller for its other messages.
func useFlagNames(c *ucli.Context, names flagNames) field.Speller {
	c.App.Metadata[flagNamesKey] = names
	return names.spell
}

// errorMessage returns the text of a command's error, with flags in place of fields.
func errorMessage(app *ucli.App, err error) string {
	names, _ := app.Metadata[flagNamesKey].(flagNames)
	return field.Speller(names.spell).Message(err)
}
