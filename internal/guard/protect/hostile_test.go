package protect

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"nmtx/internal/format/markup"
	"nmtx/internal/token"
	"nmtx/internal/token/codec"
)

// hostileDrafts cuts a passage anywhere, and writes for each part whatever might confuse, with random links.
func hostileDrafts(random *rand.Rand, p *Passage) []codec.Draft {
	tokens := []string{
		" X1", " X2", "X3", " x1", " X 2", " 32", " 1", " mot", "s", " ", "  ", ".", "'", " l'", " le", "&",
		"«", "»", "-", string(codec.Gap), " solution", "水", " é",
	}
	var drafts []codec.Draft
	for start := 0; start < len(p.Text); {
		end := min(start+1+random.IntN(40), len(p.Text))
		for end < len(p.Text) && !utf8.RuneStart(p.Text[end]) {
			end++
		}
		d := codec.Draft{Sentence: token.Span{Start: start, End: end}}
		for range random.IntN(12) {
			token := tokens[random.IntN(len(tokens))]
			d.Text += token
			d.Links = append(d.Links, slices.Repeat([]int{start + random.IntN(end-start)}, len(token))...)
		}
		drafts = append(drafts, d)
		start = end
	}
	return drafts
}

// restoreHostile fails unless the given marks survive a hostile model, and returns the translation.
func restoreHostile(t *testing.T, random *rand.Rand, source markup.Text) string {
	o := testOptions()
	o.Glossary = testGlossary()
	o.Copies = random.IntN(2) == 0
	line := New(o).Split(source)
	var drafts [][]codec.Draft
	for i, p := range line.Passages {
		if random.IntN(2) == 0 {
			line.Passages[i] = p.Hinted(hostileDrafts(random, p))
		}
		drafts = append(drafts, hostileDrafts(random, line.Passages[i]))
	}
	got := line.Restore(drafts)
	if err := markup.Check(source, got.Text); err != nil {
		t.Fatalf("%q became %q: %v", source.String, got.Text.String, err)
	}
	cutsCharacter := utf8.ValidString(source.String) && !utf8.ValidString(got.Text.String)
	if len(got.Origins) != len(got.Text.String) || cutsCharacter {
		t.Fatalf("%q became %q, with %d origins", source.String, got.Text.String, len(got.Origins))
	}
	return got.Text.String
}

func TestEveryMarkComesOutOnceWhateverTheModelWrites(t *testing.T) {
	prose := []string{
		" word", " Word", "s", " ", ".", ",", " app", " laptop", " X1", " 7", " items", "<p>", `\n`, "~", "%s",
	}
	for seed := range uint64(5000) {
		random := rand.New(rand.NewPCG(seed, 0))
		var b markup.Builder
		var kept, open []string // what must come out once, and the closing tags that are due ("" for a given one)
		var pairs [][2]string
		closeOne := func() {
			if tag := open[len(open)-1]; tag == "" {
				b.Close("</g>")
			} else {
				b.Plain(tag)
			}
			open = open[:len(open)-1]
		}
		for i := range random.IntN(25) {
			switch random.IntN(12) {
			case 0:
				b.Standalone([]string{"%d", "<br>", "&amp;", "&nbsp;", "`x`"}[random.IntN(5)])
			case 1:
				b.Open("<g>")
				open = append(open, "")
			case 2:
				pair := [2]string{fmt.Sprintf("<t%d a='b'>", i), fmt.Sprintf("</t%d>", i)}
				b.Plain(pair[0])
				open = append(open, pair[1])
				pairs = append(pairs, pair)
				kept = append(kept, pair[:]...)
			case 3, 4:
				if len(open) > 0 {
					closeOne()
				}
			case 5:
				forms := []string{"{v%d}", " https://a.org/%d/ ", "%%%d$s", "<!--%d-->"}
				kept = append(kept, fmt.Sprintf(forms[random.IntN(len(forms))], 10+i))
				b.Plain(kept[len(kept)-1])
			case 6:
				kept = append(kept, string(rune(0x1f600+i)))
				b.Plain(kept[len(kept)-1])
			default:
				b.Plain(prose[random.IntN(len(prose))])
			}
		}
		for len(open) > 0 {
			closeOne()
		}
		source := b.Text()
		got := restoreHostile(t, random, source)
		for _, mark := range kept {
			if strings.Count(got, strings.TrimSpace(mark)) != 1 {
				t.Fatalf("seed %d: %q became %q, without one %q", seed, source.String, got, mark)
			}
		}
		for _, a := range pairs {
			for _, b := range pairs {
				a0, a1 := strings.Index(got, a[0]), strings.Index(got, a[1])
				b0, b1 := strings.Index(got, b[0]), strings.Index(got, b[1])
				if a1 < a0 || a0 < b0 && b0 < a1 && a1 < b1 {
					t.Fatalf("seed %d: %q became %q, where %s and %s cross", seed, source.String, got, a[0], b[0])
				}
			}
		}
	}
}

func FuzzRestore(f *testing.F) {
	f.Add("A <b>dog</b> of %s &amp; {n, plural, one {# app} other {b}} at https://a.org 😊\\n`x` É~你", uint64(1))
	f.Add("1. :a:`b {c} <d>` [b]e[/b] (*.a);; {% if %}½ {0,choice,0#a} MM/dd ::", uint64(1))
	f.Fuzz(func(t *testing.T, line string, seed uint64) {
		random := rand.New(rand.NewPCG(seed, 0))
		var b markup.Builder
		for i, part := range strings.Split(line, "|") {
			b.Plain(part)
			switch i % 3 {
			case 0:
				b.Open("<g>")
			case 1:
				b.Standalone("%d")
			case 2:
				b.Close("</g>")
			}
		}
		restoreHostile(t, random, b.Text())
	})
}
