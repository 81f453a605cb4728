package codec

import (
	"slices"
	"strings"
	"testing"

	"nmtx/internal/testenv"
	"nmtx/models"
	"nmtx/models/vocab"
)

var subwords = models.Text{
	Tokenizer: "moses", SourceLang: "en", MaxLength: 3, Lowercase: true, Subwords: true, Merges: []string{"a l "},
}

func TestLabelsOfWordsReachTheirTokens(t *testing.T) {
	c := testenv.Must(New(subwords))
	source := c.Source("Hal! Go on")
	if strings.Join(source.Written, " ") != "Hal ! Go on" || strings.Join(source.Words, " ") != "hal ! go on" {
		t.Errorf("got %v", source)
	}
	second := c.Cut(source, false)[1]
	if first, end := second.WordRange(); first != 2 || end != 4 {
		t.Errorf("the second sentence has the words from %d to %d", first, end)
	}
	if got := second.PerToken([]int32{10, 11, 12, 13}); !slices.Equal(got, []int32{12, 12, 13, 13}) {
		t.Errorf("got the labels %v", got)
	}
}

func TestATargetOverTheLimitHasOnlyWords(t *testing.T) {
	c := testenv.Must(New(subwords))
	got := c.Target("Hal! Go", 5)
	if !slices.Equal(got.Tokens, []string{"h", "al ", "! ", "g", "o "}) || !slices.Equal(got.Starts, []int{0, 2, 3}) {
		t.Errorf("got %v", got)
	}
	got = c.Target("Hal! Go", 4)
	if got.Tokens != nil || !slices.Equal(got.Words, []string{"hal", "!", "go"}) {
		t.Errorf("got %v", got)
	}
}

func TestSubwordsKeepTheirWordAsItWasWritten(t *testing.T) {
	c := testenv.Must(New(subwords))
	got := c.Sentences("Hal! Go on", false)
	if len(got) != 2 || !slices.Equal(got[0].Tokens, []string{"h", "al ", "! "}) ||
		!slices.Equal(got[0].Words, []string{"Hal", "Hal", "!"}) || !slices.Equal(got[1].Places, []int{2, 2, 3, 3}) {
		t.Errorf("got %v", got)
	}
	total := 0
	for _, s := range c.Sentences(strings.Repeat("x", 1000), false) {
		total += len(s.Tokens)
		if len(s.Tokens) > 3*PiecesPerWord {
			t.Errorf("a sentence of %d tokens", len(s.Tokens))
		}
	}
	if total != 1000 {
		t.Errorf("%d tokens of 1000", total)
	}
}

func TestUnknownIsAWordOfItsOwn(t *testing.T) {
	c := testenv.Must(New(models.Text{Tokenizer: "space", Subwords: true}))
	v := vocab.New([]string{"ch", "at "})
	ids := []int32{4, 5, 4, vocab.Unknown, 5, vocab.End}
	if got := c.Line(c.Spell(ids, v, nil)); got != "chat ch <unk> at" {
		t.Errorf("got %q", got)
	}
	if got := c.starts(ids, v); !slices.Equal(got, []int{0, 2, 3, 4}) {
		t.Errorf("words start at %v", got)
	}
	if got := c.Line(c.Spell(ids, v, func(i int) string { return strings.Repeat("i", i) })); got != "chat ch iii at" {
		t.Errorf("got %q", got)
	}
}

func TestALineOverTheLimitOfWordsIsHalvedAtItsBestBreak(t *testing.T) {
	for want, limit := range map[string]int{
		"a . b .":                   4,
		"a . b !|c ? d":             5,
		`" a . "|" b ? ! "|c`:       5,
		"a , b c ,|d e ;|f .|g .":   5,
		`" a b , "|c d .`:           5,
		"a b –|c d .":               4,
		"a b c d|e f|g h i":         4,
		"Mr. a ... b ...|C d e f .": 6,
	} {
		c := testenv.Must(New(models.Text{Tokenizer: "space", MaxLength: limit}))
		if got := cuts(c, strings.ReplaceAll(want, "|", " "), false); got != want {
			t.Errorf("limit %d: got %q, want %q", limit, got, want)
		}
	}
}
