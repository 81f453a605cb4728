package token

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"nmtx/internal/testenv"
)

func covered(line string, spans []Span) (texts []string) {
	for _, span := range spans {
		texts = append(texts, span.In(line))
	}
	return texts
}

func TestSpansCoverTheLineAsGiven(t *testing.T) {
	for _, c := range []struct{ kind, lang, line, want string }{
		{"moses", "en", "  Don’t\u00a0go. ", "Don|’t|go|."},
		{"moses", "fr", "\ufeffL’e\u0301te\u0301\u202f!\u200e", "L’|e\u0301te\u0301|!"},
		{"moses", "en", "\u00adco\u00adop\u00ad, \xff\x01?", "co\u00adop|,|\xff|?"},
		{"moses", "ja", "ＡＢＣのｶﾞｽ。", "ＡＢＣ|の|ｶﾞｽ|。"},
		{"space", "", "a\u3000a\u00ad \ta", "a|a\u00ad|a"},
	} {
		_, spans := testenv.Must(NewTokenizer(c.kind, c.lang)).TokenizeSpans(c.line)
		if got := strings.Join(covered(c.line, spans), "|"); got != c.want {
			t.Errorf("%q: got %q, want %q", c.line, got, c.want)
		}
	}
}

// checkSpans checks what holds for any line, and returns the tokens and the texts that they cover.
func checkSpans(t *testing.T, tok *Tokenizer, line string) (tokens, texts []string) {
	t.Helper()
	tokens, spans := tok.TokenizeSpans(line)
	if !slices.Equal(tokens, tok.Tokenize(line)) || len(spans) != len(tokens) {
		t.Fatalf("%+q has the tokens %+q and the spans %v", line, tokens, spans)
	}
	end := 0
	for _, span := range append(spans, Span{len(line), len(line)}) {
		if span.Start < end || span.End < span.Start || span.End > len(line) || HasToken(line[end:span.Start]) {
			t.Fatalf("%+q has the spans %v", line, spans)
		}
		end = span.End
	}
	return tokens, covered(line, spans)
}

func randomLine(random *rand.Rand, parts []string) string {
	var line strings.Builder
	for range random.IntN(12) {
		line.WriteString(parts[random.IntN(len(parts))])
	}
	return line.String()
}

func TestSpansOfRandomText(t *testing.T) {
	whole := []string{
		" ", " ", "a", "Mr", ".", ",", "’", "1", "e\u0301", "é", "\u00a0", "\u00ad", "\u200b", "\t", "\x01", "\xff",
		"\u1112\u1161\u11ab", "\u212b", "\u2011", "😊", "\u0958", "水",
	}
	loose := append([]string{
		"\u0301", "\u0323", "\u0344", "\u0f73", "\u0338", "=", "ｶ", "ﾞ", "Ａ", "\u1161", "\ufb2c", "\U0001d160",
		"\u2adc", strings.Repeat("\u0301", 31),
	}, whole...)
	random := rand.New(rand.NewPCG(1, 1))
	for _, lang := range []string{"en", "fr", "ja"} {
		tok := moses(t, lang)
		for range 5000 {
			checkSpans(t, tok, randomLine(random, loose))
			if lang == "ja" {
				continue // its segmenter may part a letter from its mark
			}
			line := randomLine(random, whole)
			tokens, texts := checkSpans(t, tok, line)
			for i, token := range tokens {
				if normalize(texts[i]) != token {
					t.Fatalf("in %+q, %+q covers %+q", line, token, texts[i])
				}
			}
		}
	}
}

func FuzzSpans(f *testing.F) {
	f.Add("L’e\u0301te\u0301\u00ad, ｶﾞ\xff")
	f.Fuzz(func(t *testing.T, line string) {
		checkSpans(t, moses(t, "fr"), line)
		checkSpans(t, moses(t, "ja"), line)
	})
}

func TestBreaksRankThePlacesToCut(t *testing.T) {
	line := `At 10:30, go (now;) or not. then`
	tokens, spans := moses(t, "en").TokenizeSpans(line)
	var got strings.Builder
	for i, kind := range Breaks(line, tokens, spans) {
		got.WriteString([]string{"", " ", " <comma> ", " <clause> ", " <sentence> "}[kind] + tokens[i])
	}
	if want := `At 10:30, <comma> go (now;) <clause> or not. <sentence> then`; got.String() != want {
		t.Errorf("got %s", got.String())
	}
}

func normalize(line string) string { return (&Tokenizer{rules: general}).normalize(line) }
