package mend

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"nmtx/internal/token"
	"nmtx/internal/token/codec"
)

// JoinClauses corrects the joints of a sentence that was translated in parts, where the model may have ended a part
// with a period and started the next with a capital.
func (m *Mender) JoinClauses(drafts []codec.Draft, source string) {
	for i := 1; i < len(drafts); i++ {
		before, d := drafts[i-1], drafts[i]
		pause := lastVisible(before.Sentence.In(source))
		clause := strings.TrimSpace(d.Sentence.In(source))
		if pause != ',' && pause != ';' || !unicode.IsLower(token.RuneAt(clause, 0)) {
			continue
		}
		if end := len(before.Text); strings.HasSuffix(before.Text, ".") && !strings.HasSuffix(before.Text, "..") {
			drafts[i-1] = before.Replace(token.Span{Start: end - 1, End: end}, string(pause))
		}
		start := len(d.Text) - len(strings.TrimLeft(d.Text, " "))
		first := wordAround(d.Text, start).In(d.Text)
		r, size := utf8.DecodeRuneInString(first)
		// A name keeps its capital, and so may any word in German.
		isCommon := !m.german && !strings.ContainsFunc(first[size:], unicode.IsUpper) &&
			(len(first) <= len("Les") || !strings.Contains(clause, first))
		if unicode.IsUpper(r) && isCommon && first != "I" {
			drafts[i] = d.Replace(token.Span{Start: start, End: start + size}, string(unicode.ToLower(r)))
		}
	}
}
