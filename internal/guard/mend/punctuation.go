package mend

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"nmtx/internal/token"
	"nmtx/internal/token/codec"
)

// Punctuate makes the punctuation of a passage's drafts agree with its source, in place: dashes and ellipses, the
// pairing of quotes and brackets, and the joints of a sentence that was translated in parts. continues says that the
// passage starts inside a sentence.
func (m *Mender) Punctuate(drafts []codec.Draft, source string, continues bool) {
	for i, d := range drafts {
		sentence := strings.TrimSpace(d.Sentence.In(source))
		drafts[i] = m.withLostCapital(withEllipses(withoutAddedDash(d, sentence), sentence), sentence)
	}
	pairDelimiters(drafts, source)
	if continues && len(drafts) > 0 {
		drafts[0] = m.withoutAddedCapital(drafts[0], source)
	}
	for i := 1; i < len(drafts); i++ {
		if before := drafts[i-1].Sentence.In(source); !token.EndsSentence(before) {
			drafts[i-1] = withoutAddedPeriod(drafts[i-1], lastVisible(before))
			drafts[i] = m.withoutAddedCapital(drafts[i], source)
		}
	}
}

// withoutAddedDash removes the dash or bullet with which a draft starts, unless its source sentence has one too.
func withoutAddedDash(d codec.Draft, sentence string) codec.Draft {
	isDash := func(r rune) bool { return unicode.Is(unicode.Pd, r) || r == '•' }
	text := strings.TrimLeft(d.Text, " ")
	rest := strings.TrimLeftFunc(text, isDash)
	// A dash that touches the next word may be a minus sign, or start an option that the source has.
	isSign := unicode.IsDigit(token.RuneAt(rest, 0)) || !strings.HasPrefix(rest, " ") && strings.Contains(sentence, "-")
	if rest == text || isSign || isDash(token.RuneAt(sentence, 0)) || !token.HasToken(rest) {
		return d
	}
	end := len(d.Text) - len(strings.TrimLeft(rest, " "))
	return d.Replace(token.Span{Start: len(d.Text) - len(text), End: end}, "")
}

// withLostCapital starts a draft with a capital if its source sentence does, and the model has no token for that
// capital.
func (m *Mender) withLostCapital(d codec.Draft, sentence string) codec.Draft {
	start := len(d.Text) - len(strings.TrimLeft(d.Text, " ¿¡"))
	r, size := utf8.DecodeRuneInString(d.Text[start:])
	capital := unicode.ToTitle(r)
	if m.writes == nil || capital == r || m.writes(capital) || !unicode.IsUpper(token.RuneAt(sentence, 0)) {
		return d
	}
	return d.Replace(token.Span{Start: start, End: start + size}, string(capital))
}

var (
	ellipsis      = regexp.MustCompile(`\.\.\.+|…`)
	finalEllipsis = regexp.MustCompile(` ?(?:\.\.\.+|…)$`)
)

// withEllipses spells a draft's ellipses as its source sentence does, and ends it with the one that the source ends in.
// SentencePiece reads … as three periods.
func withEllipses(d codec.Draft, sentence string) codec.Draft {
	if !strings.Contains(sentence, "…") && !strings.Contains(sentence, "...") {
		return d
	}
	final := finalEllipsis.FindString(sentence)
	end := len(d.Text)
	if final != "" {
		end = len(strings.TrimRight(d.Text, " .…"))
	}
	var edits []token.Edit
	for _, match := range ellipsis.FindAllStringIndex(d.Text[:end], -1) {
		edits = append(edits, token.NewEdit(match[0], match[1], ellipsis.FindString(sentence)))
	}
	if final != "" && end > 0 {
		edits = append(edits, token.NewEdit(end, len(d.Text), final))
	}
	return d.Apply(edits)
}

// withoutAddedPeriod removes the period with which the model has ended a part of a sentence. The comma or the like
// that ends the source's part, which is its last character, takes that place.
func withoutAddedPeriod(d codec.Draft, last rune) codec.Draft {
	if !strings.HasSuffix(d.Text, ".") || strings.HasSuffix(d.Text, "..") {
		return d
	}
	pause := ""
	switch {
	case strings.ContainsRune(",;:", last):
		pause = string(last)
	case unicode.Is(unicode.Pd, last):
		pause = " " + string(last)
	}
	return d.Replace(token.Span{Start: len(d.Text) - 1, End: len(d.Text)}, pause)
}

// withoutAddedCapital puts the first word of a draft that continues a sentence in lower case, unless it is a name.
func (m *Mender) withoutAddedCapital(d codec.Draft, source string) codec.Draft {
	start := len(d.Text) - len(strings.TrimLeft(d.Text, " "))
	first := wordAround(d.Text, start).In(d.Text)
	r, size := utf8.DecodeRuneInString(first)
	if !unicode.IsUpper(r) || strings.ContainsFunc(first[size:], unicode.IsUpper) || first == "I" {
		return d
	}
	// A short word is an article or a preposition, even before a name. In German every noun has a capital.
	isName := m.german || unicode.IsUpper(token.RuneAt(wordAround(source, d.Links[start]).In(source), 0))
	isName = isName && utf8.RuneCountInString(first) > len("Les")
	for _, w := range words(source, d.Sentence) {
		isName = isName || w.text == first
	}
	if isName {
		return d
	}
	return d.Replace(token.Span{Start: start, End: start + size}, string(unicode.ToLower(r)))
}
