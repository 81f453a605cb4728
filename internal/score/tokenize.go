package score

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

const unk = "<unk>"

// tokenizer returns BLEU's tokenizer for the options, and its name in a signature.
func tokenizer(o Options) (split func(string) []string, name string, err error) {
	switch {
	case o.Tokenizer == "none":
		return fields, "none", nil
	case o.Tokenizer != "13a" && o.Tokenizer != "":
		return nil, "", fmt.Errorf("unknown tokenizer %q; "+
			"pass --tok 13a for plain text, or --tok none for tokenized text", o.Tokenizer)
	case o.WholeUnk:
		return split13aWholeUnk, "13a|unk:whole", nil
	}
	return split13a, "13a", nil
}

// fields splits on Unicode white space and, as sacreBLEU does, on U+001C to U+001F.
func fields(line string) []string {
	return strings.FieldsFunc(line, func(r rune) bool { return unicode.IsSpace(r) || 0x1c <= r && r <= 0x1f })
}

// markup13a lists what mteval-v13a replaces, in its order: "&amp;lt;" ends as "<".
var markup13a = []struct{ old, new string }{
	{"<skipped>", ""},
	{"&quot;", `"`},
	{"&amp;", "&"},
	{"&lt;", "<"},
	{"&gt;", ">"},
}

// rules13a set apart ASCII symbols other than the apostrophe, a period or comma that is not
// between digits, and a hyphen after a digit.
var rules13a = []struct {
	pattern *regexp.Regexp
	spaced  string
}{
	{regexp.MustCompile("[!\"#$%&()*+/:;<=>?@[\\\\\\]^_`{|}~]"), " $0 "},
	{regexp.MustCompile(`(\D)([.,])`), "$1 $2 "},
	{regexp.MustCompile(`([.,])(\D)`), " $1 $2"},
	{regexp.MustCompile(`(\d)-`), "$1 - "},
}

// split13a tokenizes as WMT's mteval-v13a does.
func split13a(line string) []string {
	for _, m := range markup13a {
		line = strings.ReplaceAll(line, m.old, m.new)
	}
	line = " " + line + " "
	for _, rule := range rules13a {
		line = rule.pattern.ReplaceAllString(line, rule.spaced)
	}
	return fields(line)
}

// split13aWholeUnk is split13a, except that <unk> stays one token.
func split13aWholeUnk(line string) []string {
	var tokens []string
	for i, part := range strings.Split(line, unk) {
		if i > 0 {
			tokens = append(tokens, unk)
		}
		tokens = append(tokens, split13a(part)...)
	}
	return tokens
}
