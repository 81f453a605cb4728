// Package pseudo holds translators that need no model, for testing the formats of documents.
package pseudo

import (
	"math/rand/v2"
	"strings"

	"nmtx/internal/format/markup"
)

// Rewrite returns a text with a space after it. A format that trims the space then writes the same text anew, where it
// would have kept the bytes of one that is equal.
func Rewrite(source markup.Text) markup.Text {
	return markup.Text{String: source.String + " ", Marks: source.Marks}
}

// syntaxWords holds what a model might write that is syntax in some format.
var syntaxWords = []string{
	`"`, `'`, `\`, `\n`, `\N`, `%`, `%s`, `%d`, `100%`, `%(x)s`, `%1`, `{`, `}`, `{0}`, `{\an8}`, `$`, `$x`, `~`,
	`<`, `>`, `<i>`, `</b>`, `&`, `&amp;`, `-->`, `--`, `-`, `]]>`, `<!--`, `*`, `_`, "`", `#`, `[`, `](`, `|`, `1.`,
	"\n", "\n\n", "\r", "\t", "\x00", "\xff", "\u2028", "7", "00:00:01,000", "NOTE", "mot", "été", "œuf", "😊", "日本",
}

// Nonsense is a translator that keeps its promise about marks, and nothing else.
// It shuffles the words and marks inside each pair, and adds syntaxWords.
func Nonsense(random *rand.Rand, source markup.Text) markup.Text {
	type group []markup.Part
	shuffled := func(groups []group) (parts group) {
		for range random.IntN(4) {
			groups = append(groups, group{{String: syntaxWords[random.IntN(len(syntaxWords))]}})
		}
		random.Shuffle(len(groups), func(i, j int) { groups[i], groups[j] = groups[j], groups[i] })
		for i, g := range groups {
			if i > 0 && random.IntN(4) > 0 {
				parts = append(parts, markup.Part{String: " "})
			}
			parts = append(parts, g...)
		}
		return parts
	}
	levels := [][]group{nil} // the groups found so far inside each open pair
	var openings []markup.Part
	for part := range source.Parts() {
		top := len(levels) - 1
		switch part.Kind {
		case markup.Plain:
			for word := range strings.FieldsSeq(part.String) {
				levels[top] = append(levels[top], group{{String: word}})
			}
		case markup.Standalone:
			levels[top] = append(levels[top], group{part})
		case markup.Opening:
			levels = append(levels, nil)
			openings = append(openings, part)
		case markup.Closing:
			pair := append(group{openings[top-1]}, shuffled(levels[top])...)
			levels[top-1] = append(levels[top-1], append(pair, part))
			levels = levels[:top]
			openings = openings[:top-1]
		}
	}
	var b markup.Builder
	for _, part := range shuffled(levels[0]) {
		b.Add(part)
	}
	return b.Text()
}
