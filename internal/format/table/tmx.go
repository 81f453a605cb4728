package table

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/transform"

	"nmtx/internal/lines"
)

// Memory reads the translation units of a TMX file as rows, with a cell for each of some languages.
type Memory struct {
	name    string
	columns []Column
	// firstRules is as in Options: inline codes leave no trace, and character references are not mended.
	firstRules bool
	decoder    *xml.Decoder
	// room bounds the bytes of one unit.
	room *io.LimitedReader
	// whole counts the units that have every language.
	whole int
	// seen lists the first few languages, for the error if none fits.
	seen []string
}

type unit struct {
	Variants []struct {
		Lang    string  `xml:"lang,attr"` // xml:lang, or lang before TMX 1.3
		Segment segment `xml:"seg"`
	} `xml:"tuv"`
}

// NewMemory returns a reader of the units in source. Of the options it uses FirstRules and the Columns,
// in which the Name, or else the Lang, is a language's code.
func NewMemory(source *lines.Reader, o Options) (*Memory, error) {
	decoded, err := source.Unicode()
	if errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%s is empty", source.Name())
	} else if err != nil {
		return nil, err
	}
	if !o.FirstRules {
		decoded = transform.NewReader(decoded, new(referenceMender))
	}
	m := &Memory{name: source.Name(), columns: o.Columns, firstRules: o.FirstRules, room: &io.LimitedReader{R: decoded}}
	m.decoder = xml.NewDecoder(m.room)
	m.decoder.CharsetReader = func(label string, in io.Reader) (io.Reader, error) {
		if source.Marked() || strings.HasPrefix(strings.ToLower(label), "utf-16") { // it is UTF-8 by now
			return in, nil
		}
		declared, err := htmlindex.Get(label)
		if err != nil {
			return nil, err
		}
		return declared.NewDecoder().Reader(in), nil
	}
	return m, nil
}

// Read returns the next unit, or io.EOF.
func (m *Memory) Read() (Row, error) {
	m.room.N = lines.MaxLineBytes
	u, err := m.next()
	line, _ := m.decoder.InputPos()
	fault, _ := errors.AsType[*xml.SyntaxError](err)
	switch {
	case err == nil:
		return m.row(u, line), nil
	case m.room.N == 0:
		return Row{}, fmt.Errorf("%s:%d: a translation unit is longer than %d MiB", m.name, line, lines.MaxLineBytes>>20)
	case fault != nil && strings.Contains(fault.Msg, "UTF-8"):
		return Row{}, fmt.Errorf("%s:%d: not sound XML: %s; name its --encoding", m.name, fault.Line, fault.Msg)
	case fault != nil:
		return Row{}, fmt.Errorf("%s:%d: not sound XML: %s; export the memory again", m.name, fault.Line, fault.Msg)
	case !errors.Is(err, io.EOF):
		return Row{}, fmt.Errorf("%s:%d: %w", m.name, line, err)
	case m.whole == 0:
		return Row{}, fmt.Errorf("%s: no translation unit has both languages; "+
			"it has %q, so check --src-lang and --tgt-lang", m.name, m.seen)
	}
	return Row{}, io.EOF
}

func (m *Memory) next() (u unit, err error) {
	for {
		token, err := m.decoder.Token()
		if err != nil {
			return u, err
		}
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == "tu" {
			err = m.decoder.DecodeElement(&u, &start)
			return u, err
		}
	}
}

// row gives each column the variant with its very code, or else another of its language that is still free.
func (m *Memory) row(u unit, line int) Row {
	const mostSeen = 30
	row := Row{Line: line, Cells: make([]string, len(m.columns))}
	found := make([]bool, len(m.columns))
	for _, v := range u.Variants {
		if len(m.seen) < mostSeen && !slices.Contains(m.seen, v.Lang) {
			m.seen = append(m.seen, v.Lang)
		}
	}
	for _, form := range []func(string) string{strings.ToLower, primary} {
		for i, c := range m.columns {
			for j, v := range u.Variants {
				if !found[i] && v.Lang != "" && form(v.Lang) == form(cmp.Or(c.Name, c.Lang)) {
					row.Cells[i] = m.textOf(v.Segment)
					found[i] = true
					u.Variants[j].Lang = "" // no other column may take it
				}
			}
		}
	}
	row.Missing = slices.Contains(found, false)
	isDamaged := func(cell string) bool { return strings.ContainsRune(cell, damageMark) }
	row.Damaged = !m.firstRules && slices.ContainsFunc(row.Cells, isDamaged)
	if !row.Missing {
		m.whole++
	}
	return row
}

func (m *Memory) textOf(s segment) string {
	if m.firstRules {
		return s.withoutCodes
	}
	return s.text
}
