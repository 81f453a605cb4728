// Package aligncmd is the body of nmtx align: it links the words of two files of text.
package aligncmd

import (
	"bufio"
	"context"
	"io"

	"nmtx/cli/internal/links"
	"nmtx/internal/atomicfile"
	"nmtx/models/align"
)

// Options says how to align two files of text.
type Options struct {
	align.Options
	links.Text
	// Gold names the links to score against. Without a Path, nothing is scored.
	Gold links.Gold
	// Output is the file for the links. Empty: Stdout.
	Output string
	Stdout io.Writer
}

// Run writes a line of links for each pair. The score is nil without gold links.
func Run(ctx context.Context, o Options) (score *links.Score, err error) {
	if o.Output == "" {
		buffered := bufio.NewWriter(o.Stdout)
		score, err = o.alignTo(ctx, buffered)
		if err != nil {
			return nil, err
		}
		return score, buffered.Flush()
	}
	// The file is opened first, so that a wrong path is found before the work.
	err = atomicfile.Write(o.Output, func(w io.Writer) error {
		score, err = o.alignTo(ctx, w)
		return err
	})
	return score, err
}

func (o Options) alignTo(ctx context.Context, w io.Writer) (*links.Score, error) {
	var corpus align.Corpus
	o.MaxTokens = 1 << 30
	sizes, err := o.Text.Read(ctx, corpus.Add)
	if err != nil {
		return nil, err
	}
	var gold *links.Reference
	if o.Gold.Path != "" {
		gold, err = o.Gold.Read(ctx, sizes)
		if err != nil {
			return nil, err
		}
	}
	found, err := corpus.Align(ctx, o.Options)
	if err != nil {
		return nil, err
	}
	if err := links.Write(w, found); err != nil {
		return nil, err
	}
	if gold == nil {
		return nil, nil
	}
	return gold.Score(found), nil
}
