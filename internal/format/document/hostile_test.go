package document

import (
	"context"
	"math/rand/v2"
	"strings"
	"testing"

	"nmtx/internal/format/markup"
	"nmtx/internal/testenv/pseudo"
)

// hostileWith returns the hostile translator for a seed.
func hostileWith(seed uint64) func(markup.Text) markup.Text {
	random := rand.New(rand.NewPCG(seed, 0))
	return func(source markup.Text) markup.Text { return pseudo.Nonsense(random, source) }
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
