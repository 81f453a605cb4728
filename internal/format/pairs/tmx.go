package pairs

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/transform"

	"nmtx/internal/field"
	"nmtx/internal/format/table"
	"nmtx/internal/lines"
)

// A memoryReader reads the translation units of a TMX file as rows, with a cell for each language.
type memoryReader struct {
	name    string
	columns []table.Column
	fits    map[[2]string]int
	decoder *xml.Decoder
	// room limits how many bytes the decoder may read for one translation unit.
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

// newMemoryReader returns a reader of the units in source.
func newMemoryReader(source *lines.Reader, o table.Options) (*memoryReader, error) {
	decoded, err := source.DecodedStream()
	if errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%s is empty", source.Name())
	} else if err != nil {
		return nil, err
	}
	m := &memoryReader{name: source.Name(), columns: o.Columns, fits: map[[2]string]int{}}
	m.room = &io.LimitedReader{R: transform.NewReader(decoded, new(referenceRepairer))}
	m.decoder = xml.NewDecoder(m.room)
	m.decoder.CharsetReader = func(label string, in io.Reader) (io.Reader, error) {
		if !source.IsPlainUTF8() || strings.HasPrefix(strings.ToLower(label), "utf-16") { // it is UTF-8 by now
			return in, nil
		}
		declared, err := lines.WebEncoding(label)
		if err != nil {
			return nil, err
		}
		return declared.NewDecoder().Reader(in), nil
	}
	return m, nil
}

// Read returns the next unit, or io.EOF.
func (m *memoryReader) Read() (row table.Row, err error) {
	m.room.N = lines.MaxLineBytes
	u, err := m.next()
	line, _ := m.decoder.InputPos()
	fault, _ := errors.AsType[*xml.SyntaxError](err)
	switch {
	case err == nil:
		return m.row(u, line), nil
	case m.room.N == 0:
		return row, fmt.Errorf("%s:%d: a unit is longer than %d MiB", m.name, line, lines.MaxLineBytes>>20)
	case fault != nil && strings.Contains(fault.Msg, "UTF-8"):
		return row, field.Errorf("%s:%d: not well-formed XML: %s; name its %s",
			m.name, fault.Line, fault.Msg, field.Name("Encoding"))
	case fault != nil:
		return row, fmt.Errorf("%s:%d: not well-formed XML: %s; export it again", m.name, fault.Line, fault.Msg)
	case !errors.Is(err, io.EOF):
		return row, fmt.Errorf("%s:%d: %w", m.name, line, err)
	case m.whole == 0:
		return row, noPairs{field.Errorf("%s: no translation unit has both languages; it has %q, so check %s and %s",
			m.name, m.seen, field.Name("SourceLang"), field.Name("TargetLang"))}
	}
	return row, io.EOF
}

func (m *memoryReader) next() (u unit, err error) {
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

// row gives each column the variant whose language fits it best. The best fits are given first, and no variant twice.
func (m *memoryReader) row(u unit, line int) table.Row {
	const maxSeen = 30
	row := table.Row{Line: line, Cells: make([]string, len(m.columns))}
	for _, v := range u.Variants {
		if len(m.seen) < maxSeen && !slices.Contains(m.seen, v.Lang) {
			m.seen = append(m.seen, v.Lang)
		}
	}
	found := make([]bool, len(m.columns))
	for range m.columns {
		column, variant, best := 0, 0, 0
		for i, c := range m.columns {
			for j, v := range u.Variants {
				if score := m.cachedFit(cmp.Or(c.Name, c.Lang), v.Lang); score > best && !found[i] {
					column, variant, best = i, j, score
				}
			}
		}
		if best > 0 {
			row.Cells[column], found[column] = string(u.Variants[variant].Segment), true
			u.Variants[variant].Lang = ""
		}
	}
	row.Missing = slices.Contains(found, false)
	row.Damaged = strings.ContainsRune(strings.Join(row.Cells, ""), damageMark)
	if !row.Missing {
		m.whole++
	}
	return row
}

// cachedFit is fit with a cache, since a memory has millions of variants in a few languages.
func (m *memoryReader) cachedFit(wanted, offered string) int {
	key := [2]string{wanted, offered}
	if _, known := m.fits[key]; !known {
		m.fits[key] = fit(wanted, offered)
	}
	return m.fits[key]
}
