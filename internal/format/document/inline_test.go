package document

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"nmtx/internal/format/markup"
	"nmtx/internal/testenv/pseudo"
)

// markedSegments returns a document's segments, with each mark between ‹ and ›.
func markedSegments(d *Document) []string {
	var segments []string
	for _, segment := range d.Segments {
		var s strings.Builder
		for part := range segment.Text.Parts() {
			if part.Kind == markup.Plain {
				s.WriteString(part.String)
			} else {
				s.WriteString("‹" + part.String + "›")
			}
		}
		segments = append(segments, s.String())
	}
	return segments
}

// following returns a translator that writes pattern, with the source's nth mark for ① to ⑨.
func following(pattern string) func(markup.Text) markup.Text {
	return func(source markup.Text) markup.Text {
		var b markup.Builder
		for _, r := range pattern {
			if r < '①' || r > '⑨' {
				b.Plain(string(r))
				continue
			}
			m := source.Marks[r-'①']
			b.Add(markup.Part{String: source.String[m.Start:m.End], Kind: m.Kind, ID: m.ID})
		}
		return b.Text()
	}
}

// reckless returns a translator that is hostile, and also nests the marks anew and empties pairs.
func reckless(seed uint64) func(markup.Text) markup.Text {
	random := rand.New(rand.NewPCG(seed, 1))
	extra := []string{"1. ", "- ", "> ", "===", "![", "]", ":", "(", "!", "www.a.org", "a@b.org", "http://a.org", "  "}
	return func(source markup.Text) markup.Text {
		var b markup.Builder
		var closings []markup.Part
		closeOne := func() {
			b.Add(closings[len(closings)-1])
			closings = closings[:len(closings)-1]
		}
		parts := slices.Collect(pseudo.Nonsense(random, source).Parts())
		closingOf := map[int]markup.Part{}
		for _, part := range parts {
			closingOf[part.ID] = part
		}
		for _, part := range parts {
			if random.IntN(4) == 0 {
				b.Plain(extra[random.IntN(len(extra))])
			}
			if part.Kind != markup.Closing {
				b.Add(part)
			}
			if part.Kind == markup.Opening {
				closings = append(closings, closingOf[part.ID])
			}
			for len(closings) > 0 && random.IntN(3) == 0 {
				closeOne()
			}
		}
		for len(closings) > 0 {
			closeOne()
		}
		return b.Text()
	}
}

// pageTree describes the tree that a browser builds, without its text and the order of inline elements.
// The text of code and of what has translate="no" is part of it.
func pageTree(t testing.TB, page string) string {
	t.Helper()
	root, err := html.ParseWithOptions(strings.NewReader(page), html.ParseOptionEnableScripting(false))
	if err != nil {
		t.Fatal(err)
	}
	blocks := setOf("p div ul ol li table tr td th h1 h2 blockquote pre")
	kept := setOf("code pre kbd script style svg")
	var describe func(n *html.Node, keep bool) string
	describe = func(n *html.Node, keep bool) string {
		if n.Type == html.TextNode && !keep {
			return ""
		}
		name := n.Data
		keep = keep || kept[n.Data]
		for _, a := range n.Attr {
			keep = keep || a.Key == "translate" && a.Val == "no"
			name += " " + a.Key
			if a.Key != "alt" && a.Key != "title" {
				name += "=" + a.Val
			}
		}
		var ordered, unordered []string
		for child := range n.ChildNodes() {
			if keep || blocks[child.Data] && child.Type == html.ElementNode {
				ordered = append(ordered, describe(child, keep))
			} else {
				unordered = append(unordered, describe(child, keep))
			}
		}
		slices.Sort(unordered)
		return "(" + name + strings.Join(append(ordered, unordered...), "") + ")"
	}
	return describe(root, false)
}

// randomJoin joins some of the pieces.
func randomJoin(random *rand.Rand, pieces []string, most int) string {
	var s strings.Builder
	for range 1 + random.IntN(most) {
		s.WriteString(pieces[random.IntN(len(pieces))])
	}
	return s.String()
}

// fuzzInPlace checks that any file of a format comes back whole, and takes any translation.
func fuzzInPlace(f *testing.F, name string) {
	f.Fuzz(func(t *testing.T, data string) {
		d, err := parseAs(name, []byte(data), englishToFrench)
		if err != nil {
			return
		}
		if got := renderWith(t, d, identity); got != data {
			t.Errorf("got %q", got)
		}
		renderWith(t, d, reckless(1))
	})
}

func wantParseError(t *testing.T, name, data, want string) {
	t.Helper()
	_, err := parseAs(name, []byte(data), englishToFrench)
	if err == nil || !strings.HasPrefix(err.Error(), want) {
		t.Errorf("got the error %v, want one that starts with %q", err, want)
	}
}

func setOf(names string) map[string]bool {
	set := map[string]bool{}
	for name := range strings.FieldsSeq(names) {
		set[name] = true
	}
	return set
}
