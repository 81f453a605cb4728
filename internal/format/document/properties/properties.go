// Package properties translates the values of Java's .properties files. A value with arguments stays a valid pattern
// of MessageFormat.
package properties

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"nmtx/internal/format/markup"
	"nmtx/internal/format/message"
	"nmtx/internal/format/parse"
)

// Encoding returns the encoding in which Java reads a resource bundle: Latin-1 if it is not valid UTF-8, or else "".
func Encoding(data []byte) string {
	if utf8.Valid(data) {
		return ""
	}
	return "latin1"
}

// A property is one logical line of a file.
type property struct {
	key, text    string
	whole, value markup.Span
	comment      string // the comment on the line before it
}

const (
	// continuation is a backslash at the end of a line, with the white space that starts the next.
	continuation = `\\(?:\r\n|\r|\n)[ \t\f]*`
	space        = `(?:[ \t\f]|` + continuation + `)*`
	escape       = continuation + `|\\.?`
)

var (
	// logicalLine captures a comment, or else a key and a value.
	logicalLine = regexp.MustCompile(`^(?:([#!][^\r\n]*)|((?:` + escape + `|[^\\=: \t\f\r\n])*)` +
		space + `[=:]?` + space + `((?:` + escape + `|[^\\\r\n])*))`)
	escapes = regexp.MustCompile(`(?:\\u[\da-fA-F]{4})+|` + escape)
	// keyboardKey matches the keys whose values name keys of the keyboard.
	keyboardKey = regexp.MustCompile(`(?i)(?:mnemonic|accelerator|keystroke)(?:key)?$`)
	continued   = regexp.MustCompile(continuation)
)

// Parse reads a .properties file.
func Parse(src *parse.Source) (*parse.Result, error) {
	all, err := read(src)
	if err != nil {
		return nil, err
	}
	var texts []string
	highest := rune(unicode.MaxASCII)
	for _, p := range all {
		texts = append(texts, p.text)
		for _, r := range src.Text[p.value.Start:p.value.End] {
			highest = max(highest, r)
		}
	}
	c := message.NewCatalog(src, message.Java(texts))
	c.Accelerators = message.FindAccelerators(texts)
	c.Entries = &parse.Group{Inner: len(strings.TrimRight(src.Text, "\r\n"))}
	for _, p := range all {
		item := message.Item{Text: parse.Text{String: p.text}, Value: p.value}
		lineBreak := continued.FindString(src.Text[p.value.Start:p.value.End])
		item.Encode = message.Infallible(func(text string) string { return encode(text, lineBreak, highest) })
		entry := parse.Entry{Key: p.key, Span: p.whole, Value: p.whole, Texts: []parse.Text{item.Text}}
		c.AddEntry(c.Entries, entry, func() {
			isText := !message.ForbidsTranslation(p.comment) && !keyboardKey.MatchString(p.key)
			if isText && c.WantsAmongSettings([]string{p.key}, p.text, p.value.Start) {
				c.AddItem(item)
			}
		})
	}
	return c.Finish()
}

// propertyBytes is about the memory that a property takes.
const propertyBytes = 100

func read(src *parse.Source) ([]property, error) {
	var all []property
	comment := ""
	for at := 0; ; {
		at = len(src.Text) - len(strings.TrimLeft(src.Text[at:], markup.ASCIISpace))
		if at == len(src.Text) {
			return all, nil
		}
		start := at
		match := logicalLine.FindStringSubmatchIndex(src.Text[start:]) // it matches any line
		at += match[1]
		if match[2] >= 0 {
			comment = src.Text[start:at]
			continue
		}
		p := property{whole: markup.Span{Start: start, End: at}, comment: comment}
		p.value = markup.Span{Start: start + match[6], End: at}
		var keyValid, textValid bool
		p.key, keyValid = decode(src.Text[start : start+match[5]])
		p.text, textValid = decode(src.Text[p.value.Start:at])
		if !keyValid || !textValid {
			return nil, src.Errorf(start, `\u needs four hexadecimal digits; write a backslash as \\`)
		}
		if err := src.Charge(start, propertyBytes); err != nil {
			return nil, err
		}
		all, comment = append(all, p), ""
	}
}

// decode returns the text that a key or a value spells, or false if it has a faulty \u.
func decode(raw string) (string, bool) {
	valid := true
	if !strings.Contains(raw, `\`) {
		return raw, true
	}
	return escapes.ReplaceAllStringFunc(raw, func(escaped string) string {
		switch {
		case len(escaped) == 1 || escaped[1] == '\r' || escaped[1] == '\n':
			return ""
		case escaped[1] == 'u':
			var units []uint16
			for digits := range strings.SplitSeq(escaped[2:], `\u`) {
				unit, err := strconv.ParseUint(digits, 16, 16)
				units, valid = append(units, uint16(unit)), valid && err == nil
			}
			return string(utf16.Decode(units))
		}
		if i := strings.IndexByte(letters, escaped[1]); i >= 0 {
			return controls[i : i+1]
		}
		return escaped[1:]
	}), valid
}

// controls holds the characters that are written as a backslash and the one of letters at the same index.
const controls, letters = "\t\n\r\f\\", `tnrf\`

// encode spells a value, with lineBreak after each of its lines. highest is the highest character that the file's
// values spell as itself, which shows whether the program reads it as UTF-8.
func encode(text, lineBreak string, highest rune) string {
	if highest > unicode.MaxLatin1 {
		highest = unicode.MaxRune
	} else if highest > unicode.MaxASCII {
		highest = unicode.MaxLatin1
	}
	var out strings.Builder
	startsLine := true
	for at, r := range text {
		switch i := strings.IndexRune(controls, r); {
		case i >= 0:
			out.WriteString(`\` + letters[i:i+1])
		case startsLine && r == ' ', at == 0 && (r == '=' || r == ':'):
			out.WriteString(`\` + string(r))
		case r > highest || r != ' ' && markup.IsInvisible(r):
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&out, `\u%04X`, unit)
			}
		default:
			out.WriteRune(r)
		}
		startsLine = r == '\n' && lineBreak != "" && at+1 < len(text) && text[at+1] != '\n'
		if startsLine {
			out.WriteString(lineBreak)
		}
	}
	return out.String()
}
