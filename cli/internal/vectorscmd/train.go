// Package vectorscmd is the body of nmtx vectors train.
package vectorscmd

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"runtime"
	"strconv"
	"strings"

	"nmtx/internal/atomicfile"
	"nmtx/internal/kernel"
	"nmtx/internal/skipgram"
)

// TrainOptions says how to turn files of text into a file of vectors.
type TrainOptions struct {
	skipgram.Options
	Inputs                    []string
	Output                    string
	Encoding, Tokenizer, Lang string
	Lowercase                 bool
	// MinCount leaves out the words that occur less often.
	MinCount int
	// Threads is 0 for all cores.
	Threads int
	// Note is told what was written.
	Note func(message string)
}

// Train learns the vectors and writes them in word2vec's text format, the commonest word first.
func Train(ctx context.Context, o TrainOptions) error {
	if err := o.check(); err != nil {
		return err
	}
	engine, err := kernel.New(os.Getenv(kernel.PathVariable), cmp.Or(o.Threads, runtime.GOMAXPROCS(0)))
	if err != nil {
		return err
	}
	defer engine.Close()

	var words []string
	// The file is opened first, so that a wrong path is found before the work.
	err = atomicfile.Write(o.Output, func(w io.Writer) error {
		all, err := o.readText(ctx)
		if err != nil {
			return err
		}
		kept := keepCommonWords(all, o.MinCount)
		words = kept.Words
		if len(words) == 0 {
			return fmt.Errorf("%s: no word occurs %d or more times", o.inputNames(), max(o.MinCount, 1))
		}
		vectors, err := skipgram.Learn(ctx, engine, kept, o.Options)
		if err != nil {
			return err
		}
		return writeWord2Vec(w, words, vectors)
	})
	if err != nil {
		return err
	}
	o.Note(fmt.Sprintf("wrote %s: %d words by %d", o.Output, len(words), o.Dim))
	return nil
}

func (o TrainOptions) check() error {
	limits := []struct {
		flag        string
		value, most int
	}{
		{"dim", o.Dim, 4096},
		{"window", o.Window, 1000},
		{"epochs", o.Epochs, 10000},
		{"threads", max(o.Threads, 1), 1024},
	}
	for _, limit := range limits {
		if limit.value < 1 || limit.value > limit.most {
			return fmt.Errorf("--%s is %d; it must be from 1 to %d", limit.flag, limit.value, limit.most)
		}
	}
	return nil
}

// inputNames is what an error calls the whole text.
func (o TrainOptions) inputNames() string { return strings.Join(o.Inputs, ", ") }

// writeWord2Vec writes the two sizes on a line, and then each word with its row of vectors, [len(words), dim].
func writeWord2Vec(w io.Writer, words []string, vectors kernel.Matrix) error {
	if _, err := fmt.Fprintln(w, len(words), vectors.Cols); err != nil {
		return err
	}
	var line []byte
	for i, word := range words {
		line = append(line[:0], word...)
		for _, x := range kernel.Row(vectors, i) {
			line = append(line, ' ')
			line = strconv.AppendFloat(line, float64(x), 'g', -1, 32)
		}
		line = append(line, '\n')
		if _, err := w.Write(line); err != nil {
			return err
		}
	}
	return nil
}
