package vectorscmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"nmtx/internal/kernel"
	"nmtx/internal/skipgram"
	"nmtx/internal/store/atomicfile"
	"nmtx/internal/text"
)

// Job says how to turn text files into a file of vectors. Errors name a field by its flag.
type Job struct {
	skipgram.Options
	Inputs                    []string
	Output                    string
	Encoding, Tokenizer, Lang string
	Lowercase                 bool
	// MinCount leaves out the words that occur less often.
	MinCount int
	// Threads is 0 for all cores.
	Threads int
}

// maxTokens bounds the text, which is held in memory at 4 bytes a token.
const maxTokens = 1 << 31

// Run writes the vectors as word2vec text, the commonest word first. It returns how many there are.
func (j Job) Run(ctx context.Context) (words int, err error) {
	for _, limit := range []struct {
		flag        string
		value, most int
	}{{"dim", j.Dim, 4096}, {"window", j.Window, 1000}, {"epochs", j.Epochs, 10000}, {"threads", max(j.Threads, 1), 1024}} {
		if limit.value < 1 || limit.value > limit.most {
			return 0, fmt.Errorf("--%s is %d; it must be from 1 to %d", limit.flag, limit.value, limit.most)
		}
	}
	if err := atomicfile.Spare("--output", j.Output, j.Inputs...); err != nil {
		return 0, err
	}
	engine, err := kernel.New(os.Getenv(kernel.PathVariable), cmp.Or(j.Threads, runtime.GOMAXPROCS(0)))
	if err != nil {
		return 0, err
	}
	defer engine.Close()
	// The file is opened first, so that a wrong path is found before the work.
	err = atomicfile.Write(j.Output, func(w io.Writer) error {
		all, err := j.read(ctx)
		if err != nil {
			return err
		}
		kept := commonWords(all, j.MinCount)
		if words = len(kept.Words); words == 0 {
			return fmt.Errorf("%s: no word occurs %d or more times", strings.Join(j.Inputs, ", "), max(j.MinCount, 1))
		}
		vectors, err := skipgram.Learn(ctx, engine, kept, j.Options)
		if err != nil {
			return err
		}
		return write(w, kept.Words, vectors)
	})
	return words, err
}

func (j Job) read(ctx context.Context) (all skipgram.Text, err error) {
	tokenizer, err := text.NewTokenizer(j.Tokenizer, j.Lang)
	if err != nil {
		return all, err
	}
	ids, tokens := map[string]int32{}, int64(0)
	var spacing text.Spacing
	add := func(line string) {
		words := tokenizer.Tokenize(line)
		spacing.Add(words)
		sentence := make([]int32, len(words))
		for i, word := range words {
			if j.Lowercase {
				word = strings.ToLower(word)
			}
			id, ok := ids[word]
			if !ok {
				id, word = int32(len(ids)), strings.Clone(word)
				ids[word], all.Words = id, append(all.Words, word)
			}
			sentence[i] = id
		}
		// A text with no line ends still gives every thread some.
		all.Sentences, tokens = slices.AppendSeq(all.Sentences, slices.Chunk(sentence, 1000)), tokens+int64(len(words))
	}
	for _, path := range j.Inputs {
		reader, err := text.Open(path, j.Encoding)
		if err != nil {
			return all, err
		}
		for err == nil {
			var line string
			line, err = reader.Read()
			if add(line); tokens > maxTokens {
				err = fmt.Errorf("%s:%d: the text passes %d tokens; give a part of it", path, reader.Line(), int64(maxTokens))
			}
			err = cmp.Or(err, ctx.Err())
		}
		if _ = reader.Close(); !errors.Is(err, io.EOF) {
			return all, err
		}
	}
	return all, spacing.Check(strings.Join(j.Inputs, ", "))
}

// commonWords renumbers a text in place, by frequency, and drops the words that are too rare.
func commonWords(t skipgram.Text, minCount int) skipgram.Text {
	counts, order := make([]int, len(t.Words)), make([]int32, len(t.Words))
	for _, sentence := range t.Sentences {
		for _, word := range sentence {
			counts[word]++
		}
	}
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortStableFunc(order, func(a, b int32) int { return counts[b] - counts[a] })
	kept, renumbered := skipgram.Text{Sentences: t.Sentences}, make([]int32, len(order))
	for rank, word := range order {
		if renumbered[word] = int32(rank); counts[word] >= minCount {
			kept.Words = append(kept.Words, t.Words[word])
		}
	}
	for i, sentence := range t.Sentences {
		for at, word := range sentence {
			sentence[at] = renumbered[word]
		}
		kept.Sentences[i] = slices.DeleteFunc(sentence, func(word int32) bool { return int(word) >= len(kept.Words) })
	}
	return kept
}

func write(w io.Writer, words []string, vectors kernel.Matrix) error {
	line := fmt.Appendln(nil, len(words), vectors.Cols)
	for i, word := range words {
		line = append(line, word...)
		for _, x := range kernel.Row(vectors, i) {
			line = strconv.AppendFloat(append(line, ' '), float64(x), 'g', -1, 32)
		}
		if _, err := w.Write(append(line, '\n')); err != nil {
			return err
		}
		line = line[:0]
	}
	return nil
}
