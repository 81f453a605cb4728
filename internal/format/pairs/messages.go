package pairs

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"nmtx/internal/format/document"
	"nmtx/internal/format/markup"
	"nmtx/internal/format/message"
	"nmtx/internal/format/parse"
	"nmtx/internal/format/table"
	"nmtx/internal/format/update"
	"nmtx/internal/guard/memory"
	"nmtx/internal/ledger"
	"nmtx/internal/lines"
)

// Messages returns the reviewed translations in target, each with the text that has its key in the first of the sources
// that has the key. A bilingual document needs no sources. The texts are whole, with their accelerators and line
// breaks, and each plural form is a pair.
func Messages(target *document.Document, sources ...*document.Document) (pairs []memory.Pair) {
	for _, e := range translatedEntries(target, sources) {
		for _, t := range e.targets {
			if source, found := sourceOf(t, e.sources); found && strings.TrimSpace(t.String) != "" {
				pairs = append(pairs, memory.Pair{
					Source: source, Target: t.String, Context: e.context, Category: t.Category,
					File: target.Name, Line: e.line,
				})
			}
		}
	}
	return pairs
}

// A translatedEntry is the texts that one key has in two languages.
type translatedEntry struct {
	sources, targets []parse.Text
	context          string
	line             int
}

func translatedEntries(target *document.Document, sources []*document.Document) (entries []translatedEntry) {
	byKey := map[string][]parse.Text{}
	for _, source := range slices.Backward(sources) {
		own := map[string][]parse.Text{}
		for keys, e := range source.Entries.Messages() {
			own[JoinKeys(keys)] = append(own[JoinKeys(keys)], e.Texts...)
		}
		maps.Copy(byKey, own)
	}
	for keys, e := range target.Entries.Messages() {
		entry := translatedEntry{e.Texts, e.Targets, e.ContextAt(keys), target.Line(e.Start)}
		if len(sources) > 0 {
			entry.sources, entry.targets = byKey[JoinKeys(keys)], e.Texts
		}
		if !e.Unreviewed {
			entries = append(entries, entry)
		}
	}
	return entries
}

// JoinKeys returns one string for a path of keys.
func JoinKeys(keys []string) string { return strings.Join(keys, "\x00") }

// sourceOf returns the text of a source's entry that a translation is of: the one with its name and its plural
// category, or else the general plural.
func sourceOf(translation parse.Text, texts []parse.Text) (source string, found bool) {
	for _, category := range []string{translation.Category, "other", ""} {
		for _, t := range texts {
			if t.Name == translation.Name && t.Category == category {
				return t.String, true
			}
		}
	}
	return "", false
}

// ReadDocument parses a file for its entries and its pairs. An empty format is taken from the file's name.
func ReadDocument(ctx context.Context, path, format string, o document.Options) (*document.Document, error) {
	file, err := lines.Open(path, o.Encoding)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	o.PairsOnly = true
	return document.ReadContext(ctx, file, format, o)
}

// NewCoupleReader returns a reader of the pairs that the files of a couple have under the same keys.
// It leaves out what nmtx itself has translated.
func NewCoupleReader(ctx context.Context, c Couple, o table.Options) (Reader, error) {
	var documents []*document.Document
	var ledgers ledger.Reader
	for _, path := range append([]string{c.Target}, c.Sources...) {
		d, err := ReadDocument(ctx, path, "", document.Options{Encoding: o.Encoding})
		if err != nil {
			return nil, err
		}
		documents = append(documents, update.PeoplesWork(d, ledgers.Lines(path)))
	}
	reader := new(documentReader)
	if o.Whole {
		reader.rows = rowsOf(Messages(documents[0], documents[1:]...))
	} else {
		reader.rows = sentenceRows(translatedEntries(documents[0], documents[1:]), o.Columns[0].Lang, o.Columns[1].Lang)
	}
	if len(reader.rows) == 0 {
		return nil, noPairs{fmt.Errorf("%s has no translation under any key of %s", c.Target, c.Sources[0])}
	}
	return reader, nil
}

func rowsOf(messages []memory.Pair) (rows []table.Row) {
	for _, m := range messages {
		cells := []string{m.Source, m.Target}
		rows = append(rows, table.Row{Line: m.Line, Cells: cells, Context: m.Context, Category: m.Category})
	}
	return rows
}

// sentenceRows returns pairs for training: on one line, without accelerators, and with a number in each plural form.
// It leaves out the identifiers and sentences that a translation has only copied from its source.
func sentenceRows(entries []translatedEntry, sourceLang, targetLang string) (rows []table.Row) {
	const maxCopiedWords = 3 // a name or a short label may well be the same in two languages
	var sources []string
	for _, e := range entries {
		for _, t := range e.sources {
			sources = append(sources, t.String)
		}
	}
	accelerators := message.FindAccelerators(sources)
	for _, e := range entries {
		for _, pair := range message.Pairs(e.sources, e.targets, sourceLang, targetLang) {
			label, accelerator := accelerators.Strip(pair.Source)
			source, target := OneLine(label), OneLine(accelerator.Remove(pair.Target))
			isCopy := source == target && (message.IsIdentifier(source) || len(strings.Fields(source)) > maxCopiedWords)
			if !isCopy && strings.ContainsFunc(source, unicode.IsLetter) {
				rows = append(rows, table.Row{Line: e.line, Cells: []string{source, target}, Context: e.context})
			}
		}
	}
	return rows
}

// OneLine returns a message as a line of a corpus.
func OneLine(text string) string { return markup.CollapseSpace(markup.Printable(text)) }

// wholeRows returns the messages of a bilingual document as rows. It returns nil unless the document has entries, and
// all its pairs translate from one language into the other. Only its pairs can then serve.
func wholeRows(d *document.Document, from, to string) []table.Row {
	source, target := cmp.Or(d.Pairs[0].SourceLang, d.SourceLang), cmp.Or(d.Pairs[0].TargetLang, d.TargetLang)
	differs := func(p parse.Pair) bool { return p.TargetLang != d.Pairs[0].TargetLang }
	if slices.ContainsFunc(d.Pairs, differs) || !mayBe(source, from) || !mayBe(target, to) {
		return nil
	}
	return rowsOf(Messages(d))
}
