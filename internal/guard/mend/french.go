package mend

import (
	"regexp"
	"strings"
	"unicode"

	"nmtx/internal/token"
)

// frenchRules give the letter for a gap from the spelling of its word, in lower case and with _ for the gap. The first
// rule that matches wins. They cover the letters that are rare enough to be missing from a vocabulary.
var frenchRules = []struct {
	word   *regexp.Regexp
	letter rune
}{
	{regexp.MustCompile(`(^|[^aoué]|cho)_u|^_(il|cum|soph|strog|d[èéi]|no)|^f_t|^c_l[ai]|^ph_nix`), 'œ'},
	{regexp.MustCompile(`^(cur+iculum)?vit_$|^_quo$|^n_vus|^c_cum`), 'æ'},
	{regexp.MustCompile(`gu_s?$|[ao]_l(s|le|les)?$|^cano_s?$|^citro_n|^sa_ns$`), 'ë'},
	{regexp.MustCompile(`[aeoué]_([^aeiouyéè]|$)|a_(eu|en|a|è)`), 'ï'},
	{regexp.MustCompile(`^_t(re|res|es)$`), 'ê'},
	{regexp.MustCompile(`^_l(e|ot)s?$`), 'î'},
	{regexp.MustCompile(`^_a$`), 'ç'},
	{regexp.MustCompile(`^_(g[eé]e?|me|ne)s?$`), 'â'},
	{regexp.MustCompile(`^_(ve|res?)$`), 'è'},
	{regexp.MustCompile(`^_te[rz]?$`), 'ô'},
}

// frenchLetter returns the letter that French spelling has at a gap, or 0.
func frenchLetter(g gap) rune {
	if g.alone() {
		// A quotation, or what follows a colon, may start with a capital too.
		starts := g.startsSentence() || strings.ContainsRune(`:«"“`, lastVisible(g.before))
		if starts && strings.HasPrefix(g.after, " ") {
			return 'À'
		}
		return 0
	}
	spelling := strings.ToLower(g.left + "_" + g.right)
	for _, rule := range frenchRules {
		if !rule.word.MatchString(spelling) {
			continue
		}
		// Vocabularies have the other letters in lower case, so a gap for one at the start of a word is a capital.
		startsWithCapital := g.left == "" && (g.startsSentence() || rule.letter != 'œ' && rule.letter != 'æ')
		if g.inCapitals() || startsWithCapital {
			return unicode.ToUpper(rule.letter)
		}
		return rule.letter
	}
	return 0
}

func lastVisible(s string) rune {
	s = strings.TrimSpace(s)
	return token.RuneBefore(s, len(s))
}
