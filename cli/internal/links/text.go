package links

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"nmtx/internal/lines"
	"nmtx/internal/token"
	"nmtx/models/align"
)

// Text names two files of sentences that translate each other line by line. Index 0 is the source.
type Text struct {
	Paths, Langs        [2]string
	Tokenizer, Encoding string
	// MaxTokens is the most tokens in each file, which the caller holds in memory.
	MaxTokens int
}

// Read passes the tokens of each pair of lines to add, and returns the size of each pair.
func (t Text) Read(ctx context.Context, add func(source, target []string)) (sizes []Size, err error) {
	var tokenizers [2]*token.Tokenizer
	for i, lang := range t.Langs {
		if tokenizers[i], err = token.NewTokenizer(t.Tokenizer, lang); err != nil {
			return nil, err
		}
	}
	files, err := lines.OpenParallel(t.Encoding, t.Paths[:]...)
	if err != nil {
		return nil, err
	}
	defer func() { _ = files.Close() }()
	files.IsBlank = func(file int, line string) bool { return len(tokenizers[file].Tokenize(line)) == 0 }

	var spacing [2]token.Spacing
	var counts [2]int
	for {
		pair, err := files.Read(ctx)
		if errors.Is(err, io.EOF) {
			return sizes, cmp.Or(spacing[0].Check(files.File(0).Name()), spacing[1].Check(files.File(1).Name()))
		}
		if err != nil {
			return nil, err
		}
		if !files.Complete() {
			continue // a blank line after the end of the other file
		}
		var tokens [2][]string
		for i, line := range pair {
			tokens[i] = tokenizers[i].Tokenize(line)
			spacing[i].Add(tokens[i])
			if counts[i] += len(tokens[i]); counts[i] > t.MaxTokens {
				return nil, fmt.Errorf("%s:%d: the text passes %d tokens; use a part of it at a time",
					files.File(i).Name(), files.File(i).Line(), t.MaxTokens)
			}
		}
		add(tokens[0], tokens[1])
		sizes = append(sizes, Size{len(tokens[0]), len(tokens[1])})
	}
}

// Align writes a line of links for each pair, and scores them. If gold has no Path, the score is nil.
func (t Text) Align(ctx context.Context, w io.Writer, o align.Options, gold Gold) (*Score, error) {
	var corpus align.Corpus
	sizes, err := t.Read(ctx, corpus.Add)
	var reference *Reference
	if err == nil && gold.Path != "" {
		reference, err = gold.Read(ctx, sizes)
	}
	if err != nil {
		return nil, err
	}
	found, err := corpus.Align(ctx, o)
	if err != nil {
		return nil, err
	}
	if err := Write(w, found); err != nil || reference == nil {
		return nil, err
	}
	return reference.Score(found), nil
}
