// Package tensecmd is the body of the commands under nmtx tense, with a function for each.
package tensecmd

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"

	"nmtx/internal/lines"
	"nmtx/internal/panics"
	"nmtx/internal/tense/verbs"
)

// Stream is the input and the output of Tag and Predict.
type Stream struct {
	// Input is the file to read. Empty or "-": Stdin.
	Input, Encoding string
	Stdin           io.Reader
	Stdout          io.Writer
}

// A sentenceReader reads one sentence, and returns a function that tags it. At the input's end it returns io.EOF.
type sentenceReader func(input *lines.Reader) (tag func() verbs.Sentence, err error)

type tagged struct {
	sentence verbs.Sentence
	err      error
}

// writeEach tags the input's sentences on all cores. It calls describe with each in order, and writes the result as
// a line of JSON.
func (s Stream) writeEach(ctx context.Context, next sentenceReader, describe func(verbs.Sentence) any) (err error) {
	var input *lines.Reader
	if s.Input == "" || s.Input == "-" {
		input, err = lines.NewReader(s.Stdin, "standard input", s.Encoding)
	} else {
		input, err = lines.Open(s.Input, s.Encoding)
	}
	if err != nil {
		return err
	}
	defer func() { _ = input.Close() }()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	encoder, pending := newJSONLines(s.Stdout), make(chan chan tagged, 2*runtime.GOMAXPROCS(0))
	go tagEach(ctx, input, next, pending)
	for result := range pending {
		t := <-result
		if errors.Is(t.err, io.EOF) {
			return nil
		}
		if t.err != nil {
			return t.err
		}
		if err := encoder.Encode(describe(t.sentence)); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// tagEach starts to tag each sentence that it reads, and sends the channel of its result to pending.
func tagEach(ctx context.Context, input *lines.Reader, next sentenceReader, pending chan<- chan tagged) {
	defer close(pending)
	for ctx.Err() == nil {
		result := make(chan tagged, 1)
		select {
		case pending <- result:
		case <-ctx.Done():
			return
		}
		var tag func() verbs.Sentence
		if err := panics.Catch(func() (err error) { tag, err = next(input); return err }); err != nil {
			result <- tagged{err: err}
			return
		}
		go func() {
			var t tagged
			t.err = panics.Catch(func() error { t.sentence = tag(); return nil })
			result <- t
		}()
	}
}

// newJSONLines returns an encoder that leaves <, > and & as they are.
func newJSONLines(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}

// loadFile decodes the first limit bytes of a file.
func loadFile[T any](path string, limit int64, decode func([]byte) (*T, error)) (*T, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, limit))
	if err != nil {
		return nil, err
	}
	decoded, err := decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return decoded, nil
}
