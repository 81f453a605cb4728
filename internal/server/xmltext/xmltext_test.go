package xmltext

import (
	"context"
	"regexp"
	"strings"
	"testing"

	"nmtx/internal/format/document"
)

var tags = regexp.MustCompile(`<[^>]*>`)

// roundTrip translates a fragment as XLIFF, with a function that gets each plain part of a segment.
func roundTrip(fragment string, o Options, translate func(string) string) (_ string, segments []string, _ error) {
	ctx, f := context.Background(), New(o)
	if err := f.Add(ctx, "text", fragment); err != nil {
		return "", nil, err
	}
	languages := document.Options{SourceLang: "en", TargetLang: "fr"}
	d, err := document.ParseContext(ctx, "units", "xliff", []byte(f.XLIFF("en", "fr")), languages)
	if err != nil {
		return "", nil, err
	}
	var translations []document.Translation
	for _, s := range d.Segments {
		segments = append(segments, strings.Join(strings.Fields(s.Text.Plain()), " "))
		translations = append(translations, document.Translation{Text: s.Text.MapPlain(translate)})
	}
	xliff, _, err := d.Render(translations)
	if err != nil {
		return "", nil, err
	}
	merged, err := f.Merge(ctx, string(xliff))
	return strings.Join(merged, ""), segments, err
}

func TestOptionsSayWhereSentencesEnd(t *testing.T) {
	const two = "<doc><p>one</p> <p>two <b>three</b></p></doc>"
	for _, c := range []struct {
		fragment, want string
		options        Options
	}{
		{two, "one|two three", Options{}},
		{two, "one two three", Options{Inline: []string{"p"}}},
		{two, "one two three", Options{NoOutline: true}},
		{two, "one|two three", Options{NoOutline: true, Splitting: []string{"p"}}},
		{two, "one|two|three", Options{Splitting: []string{"b"}}},
		{two, "one|two", Options{Ignored: []string{"b"}}},
		{"one <i>two<n:br/>three</i>", "one|two|three", Options{Splitting: []string{"n:br"}}},
		{"one <i><b>two</b></i> three", "one two three", Options{}},
		{"One\nTwo", "One|Two", Options{}},
		{"One\nTwo", "One Two", Options{JoinsLines: true}},
	} {
		_, segments, err := roundTrip(c.fragment, c.options, strings.ToUpper)
		if got := strings.Join(segments, "|"); got != c.want || err != nil {
			t.Errorf("%s with %+v: got %q, %v", c.fragment, c.options, got, err)
		}
	}
}

func TestOnlyTheTextChanges(t *testing.T) {
	const start = "<?xml version='1.0'?>\n<d a='b'>\n "
	const fragment = start + "<p>a &amp; <b  c=\"d\">b</b><!-- e --> <x>f</x> <![CDATA[<g]]></p>\n</d>"
	const want = start + "<p>A &amp; <b  c=\"d\">B</b><!-- e --> <x>f</x> &lt;G</p>\n</d>"
	if got, _, err := roundTrip(fragment, Options{Ignored: []string{"x"}}, strings.ToUpper); got != want {
		t.Errorf("got %q, %v", got, err)
	}
}

func FuzzFragments(f *testing.F) {
	f.Add("a <b>c</b><d/> <x>e</x>")
	f.Add("<p>a</p>\r\n<p>b&#x27;s<!-- c --></p>")
	f.Add("</fragment><fragment>")
	f.Fuzz(func(t *testing.T, fragment string) {
		o := Options{Ignored: []string{"x"}, Splitting: []string{"d"}}
		if New(o).Add(t.Context(), "text", fragment) != nil {
			return
		}
		got, _, err := roundTrip(fragment, o, strings.ToUpper)
		if err == nil {
			err = New(o).Add(t.Context(), "translation", got)
		}
		isPlain := !strings.ContainsAny(fragment, "!?\"'") // otherwise the pattern cannot tell the tags
		if err != nil || isPlain && len(tags.FindAllString(got, -1)) != len(tags.FindAllString(fragment, -1)) {
			t.Errorf("got %q, %v", got, err)
		}
	})
}
