package score

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"

	"nmtx/internal/field"
	"nmtx/internal/token"
)

const unk = "<unk>"

// tokenizer returns BLEU's tokenizer for the options, and its name in a signature.
func tokenizer(o Options) (split func(string) []string, name string, err error) {
	name = cmp.Or(o.Tokenizer, "13a")
	switch name {
	case "none":
		return fields, name, nil
	case "13a":
		split = split13a
	case "zh":
		split = splitChinese
	case "char":
		split = func(line string) []string { return strings.Split(strings.Join(fields(line), ""), "") }
	default:
		return nil, "", field.Errorf("unknown tokenizer %q; pass %s 13a for plain text, zh for Chinese, "+
			"char for other text without spaces, or none for tokenized text", o.Tokenizer, tokenizerField)
	}
	if o.WholeUnk {
		return keepingUnk(split), name + "|unk:whole", nil
	}
	return split, name, nil
}

// tokenizerFor returns the name of the tokenizer that suits a reference.
func tokenizerFor(ref Text) string {
	if !isUnspaced(ref) {
		return "13a"
	}
	var han, others int
	for _, line := range ref.Lines {
		for _, r := range line {
			if unicode.Is(unicode.Han, r) {
				han++
			} else if unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r) {
				others++
			}
		}
	}
	const mostOthersPerHan = 0.1 // Japanese has more kana than Han, and Chinese almost none
	if float64(others) < mostOthersPerHan*float64(han) {
		return "zh"
	}
	return "char"
}

// isUnspaced reports whether a text is written without spaces between its words.
func isUnspaced(t Text) bool {
	var spacing token.Spacing
	for _, line := range t.Lines {
		spacing.Add(strings.Fields(line))
	}
	return spacing.Check(t.Name) != nil
}

// isSpace reports whether r is Unicode white space or, as sacreBLEU has it, one of U+001C to U+001F.
func isSpace(r rune) bool { return unicode.IsSpace(r) || 0x1c <= r && r <= 0x1f }

func fields(line string) []string { return strings.FieldsFunc(line, isSpace) }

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
	return splitPunctuation(" " + line + " ")
}

func splitPunctuation(line string) []string {
	for _, rule := range rules13a {
		line = rule.pattern.ReplaceAllString(line, rule.spaced)
	}
	return fields(line)
}

// chineseCharacters are those that sacreBLEU's zh makes tokens of. It takes in the general punctuation and the
// symbols from U+2001 on, and leaves out kana and the ideographs past U+FFFF.
var chineseCharacters = &unicode.RangeTable{R16: []unicode.Range16{
	{Lo: 0x2001, Hi: 0x2a6d, Stride: 1}, // punctuation and symbols
	{Lo: 0x2e80, Hi: 0x2fdf, Stride: 1}, // radicals
	{Lo: 0x2ff0, Hi: 0x303f, Stride: 1}, // description characters, and CJK punctuation
	{Lo: 0x3100, Hi: 0x312f, Stride: 1}, // bopomofo
	{Lo: 0x31a0, Hi: 0x31ef, Stride: 1}, // more bopomofo, and strokes
	{Lo: 0x3200, Hi: 0x4db5, Stride: 1}, // enclosed and squared characters, and extension A
	{Lo: 0x4e00, Hi: 0x9fbb, Stride: 1}, // unified ideographs
	{Lo: 0xf900, Hi: 0xfa2d, Stride: 1}, // compatibility ideographs
	{Lo: 0xfa30, Hi: 0xfa6a, Stride: 1}, // the same
	{Lo: 0xfa70, Hi: 0xfad9, Stride: 1}, // the same
	{Lo: 0xfe10, Hi: 0xfe1f, Stride: 1}, // vertical forms
	{Lo: 0xfe30, Hi: 0xfe4f, Stride: 1}, // compatibility forms
	{Lo: 0xff00, Hi: 0xffef, Stride: 1}, // full-width and half-width forms
}}

// splitChinese tokenizes as sacreBLEU's zh does: each Chinese character is a token, and the rest follows rules13a.
func splitChinese(line string) []string {
	var spaced strings.Builder
	for _, r := range strings.TrimFunc(line, isSpace) {
		if unicode.Is(chineseCharacters, r) {
			spaced.WriteString(" " + string(r) + " ")
		} else {
			spaced.WriteRune(r)
		}
	}
	return splitPunctuation(spaced.String())
}

// keepingUnk returns a tokenizer like split, except that <unk> stays one token.
func keepingUnk(split func(string) []string) func(string) []string {
	return func(line string) []string {
		var tokens []string
		for i, part := range strings.Split(line, unk) {
			if i > 0 {
				tokens = append(tokens, unk)
			}
			tokens = append(tokens, split(part)...)
		}
		return tokens
	}
}
