// Package memoryfile reads a translation memory from corpora. It is apart from package memory so that the translation
// pipeline links no file readers.
package memoryfile

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"nmtx/internal/corpus"
	"nmtx/internal/format/pairs"
	"nmtx/internal/guard/memory"
	"nmtx/models"
)

// Options says how to read a memory.
type Options struct {
	SourceLang, TargetLang string
	// Encoding is an IANA name. Empty: the one that each file declares, or UTF-8.
	Encoding string
	// Named passes over the files that do not name both languages, such as a table without a header.
	Named bool
	Warn  func(message string)
}

// Read reads the pairs of some files and folders. It only warns if they have none in the two languages, since one
// memory may serve several models, and that of a new language starts empty.
func Read(ctx context.Context, paths []string, o Options) (*memory.Memory, error) {
	files, err := corpus.Tables(paths...)
	if err != nil {
		return nil, err
	}
	if o.Warn == nil {
		o.Warn = func(string) {}
	}
	m := memory.New(o.TargetLang)
	text := models.Text{SourceLang: o.SourceLang, TargetLang: o.TargetLang}
	note := func(message string) { o.Warn(strings.TrimPrefix(message, "warning: ")) } // Warn's caller adds its own
	options := corpus.Options{Train: files, Encoding: o.Encoding, Text: text, Whole: true, Named: o.Named, Note: note}
	err = corpus.EachPair(ctx, options, func(p corpus.Pair) error {
		if p.Lacking || p.Damaged {
			return nil
		}
		pair := memory.Pair{
			Source: p.Source, Target: p.Target, Context: p.Context, Category: p.Category, File: p.Table, Line: p.Line,
		}
		if err := m.Add(pair); err != nil {
			return fmt.Errorf("%s:%d: %w", p.Table, p.Line, err)
		}
		return nil
	})
	if errors.Is(err, pairs.ErrNoPairs) {
		o.Warn(fmt.Sprintf("the memory has nothing from %s into %s: %v", o.SourceLang, o.TargetLang, err))
		return m, nil
	}
	return m, err
}
