package android

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"nmtx/internal/format/markup"
	"nmtx/internal/format/parse"
	"nmtx/internal/format/xmltree"
)

// reference matches a value that names another resource, or an attribute of the theme.
var reference = regexp.MustCompile(`^\s*[@?]`)

// A content is the text of a <string> or an <item>, as aapt reads it, with the tags of its elements in it.
type content struct {
	text string
	// tags holds the tags and entities in text that are XML, and not escaped text, in order.
	tags []string
	// before and after enclose all of the text in the file: a CDATA section, double quotes, both or nothing.
	before, after string
	// checked says that aapt refuses the string if it has several percent signs that are no numbered directives.
	checked bool
}

const cdataStart, cdataEnd = "<![CDATA[", "]]>"

// A contentReader decodes the text of an element. Outside double quotes, a run of white space counts as one space.
type contentReader struct {
	src             *parse.Source
	entities        entities
	units           []uint16 // the text in UTF-16, since an escape may be half of a character
	tags            []string
	quoted, pending bool // pending says that a space comes before the next character
}

func readString(src *parse.Source, declared entities, element *xmltree.Node) (content, error) {
	r := contentReader{src: src, entities: declared}
	if err := r.readChildren(element); err != nil {
		return content{}, err
	}
	c := content{text: string(utf16.Decode(r.units)), tags: r.tags}
	c.checked = kindOf(element) == "string" && element.Get("formatted") != "false"
	raw := strings.TrimSpace(src.Text[element.InnerStart:element.InnerEnd])
	if strings.HasPrefix(raw, cdataStart) && strings.HasSuffix(raw, cdataEnd) && len(c.tags) == 0 {
		c.before, c.after = cdataStart, cdataEnd
		raw = raw[len(cdataStart) : len(raw)-len(cdataEnd)]
	}
	if len(raw) > 1 && raw[0] == '"' && raw[len(raw)-1] == '"' && len(c.tags) == 0 {
		c.before, c.after = c.before+`"`, `"`+c.after
	}
	return c, nil
}

func (r *contentReader) add(units ...uint16) {
	if r.pending && len(r.units) > 0 {
		r.units = append(r.units, ' ')
	}
	r.units, r.pending = append(r.units, units...), false
}

// addMarkup adds a tag or an entity, unless it is empty.
func (r *contentReader) addMarkup(written string) {
	if tag := markup.CollapseSpace(written); tag != "" {
		r.tags = append(r.tags, tag)
		r.add(utf16.Encode([]rune(tag))...)
	}
}

func (r *contentReader) readChildren(parent *xmltree.Node) (err error) {
	for _, n := range parent.Children {
		if n.Name.Local == "" {
			err = r.readText(n)
		} else {
			r.addMarkup(r.src.Text[n.Start:n.InnerStart])
			err = r.readChildren(n)
			r.addMarkup(r.src.Text[n.InnerEnd:n.End])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *contentReader) readText(n *xmltree.Node) error {
	for text := []rune(n.Text); len(text) > 0; text = text[1:] {
		switch c := text[0]; {
		case c == '\\' && len(text) > 1 && text[1] == 'u':
			unit, err := strconv.ParseUint(string(text[2:min(len(text), 6)]), 16, 16)
			if err != nil {
				return r.src.Errorf(n.Start, `\u needs four hexadecimal digits; write a backslash as \\`)
			}
			r.add(uint16(unit))
			text = text[min(len(text)-1, 5):]
		case c == '\\' && len(text) > 1:
			text = text[1:]
			r.add(utf16.AppendRune(nil, unescaped(text[0]))...)
		case c == entityMask && r.entities.at(text) != "":
			r.addMarkup(r.entities.at(text))
			text = text[slices.Index(text, ';'):]
		case c == '"':
			r.quoted = !r.quoted
		case c == '\'' && !r.quoted && !r.src.Options.PairsOnly:
			return r.src.Errorf(n.Start, `aapt refuses an apostrophe that is not escaped; write \'`)
		case strings.ContainsRune(markup.ASCIISpace, c) && !r.quoted:
			r.pending = true
		default:
			r.add(utf16.AppendRune(nil, c)...)
		}
	}
	return nil
}

func unescaped(c rune) rune {
	switch c {
	case 'n':
		return '\n'
	case 't':
		return '\t'
	}
	return c
}

var (
	tag = regexp.MustCompile(`<(/?)([^\s/<>]+)(?:"[^"]*"|'[^']*'|[^<>"'])*?(/?)>|&[\w.-]+;`)
	// unnumbered matches a percent sign that aapt takes for a directive without a number, and %% and %n, which it
	// skips.
	unnumbered = regexp.MustCompile(`%(?:[%n]|\d+\$)?`)

	errTags    = errors.New("its translation has lost a tag, or nests its tags wrongly")
	errPercent = errors.New(`aapt would take the percent signs of its translation for arguments; add formatted="false"`)
)

// encode spells a translation of the content, which must have the same tags.
func (c content) encode(text string) (string, error) {
	isSkipped := func(sign string) bool { return sign == "%%" || sign == "%n" }
	signs := slices.DeleteFunc(unnumbered.FindAllString(text, -1), isSkipped)
	if c.checked && len(signs) > 1 && slices.Contains(signs, "%") {
		return "", errPercent
	}
	missing := map[string]int{}
	for _, t := range c.tags {
		missing[t]++
	}
	var out strings.Builder
	var open []string
	at, found := 0, 0
	for _, match := range tag.FindAllStringSubmatchIndex(text, -1) {
		written := text[match[0]:match[1]]
		if missing[written] == 0 {
			continue
		}
		switch closes, isEmpty := match[2] < match[3], match[6] < match[7]; {
		case written[0] == '&':
		case closes && (len(open) == 0 || open[len(open)-1] != text[match[4]:match[5]]):
			return "", errTags
		case closes:
			open = open[:len(open)-1]
		case !isEmpty:
			open = append(open, text[match[4]:match[5]])
		}
		out.WriteString(c.escape(text, at, match[0]) + written)
		at = match[1]
		missing[written]--
		found++
	}
	if found < len(c.tags) {
		return "", errTags
	}
	return c.before + out.String() + c.escape(text, at, len(text)) + c.after, nil
}

// escape spells text[start:end], which has no tag.
func (c content) escape(text string, start, end int) string {
	quoted := strings.HasSuffix(c.before, `"`)
	var out strings.Builder
	for i, r := range text[start:end] {
		at := start + i
		collapses := r == ' ' && !quoted && (at == 0 || at == len(text)-1 || text[at-1] == ' ')
		switch {
		case r == '\n':
			out.WriteString(`\n`)
		case r == '\t':
			out.WriteString(`\t`)
		case r == '\\' || r == '"' || r == '\'' && !quoted, at == 0 && strings.ContainsRune("@?#", r):
			out.WriteString(`\` + string(r))
		case collapses || r != ' ' && utf8.RuneLen(r) < utf8.UTFMax && markup.IsInvisible(r):
			fmt.Fprintf(&out, `\u%04X`, r)
		default:
			out.WriteRune(r)
		}
	}
	if strings.HasPrefix(c.before, cdataStart) {
		return strings.ReplaceAll(out.String(), cdataEnd, `]]\u003E`)
	}
	return xmltree.Escaper.Replace(out.String())
}
