// Package memoryfile reads a translation memory from corpora. It is apart from package memory so that the translation
// pipeline links no file readers.
package memoryfile

import (
	"context"
	"errors"
	"fmt"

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
	Warn     func(message string)
}

// Read reads the pairs of some files and folders. It only warns if they have none in the two languages, since one memory
// may serve several models, and that of a new language starts empty.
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
	options := corpus.Options{Train: files, Encoding: o.Encoding, Text: text, Note: o.Warn}
	err = corpus.EachPair(ctx, options, func(p corpus.Pair) error {
		if p.Lacking || p.Damaged {
			return nil
		}
		if err := m.Add(memory.Pair{Source: p.Source, Target: p.Target, File: p.Table, Line: p.Line}); err != nil {
			return fmt.Errorf("%s:%d: %w", p.Table, p.Line, err)
		}
		return nil
	})
	if errors.Is(err, pairs.ErrNoPairs) {
		o.Warn("the memory is not used: " + err.Error())
		return m, nil
	}
	return m, err
}
