package document

import (
	"context"
	"math/rand/v2"
	"strings"
	"testing"

	"nmtx/internal/format/markup"
)

// hostileWords holds what a model might write that is syntax in some format.
var hostileWords = []string{
	`"`, `'`, `\`, `\n`, `\N`, `%`, `%s`, `%d`, `100%`, `%(x)s`, `%1`, `{`, `}`, `{0}`, `{\an8}`, `$`, `$x`, `~`,
	`<`, `>`, `<i>`, `</b>`, `&`, `&amp;`, `-->`, `--`, `-`, `]]>`, `<!--`, `*`, `_`, "`", `#`, `[`, `](`, `|`, `1.`,
	"\n", "\n\n", "\r", "\t", "\x00", "\xff", "\u2028", "7", "00:00:01,000", "NOTE", "mot", "été", "œuf", "😊", "日本",
}

// hostile is a translator that keeps its promise about marks, and nothing else.
// It shuffles the words and marks inside each pair, and adds hostileWords.
func hostile(random *rand.Rand, source markup.Text) markup.Text {
	type group []markup.Part
	shuffled := func(groups []group) (parts group) {
		for range random.IntN(4) {
			groups = append(groups, group{{String: hostileWords[random.IntN(len(hostileWords))]}})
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

// hostileWith returns the hostile translator for a seed.
func hostileWith(seed uint64) func(markup.Text) markup.Text {
	random := rand.New(rand.NewPCG(seed, 0))
	return func(source markup.Text) markup.Text { return hostile(random, source) }
}

func identity(source markup.Text) markup.Text { return source }

func capitals(source markup.Text) markup.Text { return source.MapPlain(strings.ToUpper) }

var englishToFrench = Options{SourceLang: "en", TargetLang: "fr"}

// mustParse parses an English file, whose name gives its format, for translation into French.
func mustParse(t testing.TB, name, data string) *Document {
	t.Helper()
	d, err := parseAs(name, []byte(data), englishToFrench)
	if err != nil {
		t.Fatalf("%v in\n%s", err, data)
	}
	return d
}

// renderWith checks a document's segments, and renders their translations.
func renderWith(t testing.TB, d *Document, translate func(markup.Text) markup.Text) string {
	t.Helper()
	var translations []Translation
	for _, segment := range d.Segments {
		if err := segment.Text.Validate(); err != nil || strings.ContainsAny(segment.Text.Plain(), "\r\n") {
			t.Fatalf("%s:%d: the segment %q has a line break, or %v", d.Name, segment.Line, segment.Text.String, err)
		}
		translations = append(translations, Translation{Text: translate(segment.Text)})
	}
	out, _, err := d.Render(translations)
	if err != nil {
		t.Fatal(err)
	}
	return string(out)
}

// parseAs parses a file whose name gives its format.
func parseAs(name string, data []byte, options Options) (*Document, error) {
	return ParseContext(context.Background(), name, "", data, options)
}
