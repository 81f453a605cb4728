package token

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// sentences splits tokens at their SentenceEnds.
func sentences(tokens []string) (all [][]string) {
	start := 0
	for _, end := range SentenceEnds(tokens) {
		all = append(all, tokens[start:end])
		start = end
	}
	return all
}

func TestAParagraphIsCutBeforeCapitalsHoweverShort(t *testing.T) {
	for _, want := range []string{
		"A b . | C d ? | « E ! » | F", "a . b . 5 c", "1 . A b . | C", `" A ? " , B said . | C`,
		"A . b . | C . d . e f g h i .",
		"猫 だ 。 | 「 犬 だ 。 」 | 鳥 。 | 「 行く 。 」 と 言っ た",
	} {
		var pieces []string
		for _, piece := range sentences(strings.Fields(strings.ReplaceAll(want, "|", ""))) {
			pieces = append(pieces, strings.Join(piece, " "))
		}
		if got := strings.Join(pieces, " | "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSentencesOfPlainText(t *testing.T) {
	tok := moses(t, "en")
	for _, want := range []string{
		"- A dog runs. | - A man sits.", "— Go! | — No.", "-Go. | -No.",
		"A dog runs. | 2 men sit.", "Who? | 20 men.", "It was 1990. | 5 came.",
		"See Abs. 2 on 3. 10. 2020 at max. 5 km.",
		"A dog runs.[1] | A man sits.", `"It runs."[2][a] | It sits.`,
		"It opens at 5 p.m. | A man waits.", "He left the U.S. | They stayed.", "Take vitamin C. | It helps.",
		"At 5 p.m. Monday the U.S. Army left, e.g. The Times says.", "At 5 p.m. I left J. A. Smith.",
		"1. Open the door. | 2. Close the window.", "Steps: 1. Do it. | 2.1. Go. | IV. End.", "He is 5. | She is 6.",
		"See vol. IX of the book.", "See ch. I and Art. IV now.", "He said no. | I left.",
		`"Stop!" Tom said.`, `"Why?" Mrs. Ann Li asked. | "Go!" I cried.`, `"Stop!" | Tom ran.`, `"Go!" | He said it.`,
		"Use C++ or .NET here.",
		"my parcel never came. | i want a refund. | please call me.", "hi. | is it ok? | yes!! | go",
		"Hello there. | my parcel is late", "we sell pens, etc. and approx. ten hats", "i use Yahoo! for mail",
		`he said "stop!" and left`, "It is in Calif. and big", "well... maybe",
	} {
		line := strings.ReplaceAll(want, "| ", "")
		tokens, spans := tok.TokenizeSpans(line)
		var got []string
		for _, piece := range sentences(tokens) {
			got = append(got, line[spans[0].Start:spans[len(piece)-1].End])
			spans = spans[len(piece):]
		}
		if strings.Join(got, " | ") != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func checkNothingIsLost(t rapid.TB, tokens []string) {
	all := sentences(tokens)
	hasEmpty := slices.ContainsFunc(all, func(sentence []string) bool { return len(sentence) == 0 })
	if hasEmpty || !slices.Equal(slices.Concat(all...), tokens) {
		t.Fatalf("%q became %q", tokens, all)
	}
}

func TestSentencesLosesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tokens := rapid.SliceOfN(rapid.SampledFrom(fragments), 10, 200).Draw(t, "tokens")
		checkNothingIsLost(t, tokens)
	})
}

// Each line takes milliseconds in linear time, and about a minute in quadratic time.
func TestRepetitiveLinesTakeLinearTime(t *testing.T) {
	tok := moses(t, "en")
	for _, unit := range []string{"a ", ". ", "a.", ", ", "s' ", "'a", `" `, "» ", "»a.«", "(", "http://,",
		`1" `, "'em ", "a.org/", ".[1]"} {
		start := time.Now()
		tokens := tok.Tokenize(strings.Repeat(unit, 100_000))
		checkNothingIsLost(t, tokens)
		tok.Detokenize(tokens)
		if took := time.Since(start); took > 10*time.Second {
			t.Errorf("%q repeated took %v", unit, took)
		}
	}
}

func FuzzSentences(f *testing.F) {
	f.Add(`" a . " b , c ' d ! » e`)
	f.Fuzz(func(t *testing.T, line string) {
		checkNothingIsLost(t, strings.Split(line, " "))
	})
}

func TestLowerCaseSentencesInALanguageWithGeneralRules(t *testing.T) {
	for line, want := range map[string]int{
		"a encomenda não chegou. quero o dinheiro. ligue.": 3, "Das gilt bspw. für uns.": 1,
	} {
		if got := SentenceEnds(moses(t, "pt").Tokenize(line)); len(got) != want {
			t.Errorf("%q has sentences that end at %v, want %d", line, got, want)
		}
	}
}
