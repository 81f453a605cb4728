package testenv

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"nmtx/models"
	"nmtx/models/seq2seq"
	"nmtx/models/vocab"
)

// Model returns a small model with random weights, large enough that translations depend on the
// source and differ in length. Its words are s0, s1, ... and t0, t1, ...
func Model(seed uint64, dim, layers, words int) *models.Translator {
	numbered := func(prefix string) *vocab.Vocab {
		list := make([]string, words)
		for i := range list {
			list[i] = fmt.Sprint(prefix, i)
		}
		return vocab.New(list)
	}
	t := &models.Translator{Source: numbered("s"), Target: numbered("t"), Text: models.Text{Tokenizer: "space", MaxLength: 20}}
	t.Network = seq2seq.New(seq2seq.Shape{Dim: dim, Layers: layers, SourceWords: t.Source.Size(), TargetWords: t.Target.Size()})
	random := rand.New(rand.NewPCG(seed, 0))
	for _, p := range t.Network.Params() {
		for i := range p.Data {
			p.Data[i] = 2*random.Float32() - 1
		}
	}
	t.Network.Output().Bias.Data[vocab.End] = 1.5
	return t
}

// Lines returns n lines of 1 to longest words for a Model with so many words. Some words are unknown to it.
func Lines(n, longest, words int) []string {
	lines, random := make([]string, n), rand.New(rand.NewPCG(1, 1))
	for i := range lines {
		for range 1 + i%longest {
			lines[i] += fmt.Sprint(" s", random.IntN(words+1))
		}
	}
	return lines
}

// File writes content to a temporary file of the given name, and returns its path.
func File(t testing.TB, name string, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, content, 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// Must returns value, and panics at an error.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
