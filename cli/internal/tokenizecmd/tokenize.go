// Package tokenizecmd is the body of nmtx tokenize and nmtx detokenize.
package tokenizecmd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"nmtx/internal/lines"
	"nmtx/internal/modelfile"
	"nmtx/internal/token"
	"nmtx/internal/token/codec"
	"nmtx/models"
)

// inputName is what messages call Stdin.
const inputName = "standard input"

// Options serves both commands, since one undoes the other.
type Options struct {
	Lang      string
	Lowercase bool
	// Model, unless it is empty, is an exported file whose settings replace Lang and Lowercase.
	Model string
	// Joins says that a token which touches the one before it starts with token.Joiner.
	Joins bool
	// Encoding is the IANA name of Stdin's encoding. Empty means UTF-8.
	Encoding string

	Stdin  io.Reader
	Stdout io.Writer
	// Note receives each warning.
	Note func(message string)
}

// Tokenize writes the words of each line, with spaces between them. With a model, a tab separates
// the sentences that infer would translate one by one.
func Tokenize(ctx context.Context, o Options) error {
	coder, err := o.codec()
	if err != nil {
		return err
	}
	var spacing token.Spacing
	err = o.mapLines(ctx, func(line string) string {
		var marked []string // the words that are still to be written, with their joins
		if o.Joins {
			source := coder.Source(line)
			marked = token.MarkJoins(line, source.Words, source.Spans)
		}
		var sentences []string
		for _, words := range coder.SentenceWords(line, o.Model != "") {
			spacing.Add(words)
			if o.Joins {
				words, marked = marked[:len(words)], marked[len(words):]
			}
			sentences = append(sentences, strings.Join(words, " "))
		}
		return strings.Join(sentences, "\t")
	})
	if fault := spacing.Check(inputName); fault != nil {
		o.Note("warning: " + fault.Error())
	}
	return err
}

// Detokenize joins the words of each line as the target language is written.
func Detokenize(ctx context.Context, o Options) error {
	coder, err := o.codec()
	if err != nil {
		return err
	}
	join := coder.Line
	if o.Joins {
		join = token.JoinMarked
	}
	return o.mapLines(ctx, func(line string) string { return join(strings.Fields(line)) })
}

func (o Options) codec() (*codec.Codec, error) {
	settings := models.Text{Tokenizer: "moses", SourceLang: o.Lang, TargetLang: o.Lang, Lowercase: o.Lowercase}
	if o.Model != "" {
		file, err := modelfile.Read(o.Model)
		if err != nil {
			return nil, err
		}
		settings = file.Text
	}
	return codec.New(settings)
}

// mapLines writes a line to Stdout for each line of Stdin, as soon as it has read it.
func (o Options) mapLines(ctx context.Context, change func(line string) string) error {
	reader, err := lines.NewReader(o.Stdin, inputName, o.Encoding)
	if err != nil {
		return err
	}
	for {
		line, err := reader.Read()
		if err == nil {
			_, err = fmt.Fprintln(o.Stdout, change(line))
		}
		switch {
		case ctx.Err() != nil: // checked first, since Ctrl-C may also have ended the program that feeds this one
			return ctx.Err()
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
	}
}
