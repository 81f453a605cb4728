package codec

import (
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"nmtx/internal/testenv"
	"nmtx/internal/token"
	"nmtx/models"
	"nmtx/models/vocab"
)

// withPieces returns a codec with a tiny SentencePiece model, "rules" or "bytes", and a vocabulary of all its pieces.
func withPieces(name, targetLang string, maxTokens int) (*Codec, *vocab.Vocab) {
	file := testenv.Must(os.ReadFile("../sentencepiece/testdata/" + name + ".model"))
	c := testenv.Must(New(models.Text{
		Tokenizer: "moses", SourceLang: "en", TargetLang: targetLang, MaxLength: 2,
		SourcePieces: file, TargetPieces: file, MaxTokens: maxTokens,
	}))
	var pieces []string
	for id := range int32(c.sourcePieces.Size()) {
		pieces = append(pieces, c.sourcePieces.Piece(id))
	}
	return c, vocab.New(pieces)
}

// cuts shows the text of each sentence of a line.
func cuts(c *Codec, line string, paragraph bool) string {
	var texts []string
	for _, s := range c.Sentences(line, paragraph) {
		texts = append(texts, s.Span.In(line))
	}
	return strings.Join(texts, "|")
}

// echoed translates a line with a model that writes each token that it reads.
func echoed(c *Codec, v *vocab.Vocab, line string, replaceUnknown bool) Translation {
	source := c.Source(line)
	var hypotheses []Hypothesis
	for _, s := range c.Cut(source, true) {
		h := Hypothesis{Sentence: s, SourceIDs: v.IDs(s.Tokens), IDs: v.IDs(s.Tokens)}
		for position := range s.Tokens {
			h.Attended = append(h.Attended, int64(position))
		}
		hypotheses = append(hypotheses, h)
	}
	return c.Assemble(source, hypotheses, v, replaceUnknown)
}

func randomText(random *rand.Rand) string {
	parts := []string{
		" ", " ", " ", "the", "The", "cat", "e\u0301", "’", ".", ",", ";", `"`, "\u00ad", "\u00a0", "\t", "½", "ﬁ", "▁",
		"<unk>", "</s>", "<b>", "水", "。", "\x01", "\xff", "😊",
	}
	var line strings.Builder
	for range random.IntN(16) {
		line.WriteString(parts[random.IntN(len(parts))])
	}
	return line.String()
}

func TestALineOfOneSentenceHasTheEncodersPieces(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, name := range []string{"rules", "bytes"} {
		c, _ := withPieces(name, "fr", 500)
		for range 3000 {
			line := randomText(random)
			var want []string
			for _, piece := range c.sourcePieces.Encode(line) {
				want = append(want, piece.Text)
			}
			got := c.Sentences(line, false)
			if token.HasToken(line) && (len(got) != 1 || !slices.Equal(got[0].Tokens, want)) {
				t.Fatalf("%s, %q: got %v, want %q", name, line, got, want)
			}
		}
	}
}

func TestPiecesKnowTheirWords(t *testing.T) {
	c, _ := withPieces("bytes", "fr", 500)
	line := "The dog. Le chat’s x"
	second := c.Sentences(line, true)[1]
	byWord := make([]string, 7)
	for i, index := range second.Places {
		byWord[index] += second.Spans[i].In(line)
	}
	if want := []string{"", "", "", "Le", " chat", "’s", " x"}; !slices.Equal(byWord, want) {
		t.Errorf("got %q", byWord)
	}
	source, target := c.Pair("The  dog.", "l’été", 100)
	if !slices.Equal(source.Words, []string{"The", "dog", "."}) || source.Places[len(source.Places)-1] != 2 {
		t.Errorf("got the source %v", source)
	}
	if got := strings.Join(target.Tokens[target.Starts[1]:], ""); got != "été" || target.Places[target.Starts[1]] != 1 {
		t.Errorf("got the target %v", target)
	}
	_, target = c.Pair("a", "l’été", 2)
	if target.Tokens != nil || len(target.Words) != 2 {
		t.Errorf("over the limit, got %v", target)
	}
}

func TestALongSentenceIsCutAtTheBestBreak(t *testing.T) {
	for _, c := range []struct{ line, want string }{
		{"the cat. the dog; the cat, the dog", "the cat.|the dog; the cat, the dog"},
		{"the cat; the dog, the cat, the dog", "the cat;|the dog, the cat, the dog"},
		{"the cat, the dog the cat the dog", "the cat,|the dog the cat the dog"},
		{"the cat the dog 1:2 the cat the dog", "the cat the dog|1:2 the cat the dog"},
		{"catcatcatcat", "catcatcatca|t"},
	} {
		roomy, _ := withPieces("rules", "fr", 500)
		coder, _ := withPieces("rules", "fr", len(roomy.Sentences(c.line, false)[0].Tokens)-1)
		if got := cuts(coder, c.line, false); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
	c, _ := withPieces("rules", "fr", 500)
	if got := cuts(c, "The Yahoo!Mail cat. The dog", true); got != "The Yahoo!Mail cat.|The dog" {
		t.Errorf("got %q", got)
	}
}

func TestCuttingLosesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 1))
	visible := func(s string) string { return strings.Join(strings.Fields(s), "") }
	for _, maxTokens := range []int{0, 1, 3, 9} {
		c, _ := withPieces("bytes", "fr", maxTokens)
		for range 1000 {
			line := strings.NewReplacer("\u00ad", "", "\x01", "", "▁", "").Replace(randomText(random))
			var read string
			for _, s := range c.Sentences(line, true) {
				if len(s.Tokens) > c.maxTokens() {
					t.Fatalf("%q has a sentence of %d tokens", line, len(s.Tokens))
				}
				for _, span := range s.Spans {
					read += span.In(line)
				}
			}
			words := slices.Concat(c.SentenceWords(line, true)...)
			if visible(read) != visible(line) || !slices.Equal(words, c.Source(line).Words) {
				t.Fatalf("of %q, the model reads %q, and the words are %q", line, read, words)
			}
		}
	}
}

func TestAWordWithoutAPieceIsInASentence(t *testing.T) {
	c, _ := withPieces("rules", "fr", 1)
	line := "▁ catcat ▁"
	if got := slices.Concat(c.SentenceWords(line, true)...); strings.Join(got, " ") != line {
		t.Errorf("got %q", got)
	}
}

func TestAHugeLineIsEncodedInParts(t *testing.T) {
	c, _ := withPieces("rules", "fr", 500)
	for _, line := range []string{strings.Repeat("the cat ", 1<<15), strings.Repeat("été", 1<<16)} {
		var before, after runtime.MemStats
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&before)
		sentences := c.Sentences(line, true)
		runtime.GC()
		runtime.GC() // the second empties the encoder's pool of buffers
		runtime.ReadMemStats(&after)
		var tokens int
		var read strings.Builder
		for _, s := range sentences {
			tokens += len(s.Tokens)
			read.WriteString(strings.ReplaceAll(strings.Join(s.Tokens, ""), "▁", ""))
		}
		if read.String() != strings.ReplaceAll(line, " ", "") {
			t.Errorf("the model reads %d bytes of %d", read.Len(), len(line))
		}
		if kept := int(after.HeapAlloc - before.HeapAlloc); kept > 100*tokens {
			t.Errorf("%d bytes are kept for %d tokens", kept, tokens)
		}
	}
}

func TestTheTranslationIsTheDecodedPieces(t *testing.T) {
	for _, c := range []struct {
		lang, line, text, words string
		links                   []int
		replace                 bool
	}{
		{"fr", "le chat ?  Le chien,la ...", "le chat ? Le chien,la ...", "le chat ? Le chien , la ...",
			[]int{0, 1, 2, 3, 4, 5, 6, 7}, false},
		{"zh", "le chat. Le chien.", "le chat.Le chien.", "le chat.Le chien .", []int{0, 1, 4, 5}, false},
		{"fr", "le cœur, à", "le c<unk>ur, <unk>", "le c<unk>ur , <unk>", []int{0, 1, 2, 3}, false},
		{"fr", "le cœur, à", "le cœur, à", "le cœur , à", []int{0, 1, 2, 3}, true},
		{"fr", "▁", "▁", "▁", []int{0}, false},
		{"fr", "\u00ad", "\u00ad", "", nil, false},
	} {
		coder, v := withPieces("rules", c.lang, 500)
		got := echoed(coder, v, c.line, c.replace)
		if got.Text != c.text || strings.Join(got.Words, " ") != c.words || !slices.Equal(got.Links, c.links) {
			t.Errorf("%q: got %+v", c.line, got)
		}
	}
}

func TestRewritingKeepsTheSpacesOfAHypothesis(t *testing.T) {
	c, v := withPieces("bytes", "fr", 500)
	for _, each := range []struct{ old, words, want string }{
		{`"Je vous aime", dit-il?`, `" Je t' aime " , dit-il ?`, `"Je t'aime", dit-il?`},
		{"Il t'aimait ( X1 ) 3,5%!", "Il vous a aimé ( X1 ) 3,5 % !", "Il vous a aimé ( X1 ) 3,5%!"},
		{"(Fermez-la)", "( Ferme-la )", "(Ferme-la)"},
	} {
		ids := v.IDs(c.Target(each.old, 500).Tokens)
		if got := c.Text(v.IDs(c.Rewrite(ids, v, strings.Fields(each.words))), v); got != each.want {
			t.Errorf("got %q, want %q", got, each.want)
		}
	}
}

func TestRewritingKeepsAnUnknownToken(t *testing.T) {
	c, v := withPieces("rules", "fr", 500)
	ids := v.IDs(c.Target("à vous, le cœur", 500).Tokens)
	words := c.Spell(ids, v, nil)
	words[1] = "toi"
	got, want := v.IDs(c.Rewrite(ids, v, words)), v.IDs(c.Target("à toi, le cœur", 500).Tokens)
	if !slices.Equal(got, want) {
		t.Errorf("got %q", c.Text(got, v))
	}
}

func TestWhatTheModelMayWrite(t *testing.T) {
	c, _ := withPieces("bytes", "fr", 500)
	v := vocab.New([]string{"▁le", "▁c", "ur", ",", "</s>", "<unk>", "▁", "<0x0A>", "<0xC3>"})
	source := c.Source("the cat")
	sentence := c.Whole(source)
	for want, pieces := range map[string]string{
		"le cat, le":     "▁le ▁c ? ur ? , ▁le", // ? is outside the vocabulary
		"le</s><unk> le": "▁le </s> <unk> ▁le",
		"the cat":        "▁ ▁ <0x0A>",
		"le ur\ufffd":    "▁le <0x0A> ur <0xC3> ▁",
	} {
		ids := append(v.IDs(strings.Fields(pieces)), vocab.End)
		attended := slices.Repeat([]int64{int64(len(sentence.Tokens) - 1)}, len(ids))
		known := slices.Repeat([]int32{vocab.Controls}, len(sentence.Tokens))
		h := Hypothesis{Sentence: sentence, SourceIDs: known, IDs: ids, Attended: attended}
		if got := c.Assemble(source, []Hypothesis{h}, v, true).Text; got != want {
			t.Errorf("%s: got %q, want %q", pieces, got, want)
		}
	}
}

func TestAnyPiecesMakeOneLineWithLinks(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 1))
	for _, name := range []string{"rules", "bytes"} {
		c, v := withPieces(name, "fr", 5)
		for trial := range 3000 {
			source := c.Source(randomText(random) + "▁")
			var hypotheses []Hypothesis
			for _, s := range c.Cut(source, true) {
				h := Hypothesis{Sentence: s, SourceIDs: v.IDs(s.Tokens)}
				for range min(random.IntN(6), 5*len(s.Tokens)) {
					choices := []int32{vocab.Unknown, v.ID("▁"), random.Int32N(int32(v.Size()))}
					h.IDs = append(h.IDs, choices[random.IntN(len(choices))])
					h.Attended = append(h.Attended, random.Int64N(int64(len(s.Tokens))))
				}
				hypotheses = append(hypotheses, h)
			}
			got := c.Assemble(source, hypotheses, v, trial%2 == 0)
			isLine := got.Text != "" && utf8.ValidString(got.Text) && !strings.ContainsFunc(got.Text, unicode.IsControl)
			if !isLine || len(got.Words) == 0 || len(got.Links) != len(got.Words) ||
				slices.Max(got.Links) >= len(source.Words) {
				t.Fatalf("%q: got %+v", source.Line, got)
			}
		}
	}
}

func TestSubwordsCoverTheirCharacters(t *testing.T) {
	c := testenv.Must(New(subwords))
	line := "HÉal e\u0301t"
	var got []string
	for _, span := range c.Whole(c.Source(line)).Spans {
		got = append(got, span.In(line))
	}
	if want := []string{"H", "É", "al", "e\u0301t", "e\u0301t"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestSettingsThatSentencePieceCannotFollowAreRefused(t *testing.T) {
	_, err := New(models.Text{Tokenizer: "moses", SourcePieces: []byte("no model")})
	testenv.ExpectError(t, err, "source's SentencePiece model")
	_, err = New(models.Text{Tokenizer: "moses", SourcePieces: []byte{}, Lowercase: true})
	testenv.ExpectError(t, err, "leave out Lowercase")
}

func TestAModelReadsThePlainFormOfAMarkThatItLacks(t *testing.T) {
	file := testenv.Must(os.ReadFile(testenv.Models(t, "opus-mt", "en-mg", "source.spm")))
	c := testenv.Must(New(models.Text{Tokenizer: "moses", SourcePieces: file, TargetPieces: file, MaxTokens: 500}))
	const line = "I don’t say “no” – or «yes» — to ‘it’."
	got, want := c.Whole(c.Source(line)), c.Whole(c.Source(`I don't say "no" - or "yes" - to 'it'.`))
	covered := ""
	for _, span := range got.Spans {
		covered += span.In(line)
	}
	if !slices.Equal(got.Tokens, want.Tokens) || covered != line {
		t.Errorf("got %q, which cover %q; want %q", got.Tokens, covered, want.Tokens)
	}
}

func TestRewordedTokensKnowTheOnesThatTheyStandFor(t *testing.T) {
	c := testenv.Must(New(models.Text{Tokenizer: "moses", SourceLang: "en"}))
	source := c.Source("Hi. Twenty two came")
	edits := []token.Edit{{Text: "- "}, {Span: token.Span{End: len("Twenty two")}, Text: "22"}}
	tokens, origins := c.Reword(source, c.Cut(source, true)[1], edits)
	if !slices.Equal(tokens, []string{"-", "22", "came"}) || !slices.Equal(origins, []int{0, 0, 2}) {
		t.Errorf("got %q from %v", tokens, origins)
	}
}
