package hub

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
)

const (
	// maxFrontMatter is how far into a README the front matter's end is looked for.
	maxFrontMatter  = 1 << 20
	maxLicenseRunes = 200
)

// frontMatterPattern finds the text between the lines of three dashes that open a README.
var frontMatterPattern = regexp.MustCompile(`(?s)\A\x{FEFF}?\s*---[ \t]*\r?\n(.*?\n)??---[ \t]*(?:\r?\n|\z)`)

// License returns the licence that a model's README.md states in its YAML front matter, such as "apache-2.0".
// That is the value of license, or of license_name where the first is "other". Several are joined by commas.
// The result is one short line of printable text, and is empty if no licence is stated.
func License(readme []byte) string {
	match := frontMatterPattern.FindSubmatch(readme[:min(len(readme), maxFrontMatter)])
	if match == nil {
		return ""
	}
	var document yaml.Node
	if yaml.Unmarshal(match[1], &document) != nil || len(document.Content) == 0 {
		return ""
	}
	card := document.Content[0]
	licenses := valuesOf(card, "license")
	names := valuesOf(card, "license_name")
	if i := slices.Index(licenses, "other"); i >= 0 && len(names) > 0 {
		licenses[i] = names[0]
	}
	isGap := func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }
	words := strings.FieldsFunc(strings.Join(licenses, ", "), isGap)
	line := []rune(strings.Join(words, " "))
	return string(line[:min(len(line), maxLicenseRunes)])
}

// valuesOf returns the text, or the list of texts, that a mapping has under a key.
func valuesOf(mapping *yaml.Node, key string) []string {
	if mapping.Kind != yaml.MappingNode {
		return nil
	}
	var values []string
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value != key {
			continue
		}
		items := mapping.Content[i+1 : i+2]
		if items[0].Kind == yaml.SequenceNode {
			items = items[0].Content
		}
		for _, item := range items {
			if item.Kind == yaml.ScalarNode && item.ShortTag() != "!!null" && item.Value != "" {
				values = append(values, item.Value)
			}
		}
	}
	return values
}
