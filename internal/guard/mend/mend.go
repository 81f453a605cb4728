// Package mend restores the characters that a subword model cannot read or write.
//
// Such a model writes an unknown token for a letter that its vocabulary lacks: T5 has no œ, ï or À. A draft shows that
// token as a gap (codec.Gap). A gap is filled from the source if that has the same word, or else by the spelling rules
// of the target language. For the gaps that remain, the caller may have the model score [Trial]s.
package mend

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"nmtx/internal/language"
	"nmtx/internal/token"
	"nmtx/internal/token/codec"
)

// A Mender corrects the drafts of one model. It is safe for concurrent use.
type Mender struct {
	// writes is nil for a model of whole words.
	reads, writes  func(rune) bool
	french, german bool
	// missing holds the letters of the target language that the model cannot write, the likeliest first.
	missing []rune
}

// New returns a mender for a model with the target language lang. reads and writes report whether the model's
// vocabularies can spell a character. writes is nil for a model whose unknown tokens stand for whole words.
func New(lang string, reads, writes func(rune) bool) *Mender {
	lang = language.Primary(lang)
	m := &Mender{reads: reads, writes: writes, french: lang == "fr", german: lang == "de"}
	if writes != nil {
		m.missing = missingLetters(lang, writes)
	}
	return m
}

// Unreadable reports whether a source has a character that the model cannot read.
func (m *Mender) Unreadable(source string) bool {
	return strings.ContainsFunc(source, func(r rune) bool { return !m.reads(r) })
}

// A word is a run of letters, digits and gaps, or one other character.
type word struct {
	token.Span
	text string
	// pattern is the text with a gap for each run of characters that the model cannot read.
	pattern string
	// unread holds those runs, in order.
	unread []string
}

func inWord(r rune) bool { return r == codec.Gap || token.InSpacedWord(r) }

// words returns the words in a span of s.
func words(s string, span token.Span) []word {
	var all []word
	for at := span.Start; at < span.End; {
		r, size := utf8.DecodeRuneInString(s[at:span.End])
		end := at + size
		if inWord(r) {
			end = span.End - len(strings.TrimLeftFunc(s[at:span.End], inWord))
		}
		if !unicode.IsSpace(r) {
			all = append(all, word{Span: token.Span{Start: at, End: end}, text: s[at:end]})
		}
		at = end
	}
	return all
}

// wordAround returns the word of s that holds the character at an offset.
func wordAround(s string, offset int) token.Span {
	return token.Span{
		Start: len(strings.TrimRightFunc(s[:offset], inWord)),
		End:   len(s) - len(strings.TrimLeftFunc(s[offset:], inWord)),
	}
}

// sourceWords returns the words of a source sentence, with their unreadable characters marked.
func (m *Mender) sourceWords(source string, sentence token.Span) []word {
	all := words(source, sentence)
	for i := range all {
		w := &all[i]
		w.text = norm.NFC.String(w.text)
		inRun := false
		var pattern strings.Builder
		for _, r := range w.text {
			switch {
			case m.reads(r):
				pattern.WriteRune(r)
			case inRun:
				w.unread[len(w.unread)-1] += string(r)
			default:
				pattern.WriteRune(codec.Gap)
				w.unread = append(w.unread, string(r))
			}
			inRun = !m.reads(r)
		}
		w.pattern = pattern.String()
	}
	return all
}

// Mend fills the gaps of a draft that it can, and corrects the source words that the model copied without their
// unreadable letters. lost reports that a name with such a letter is missing from the result.
func (m *Mender) Mend(d codec.Draft, source string) (mended codec.Draft, lost bool) {
	if !strings.ContainsRune(d.Text, codec.Gap) && !m.Unreadable(d.Sentence.In(source)) {
		return d, false
	}
	known := m.sourceWords(source, d.Sentence)
	d = fillGaps(d, func(d codec.Draft, at int) string { return m.fill(gapAt(d, at), known) })
	for _, w := range known {
		if len(w.unread) > 0 && w.pattern != string(codec.Gap) && !strings.Contains(d.Text, w.text) {
			var restored bool
			d, restored = restore(d, w)
			isName := unicode.IsUpper(token.RuneAt(w.text, 0)) && !token.StartsSentence(source, w.Start)
			lost = lost || isName && !restored
		}
	}
	return d, lost
}

const gapBytes = len(string(codec.Gap))

// fillGaps replaces the gaps of a draft from left to right. filling gets the draft so far, and the offset of a gap.
func fillGaps(d codec.Draft, filling func(d codec.Draft, at int) string) codec.Draft {
	for at := 0; strings.ContainsRune(d.Text[at:], codec.Gap); {
		at += strings.IndexRune(d.Text[at:], codec.Gap)
		text := filling(d, at)
		d = d.Replace(token.Span{Start: at, End: at + gapBytes}, text)
		at += len(text)
	}
	return d
}

// A gap is one unknown token of a draft, with its context.
type gap struct {
	// left and right are the rest of its word. Gaps are filled from left to right, so only right has untried ones.
	left, right string
	// before and after are the text around the word.
	before, after string
	// links holds what the bytes of the word attended to.
	links []int
}

func gapAt(d codec.Draft, offset int) gap {
	span := wordAround(d.Text, offset)
	return gap{
		left: d.Text[span.Start:offset], right: d.Text[offset+gapBytes : span.End],
		before: d.Text[:span.Start], after: d.Text[span.End:], links: d.Links[span.Start:span.End],
	}
}

func (g gap) alone() bool { return g.left == "" && g.right == "" }

// inCapitals reports whether the rest of the gap's word is in capitals.
func (g gap) inCapitals() bool {
	rest := g.left + g.right
	return len(rest) > 1 && !strings.ContainsFunc(rest, unicode.IsLower)
}

func (g gap) startsSentence() bool {
	return g.left == "" && token.StartsSentence(g.before, len(g.before))
}

func linked(links []int, w word) bool { return slices.ContainsFunc(links, w.Contains) }

// fill returns the text for a gap, or the gap itself if there is no evidence. It tries the surest evidence first.
func (m *Mender) fill(g gap, source []word) string {
	best, fit := g.bestSourceMatch(source)
	if fit >= linkedFit {
		return best
	}
	if m.french {
		if letter := frenchLetter(g); letter != 0 && m.lacks(letter) {
			return string(letter)
		}
	}
	if fit > 0 {
		return best
	}
	if letter := m.spelledInSource(g, source); letter != "" {
		return letter
	}
	return string(codec.Gap)
}

// The scores of a match between a gap and unreadable source characters: linkedFit if the gap attended to them, and
// exactFit if the rest of the two words is equal. Each letter that the words share adds 1.
const linkedFit, exactFit = 1000, 2000

// bestSourceMatch returns the unreadable source characters that match a gap best, and the score, which is 0 for none.
func (g gap) bestSourceMatch(source []word) (best string, bestFit int) {
	for _, w := range source {
		if w.pattern == string(codec.Gap) {
			if fit := g.symbolFit(w); fit > bestFit {
				best = w.text
				bestFit = fit
			}
			continue
		}
		sides := strings.Split(w.pattern, string(codec.Gap))
		left := "" // the part of the source word before the run
		for i, run := range w.unread {
			left += sides[i]
			right := strings.Join(sides[i+1:], string(codec.Gap))
			if fit := g.fit(left, right, linked(g.links, w)); fit > bestFit {
				best = run
				bestFit = fit
			}
			left += run
		}
	}
	return best, bestFit
}

// symbolFit scores a gap against a wholly unreadable source word. Such a symbol may touch a word, but is not inside
// one.
func (g gap) symbolFit(w word) int {
	switch {
	case linked(g.links[len(g.left):][:1], w):
		return linkedFit
	case g.alone() || (g.left == "" || g.right == "") && !strings.Contains(g.before, w.text):
		return 1
	}
	return 0
}

// fit scores a gap against a run of unreadable characters. left and right are the rest of the run's word, and linked
// says that the gap's word attended to it.
func (g gap) fit(left, right string, linked bool) int {
	shared := sharedStart(reversed(g.left), reversed(left)) + sharedStart(g.right, right)
	switch {
	case g.alone():
		return 0
	case strings.EqualFold(g.left, left) && strings.EqualFold(g.right, right):
		return exactFit
	case linked && shared >= 2:
		return linkedFit + shared
	case linked || shared >= 3:
		return 1 + shared
	}
	return 0
}

// sharedStart returns the length in characters of the common prefix of two texts, ignoring case.
func sharedStart(a, b string) int {
	x, y := []rune(strings.ToLower(a)), []rune(strings.ToLower(b))
	n := 0
	for n < len(x) && n < len(y) && x[n] == y[n] {
		n++
	}
	return n
}

func reversed(s string) string {
	runes := []rune(s)
	slices.Reverse(runes)
	return string(runes)
}

// spelledInSource returns the letter that a source word has where the same word in the draft has the gap: "n" for
// "Pena" and "Pe?a". The model has added an accent that it cannot write, and the source's spelling is safe.
func (m *Mender) spelledInSource(g gap, source []word) string {
	if len(g.left)+len(g.right) < 3 {
		return ""
	}
	for _, w := range source {
		rest, hasLeft := strings.CutPrefix(w.text, g.left)
		letter, hasRight := strings.CutSuffix(rest, g.right)
		if hasLeft && hasRight && utf8.RuneCountInString(letter) == 1 {
			return letter
		}
	}
	return ""
}

// restore finds the model's damaged copy of a source word, in which the unreadable letters are missing or changed, and
// replaces it by the source word. It reports whether the draft now has that word.
func restore(d codec.Draft, w word) (codec.Draft, bool) {
	// Some models learned from text in which punctuation stood for the characters that they lack: M'sl'm.
	for _, substitute := range []string{"'", "?"} {
		damaged := strings.ReplaceAll(w.pattern, string(codec.Gap), substitute)
		if at := strings.Index(d.Text, damaged); at >= 0 && linked(d.Links[at:at+len(damaged)], w) && len(damaged) > 2 {
			return d.Replace(token.Span{Start: at, End: at + len(damaged)}, w.text), true
		}
	}
	sides := strings.Split(strings.ToLower(w.pattern), string(codec.Gap))
	start, end := sides[0], sides[len(sides)-1]
	length := utf8.RuneCountInString(w.text)
	isName := unicode.IsUpper(token.RuneAt(w.text, 0))
	for _, copied := range words(d.Text, token.Span{End: len(d.Text)}) {
		lower := strings.ToLower(copied.text)
		if lower == strings.ToLower(w.text) {
			return d, true
		}
		rest, hasStart := strings.CutPrefix(lower, start)
		alike := hasStart && strings.HasSuffix(rest, end) && len(start)+len(end) >= 2
		// Only a name may match loosely, since a common word's translation may be spelled almost like it.
		isCopy := isName || lower == strings.Join(sides, "") || lower == withoutAccents(strings.ToLower(w.text))
		fits := utf8.RuneCountInString(copied.text) <= length+1
		if alike && isCopy && fits && linked(d.Links[copied.Start:copied.End], w) {
			return d.Replace(copied.Span, w.text), true
		}
	}
	return d, false
}

// CopyWords replaces each word that has a gap by the source word that the gap attended to.
func CopyWords(d codec.Draft, source codec.Source) codec.Draft {
	for _, w := range slices.Backward(words(d.Text, token.Span{End: len(d.Text)})) {
		if at := strings.IndexRune(w.text, codec.Gap); at >= 0 {
			d = d.Replace(w.Span, source.Written[source.PlaceAt(d.Links[w.Start+at])])
		}
	}
	return d
}

// CopyNumbers fills each gap of a whole-word model that attended to a number, unless the draft has that number already.
func CopyNumbers(d codec.Draft, source codec.Source) codec.Draft {
	return fillGaps(d, func(d codec.Draft, at int) string {
		word := source.Written[source.PlaceAt(d.Links[at])]
		isNumber := strings.ContainsFunc(word, unicode.IsDigit) && !strings.ContainsFunc(word, unicode.IsLetter)
		if !isNumber || strings.Count(d.Text, word) >= strings.Count(d.Sentence.In(source.Line), word) {
			return string(codec.Gap)
		}
		return word
	})
}
