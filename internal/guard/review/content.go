package review

import (
	"slices"
	"strings"
	"unicode"

	"nmtx/internal/token"
)

// This file judges whether a translation carries its source's content, by the model's own scores and attention.
// The thresholds were chosen on validation text with t5-small and Firefox's English-Portuguese model.

// A Fit holds the measurements of one translated sentence that the checks and the confidence are computed from.
type Fit struct {
	// Score is the translation's log-probability, and Tokens its length with </s>.
	Score  float64
	Tokens int
	// SourceWidth and TargetWidth are the Width of the source and of the translation.
	SourceWidth, TargetWidth int
	// Unattended is the Width of the source words that no target token attended to most.
	Unattended int
	// Pieces counts the source tokens that have a letter or a digit. Characters counts the translation's characters,
	// without spaces.
	Pieces, Characters int
	// Copied is the Width of the source words that the translation has unchanged.
	Copied int
}

// Add returns the fit of two parts of a sentence together.
func (f Fit) Add(g Fit) Fit {
	return Fit{
		f.Score + g.Score, f.Tokens + g.Tokens, f.SourceWidth + g.SourceWidth, f.TargetWidth + g.TargetWidth,
		f.Unattended + g.Unattended, f.Pieces + g.Pieces, f.Characters + g.Characters, f.Copied + g.Copied,
	}
}

// PerToken returns the mean log-probability of a token.
func (f Fit) PerToken() float64 { return f.Score / float64(max(f.Tokens, 1)) }

// MayBeInvented is a cheap test that nearly every invention passes, and few sound translations do: the model is unsure
// of its tokens, or has written far more than it read. Grounding then decides. A text that the model itself finds
// very unlikely is no fluent invention, and its low confidence flags it.
func (f Fit) MayBeInvented() bool {
	const unsurePerToken, leastPerToken = -0.5, -1.4
	isUnusual := f.PerToken() < unsurePerToken || 2*f.TargetWidth > 3*f.SourceWidth+4
	return isUnusual && f.PerToken() > leastPerToken
}

// Grounding returns Invented if a translation owes too little to its source, Unsure if it is close to that, and
// otherwise 0. blankScore is its log-probability given a source that says nothing. Knowing the source removes most of
// the surprise of a real translation, and little of that of an invention, which the model is apt to write anyway.
func (f Fit) Grounding(blankScore float64) Flags {
	const inventedBelow, unsureBelow, ampleGainPerToken = 0.66, 0.72, 1.8
	gain := f.Score - blankScore
	switch explained := gain / -blankScore; {
	case gain >= ampleGainPerToken*float64(f.Tokens) || explained >= unsureBelow:
		return 0
	case explained >= inventedBelow:
		return Unsure
	}
	return Invented
}

// wordy holds the languages whose texts are about 15% longer than English ones.
var wordy = token.WordSet(`ca de el es fr it nl pt ro`)

// Omits reports whether a translation leaves out a part of its source: it has half of the usual length, or it is short
// and the attention has skipped many of the source's words. Either of those alone is common in sound translations.
func (l Languages) Omits(f Fit) bool {
	const leastSkipped, leastSkippedShare, short = 16, 0.4, 0.8
	const leastMissing, veryShort = 11, 0.45
	expected := float64(f.SourceWidth)
	if wordy[l.Target] {
		expected *= 1.15
	}
	if wordy[l.Source] {
		expected /= 1.15
	}
	written := float64(f.TargetWidth)
	skips := f.Unattended >= leastSkipped && float64(f.Unattended) >= leastSkippedShare*float64(f.SourceWidth)
	return skips && written <= short*expected || written <= veryShort*expected && expected-written >= leastMissing
}

// Copied returns the Width of the words of three letters or more that a source and its translation share.
func (l Languages) Copied(source, translation string) int {
	width := 0
	written := proseWords(translation)
	for _, word := range proseWords(source) {
		if len(word) >= 3 && l.Source != l.Target && slices.Contains(written, word) {
			width += Width(word)
		}
	}
	return width
}

// A Copy is the kind of source text that a translation has left untranslated.
type Copy int

// The kinds of copy.
const (
	NoCopy Copy = iota
	// ShortCopy is a translation that equals a source of a word or two. Those may be a name, or the same in
	// both languages, but the model was not sure of that.
	ShortCopy
	// LongCopy is a clause of the source, or a run of its ordinary words.
	LongCopy
)

// Copies looks for source text in a translation. score is the translation's log-probability.
func (l Languages) Copies(source, translation string, score float64) Copy {
	const leastRun, leastWhole, sureScore = 4, 2, -1
	if l.Source == l.Target {
		return NoCopy
	}
	from, to := proseWords(source), proseWords(translation)
	longest := 0
	// run[j] is for the common run that ends at the current source word and at to[j-1]. It counts the run's ordinary
	// words, less its capitalized ones, so that a title such as Society for the Prevention of Cruelty counts little.
	run := make([]int, len(to)+1)
	for _, word := range from {
		weight := -1
		if unicode.IsLower(token.RuneAt(word, 0)) {
			weight = min(len(word)-1, 1)
		}
		for j := len(to); j > 0; j-- {
			run[j] = 0
			if len(word) == len(to[j-1]) && strings.EqualFold(word, to[j-1]) {
				run[j] = max(run[j-1]+weight, 0)
				longest = max(longest, run[j])
			}
		}
	}
	isWhole := len(from) > 0 && slices.EqualFunc(from, to[:min(len(from), len(to))], strings.EqualFold)
	switch {
	case longest >= leastRun || longest >= leastWhole && (isWhole || copiesClause(source, to)):
		return LongCopy
	case isWhole && score < sureScore:
		return ShortCopy
	}
	return NoCopy
}

// copiesClause reports whether the words of a translation include a whole clause of its source. A quotation, a name and
// a single word do not count.
func copiesClause(source string, written []string) bool {
	all := " " + strings.ToLower(strings.Join(written, " ")) + " "
	for clause := range strings.SplitSeq(source, ", ") {
		words := proseWords(clause)
		isPlain := len(words) == len(strings.Fields(clause)) && !strings.ContainsAny(clause, `"“()`)
		hasName := len(words) > 0 && strings.ContainsFunc(strings.Join(words[1:], ""), unicode.IsUpper)
		isCopied := strings.Contains(all, " "+strings.ToLower(strings.Join(words, " "))+" ")
		if isPlain && !hasName && len(words) >= 2 && isCopied {
			return true
		}
	}
	return false
}

// proseWords returns the words of a text that consist of letters. Those that hyphens, periods or slashes join are
// names or code, which a translation keeps.
func proseWords(text string) []string {
	words := make([]string, 0, strings.Count(text, " ")+1)
	for word := range strings.FieldsSeq(text) {
		word = strings.TrimFunc(word, func(r rune) bool { return !token.InSpacedWord(r) })
		isOther := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) && r != '\'' && r != '’' }
		if word != "" && !strings.ContainsFunc(word, isOther) {
			words = append(words, word)
		}
	}
	return words
}
