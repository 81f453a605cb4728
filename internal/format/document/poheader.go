package document

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// This file gives a catalogue's header the language, plural forms and charset of its translations.

var poCharset = regexp.MustCompile(`(?i)"Content-Type:[^"\n]*charset=([\w:.-]+)`)

// declaredPOEncoding returns the charset in the header of a PO file. A template has the word CHARSET there.
func declaredPOEncoding(data []byte) string {
	match := poCharset.FindSubmatch(data)
	if match == nil || slices.Contains([]string{"CHARSET", "ASCII", "US-ASCII"}, strings.ToUpper(string(match[1]))) {
		return ""
	}
	return string(match[1])
}

// A poHeaderField is a line "Name: value" of the header.
type poHeaderField struct{ name, value string }

func (f poHeaderField) line() string { return f.name + ": " + f.value + "\n" }

func (f poHeaderField) matches(line string) bool {
	name, _, _ := strings.Cut(line, ":")
	return strings.EqualFold(strings.TrimSpace(name), f.name)
}

// headerValue returns a field of the header, or "".
func (c *catalogue) headerValue(name string) string {
	if c.header == nil {
		return ""
	}
	for line := range strings.Lines(c.header.translations[0].value()) {
		if (poHeaderField{name: name}).matches(line) {
			_, value, _ := strings.Cut(line, ":")
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// headerError returns an error at the header's line.
func (c *catalogue) headerError(format string, args ...any) error {
	if c.header == nil {
		return c.src.errorf(0, format, args...)
	}
	return c.src.errorf(c.header.id.start, format, args...)
}

// gettextLocale spells a code such as pt-br as gettext does: pt_BR.
func gettextLocale(code string) string {
	subtags := strings.Split(strings.ReplaceAll(code, "-", "_"), "_")
	for i, subtag := range subtags {
		if i > 0 && len(subtag) == 2 {
			subtags[i] = strings.ToUpper(subtag)
		}
	}
	return strings.Join(subtags, "_")
}

// planHeader finds the plural forms, and the fields that the header must get.
func (c *catalogue) planHeader(entries []*poEntry) error {
	translated, plurals := false, false
	for _, e := range entries {
		translated = translated || e.isTranslated() && !e.isHeader()
		plurals = plurals || e.isPlural() && !e.isTranslated()
	}
	stated, target := c.headerValue("Language"), gettextLocale(c.src.options.TargetLang)
	// Some headers name their language in English, or hold a template's LANGUAGE.
	isCode := stated != "" && len(languageOfLocale(stated)) <= 3
	if isCode {
		c.language = stated
	}
	if c.src.options.PairsOnly {
		return c.planPlurals(cmp.Or(c.language, target), false, false)
	}
	other := isCode && target != "" && languageOfLocale(stated) != languageOfLocale(target)
	switch {
	case other && translated:
		return c.headerError("the catalogue has translations into %s, and the target language is %s; "+
			"translate its template instead, or a catalogue for %[2]s", stated, target)
	case target == "" || isCode && !other && target == languageOfLocale(target):
		target = stated
	case target != stated:
		c.newFields = append(c.newFields, poHeaderField{"Language", target})
	}
	if !strings.HasSuffix(strings.ToUpper(c.headerValue("Content-Type")), "CHARSET=UTF-8") {
		c.newFields = append(c.newFields, poHeaderField{"Content-Type", "text/plain; charset=UTF-8"})
	}
	return c.planPlurals(target, other, plurals)
}

// planPlurals takes the header's plural forms, unless it has none or they are those of another language.
func (c *catalogue) planPlurals(locale string, otherLanguage, needed bool) error {
	stated := c.headerValue("Plural-Forms")
	var err error
	if stated != "" && !strings.Contains(stated, "INTEGER") && !otherLanguage {
		c.forms, err = parsePluralForms(stated)
		if err != nil && needed {
			return c.headerError("cannot use the Plural-Forms of the header: %w; correct or remove it", err)
		}
		return nil
	}
	known := pluralHeaderOf(locale)
	switch {
	case known != "":
		c.newFields = append(c.newFields, poHeaderField{"Plural-Forms", known})
		c.forms, err = parsePluralForms(known)
	case needed:
		err = c.headerError("the plural forms of the language %q are unknown; give the header its Language, "+
			`and a line such as "Plural-Forms: nplurals=2; plural=(n != 1);\n"`, locale)
	case stated != "":
		c.newFields = append(c.newFields, poHeaderField{name: "Plural-Forms"})
	}
	return err
}

// headerEdits writes the new fields, and drops those that have no value. Only their strings change.
func (c *catalogue) headerEdits() []edit {
	lineEnd := c.src.lineEnd()
	if c.header == nil {
		value := "MIME-Version: 1.0\nContent-Transfer-Encoding: 8bit\n"
		for _, field := range c.newFields {
			value += field.line()
		}
		lines := append([]string{`msgid ""`}, poFieldLines("msgstr", value, false)...)
		return []edit{{0, 0, strings.Join(lines, lineEnd) + lineEnd + lineEnd}}
	}
	var edits []edit
	missing := slices.Clone(c.newFields)
	groups := wholeLines(c.header.translations[0].literals)
	for i, group := range groups {
		var lines []string
		for line := range strings.Lines(group.value) {
			if at := slices.IndexFunc(c.newFields, func(f poHeaderField) bool { return f.matches(line) }); at >= 0 {
				field := c.newFields[at]
				missing = slices.DeleteFunc(missing, func(f poHeaderField) bool { return f == field })
				if field.value == "" {
					continue
				}
				line = field.line()
			}
			lines = append(lines, line)
		}
		last := i == len(groups)-1
		if last && len(missing) > 0 && len(lines) > 0 && !strings.HasSuffix(lines[len(lines)-1], "\n") {
			lines[len(lines)-1] += "\n"
		}
		if strings.Join(lines, "") != group.value {
			edits = append(edits, edit{group.start, group.end, quoteLines(lines, lineEnd)})
		}
	}
	end := c.header.translations[0].end()
	for _, field := range missing {
		edits = append(edits, edit{end, end, lineEnd + poQuote(field.line())})
	}
	return edits
}

// wholeLines joins each string that ends inside a line of the header to the next.
func wholeLines(literals []poLiteral) []poLiteral {
	var groups []poLiteral
	first := 0
	for i, literal := range literals {
		if i == first && literal.value == "" || strings.HasSuffix(literal.value, "\n") || i == len(literals)-1 {
			value := poField{literals: literals[first : i+1]}.value()
			groups = append(groups, poLiteral{extent{literals[first].start, literal.end}, value})
			first = i + 1
		}
	}
	return groups
}

func quoteLines(lines []string, lineEnd string) string {
	if len(lines) == 0 {
		return `""`
	}
	quoted := make([]string, len(lines))
	for i, line := range lines {
		quoted[i] = poQuote(line)
	}
	return strings.Join(quoted, lineEnd)
}
