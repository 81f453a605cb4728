package android

import (
	"regexp"
	"strings"

	"nmtx/internal/format/parse"
)

// A file may declare entities, most often for the app's name. They are placeholders, and are never expanded.

const (
	entityMask    = '\x7f'
	maxEntityName = 100
)

var (
	entityDeclaration = regexp.MustCompile(`<!ENTITY\s+([\w.-]{1,98})\s`)
	entityOrCDATA     = regexp.MustCompile(`&[\w.-]+;|(?s:<!\[CDATA\[.*?\]\]>)`)
)

// entities holds the references that a file may have, such as "&app;".
type entities map[string]bool

func entitiesOf(text string) entities {
	declared := entities{}
	for _, match := range entityDeclaration.FindAllStringSubmatch(text, -1) {
		declared["&"+match[1]+";"] = true
	}
	return declared
}

// masked returns a source with entityMask for the ampersand of each reference, which the XML parser would refuse.
// All offsets stay the same.
func (e entities) masked(src *parse.Source) *parse.Source {
	if len(e) == 0 {
		return src
	}
	masked := *src
	masked.Text = entityOrCDATA.ReplaceAllStringFunc(src.Text, func(match string) string {
		if e[match] {
			return string(entityMask) + match[1:]
		}
		return match
	})
	return &masked
}

// at returns the reference that a text starts with in its masked form, or "".
func (e entities) at(text []rune) string {
	name, _, found := strings.Cut(string(text[1:min(len(text), maxEntityName)]), ";")
	if found && e["&"+name+";"] {
		return "&" + name + ";"
	}
	return ""
}
