package score

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"nmtx/internal/field"
)

// warnings lists the ways in which the scores of these texts may mislead.
func warnings(refs, hyps []Text, o Options, withMeteor bool) []string {
	var list []string
	warnf := func(format string, args ...any) { list = append(list, o.Spell.Sprintf(format, args...)) }
	ref := refs[0]
	for _, hyp := range hyps {
		if n := countUnk(hyp); n > 0 && o.Tokenizer != "none" && !o.WholeUnk {
			warnf("%s holds %d <unk>, and %s cuts each into three wrong tokens, "+
				"which favours any system that writes fewer; pass %s, or %s none for tokenized text",
				hyp.Name, n, cmp.Or(o.Tokenizer, "13a"), field.Name("WholeUnk"), tokenizerField)
		}
	}
	refDecomposed := decomposed(ref)
	for _, other := range slices.Concat(refs[1:], hyps) {
		if refDecomposed != decomposed(other) {
			warnf("only one of %s and %s writes accents as separate characters, which never match composed ones; "+
				"convert both to Unicode NFC", ref.Name, other.Name)
		}
	}
	if o.Tokenizer != "zh" && o.Tokenizer != "char" && isUnspaced(ref) {
		warnf("%s is written without spaces, so of these scores only chrF means anything; "+
			"pass %s zh for Chinese, and char for other languages",
			ref.Name, tokenizerField)
	}
	if o.Lang != "" && !withMeteor {
		warnf("no METEOR for %s %s; it is available for en and fr", langField, o.Lang)
	}
	if withMeteor && looksUntokenized(ref) {
		warnf("%s does not look tokenized, and METEOR splits on white space only; "+
			"tokenize and lower-case the files for a figure comparable with published ones", ref.Name)
	}
	return list
}

var attachedStop = regexp.MustCompile(`\pL[.!?]$`)

// looksUntokenized reports whether most lines end in a word with punctuation attached.
func looksUntokenized(t Text) bool {
	n := 0
	for _, line := range t.Lines {
		if attachedStop.MatchString(strings.TrimSpace(line)) {
			n++
		}
	}
	return 2*n > len(t.Lines)
}

// decomposed reports whether any line is not in Unicode NFC.
func decomposed(t Text) bool {
	return slices.ContainsFunc(t.Lines, func(line string) bool { return !norm.NFC.IsNormalString(line) })
}
