package gettext

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"nmtx/internal/format/parse"
	"nmtx/internal/format/plurals"
	"nmtx/internal/language"
)

var charsetPattern = regexp.MustCompile(`(?i)"Content-Type:[^"\n]*charset=([\w:.-]+)`)

// DeclaredEncoding returns the charset in the header of a PO file. A template has the word CHARSET there.
func DeclaredEncoding(data []byte) string {
	match := charsetPattern.FindSubmatch(data)
	if match == nil || slices.Contains([]string{"CHARSET", "ASCII", "US-ASCII"}, strings.ToUpper(string(match[1]))) {
		return ""
	}
	return string(match[1])
}

// A headerField is a line "Name: value" of the header.
type headerField struct{ name, value string }

func (f headerField) line() string {
	if f.value == "" {
		return ""
	}
	return f.name + ": " + f.value + "\n"
}

// headerValue returns a field of the header, or "".
func (c *catalogue) headerValue(name string) string {
	if c.header == nil {
		return ""
	}
	for line := range strings.Lines(c.header.translations[0].value) {
		if key, value, _ := strings.Cut(line, ":"); strings.EqualFold(strings.TrimSpace(key), name) {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// headerOffset returns where errors about the header point.
func (c *catalogue) headerOffset() int {
	if c.header == nil {
		return 0
	}
	return c.header.id.Start
}

// planHeader finds the plural forms, and the fields that the header must get.
func (c *catalogue) planHeader(entries []*entry) error {
	translated, hasPlurals := false, false
	for _, e := range entries {
		translated = translated || e.isTranslated() && !e.isHeader()
		hasPlurals = hasPlurals || e.isPlural() && !e.isTranslated()
	}
	stated := c.headerValue("Language")
	target := c.src.Options.TargetLocale()
	// Some headers name their language in English, or hold a template's LANGUAGE.
	isCode := stated != "" && len(language.Primary(stated)) <= 3
	if isCode {
		c.TargetLang = stated
	}
	source := c.headerValue("X-Source-Language")
	c.SourceLang = cmp.Or(source, "en") // by convention, and so never a reason to refuse the file
	if c.src.Options.PairsOnly {
		return c.planPlurals(cmp.Or(c.TargetLang, target), false, false)
	}
	if err := c.src.CheckLanguages(c.headerOffset(), source, c.TargetLang); err != nil {
		return err
	}
	other := isCode && target != "" && language.Primary(stated) != language.Primary(target)
	switch {
	case other && translated:
		return c.src.Errorf(c.headerOffset(), "the catalogue has translations into %s, and the target language is %s; "+
			"translate its template instead, or a catalogue for %[2]s", stated, target)
	case target == "" || isCode && !other:
		target = stated
	case target != stated:
		c.newFields = append(c.newFields, headerField{"Language", target})
	}
	if !strings.HasSuffix(strings.ToUpper(c.headerValue("Content-Type")), "CHARSET=UTF-8") {
		c.newFields = append(c.newFields, headerField{"Content-Type", "text/plain; charset=UTF-8"})
	}
	return c.planPlurals(target, other, hasPlurals)
}

// planPlurals takes the header's plural forms, unless it has none or they are those of another language. needed says
// that some plural entry has to be translated, which makes unknown forms an error.
func (c *catalogue) planPlurals(locale string, otherLanguage, needed bool) error {
	stated := c.headerValue("Plural-Forms")
	var err error
	if stated != "" && !strings.Contains(stated, "INTEGER") && !otherLanguage {
		c.forms, err = plurals.Parse(stated)
		if err != nil && needed {
			return c.src.Errorf(c.headerOffset(), "cannot use this Plural-Forms: %w; correct or remove it", err)
		}
		return nil
	}
	known := plurals.HeaderOf(locale)
	switch {
	case known != "":
		c.newFields = append(c.newFields, headerField{"Plural-Forms", known})
		c.forms, err = plurals.Parse(known)
	case needed:
		err = c.src.Errorf(c.headerOffset(), "the plural forms of the language %q are unknown; "+
			`give the header its Language, and a line such as "Plural-Forms: nplurals=2; plural=(n != 1);\n"`, locale)
	case stated != "":
		c.newFields = append(c.newFields, headerField{name: "Plural-Forms"})
	}
	return err
}

// headerEdit writes the new fields, and drops those that have no value. The other fields keep their bytes.
func (c *catalogue) headerEdit() parse.Edit {
	lineEnd := c.src.LineEnd()
	if c.header == nil {
		value := "MIME-Version: 1.0\nContent-Transfer-Encoding: 8bit\n"
		for _, f := range c.newFields {
			value += f.line()
		}
		lines := append([]string{`msgid ""`}, fieldLines("msgstr", value, false)...)
		return parse.Replace(0, 0, strings.Join(lines, lineEnd)+lineEnd+lineEnd)
	}
	header := c.header.translations[0]
	text := c.src.Text[header.Start:header.End]
	endsLine := header.value == "" || strings.HasSuffix(header.value, "\n")
	for _, f := range c.newFields {
		// A field runs up to the next \n, and may be wrapped over several quoted strings.
		pattern := regexp.MustCompile(`(?is)(?:^msgstr|\\n)["\s]*(` + f.name + ` *:(?:[^\\]|\\[^n])*(?:\\n)?).*"$`)
		if match := pattern.FindStringSubmatchIndex(text); match != nil {
			text = text[:match[2]] + escaper.Replace(f.line()) + text[match[3]:]
		} else if f.value != "" {
			if !endsLine && !strings.HasSuffix(text, `\n"`) {
				text = strings.TrimSuffix(text, `"`) + `\n"`
			}
			text += lineEnd + quote(f.line())
		}
	}
	return parse.Replace(header.Start, header.End, text)
}
