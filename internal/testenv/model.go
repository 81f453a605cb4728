package testenv

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nmtx/graph"
	"nmtx/models"
	"nmtx/models/lstm"
	"nmtx/models/transformer"
	"nmtx/models/vocab"
)

// Model returns a small model with random weights, large enough that translations depend on the
// source and differ in length. Its words are s0, s1, ... and t0, t1, ...
func Model(seed uint64, dim, layers, words int) *models.Translator {
	t := withWords(words)
	shape := lstm.Shape{Dim: dim, Layers: layers, SourceWords: t.Source.Size(), TargetWords: t.Target.Size()}
	t.Network = lstm.New(shape)
	randomize(t.Network, seed, func(*graph.Param) float32 { return 1 })
	t.Network.Output().Bias.Data[vocab.End] = 1.5
	return t
}

// Families names the kinds of Transformer that differ in their operations.
var Families = []string{"t5", "gated", "marian", "ssru"}

// Transformer is Model for one of the Families.
func Transformer(seed uint64, family string, words int) *models.Translator {
	c := transformer.Config{
		Dim: 16, FeedForward: 24, Heads: 2, HeadDim: 8, EncoderLayers: 2, DecoderLayers: 2,
		Epsilon: 1e-6, SharedEmbedding: true, TiedOutput: true,
	}
	if family == "marian" || family == "ssru" {
		c.Biases = true
		c.ScaleScores = true
		c.ScaleInputs = true
		c.Activation = graph.Swish
	} else {
		c.PreNorm = true
		c.Buckets = 8
		c.MaxDistance = 12
		c.Activation = graph.ReLU
		c.ReadLinkLayer = 1
		c.Prefix = []int32{vocab.Controls + 1, vocab.Controls}
	}
	if family == "ssru" {
		c.SSRU = true
		c.MarianSinusoids = true
		c.Activation = graph.ReLU
		c.LinkLayer = 1
		c.LinkHeads = 1
	}
	if family == "gated" {
		c.Heads = 3
		c.Activation = graph.GELU
		c.Gated = true
		c.TiedOutput = false
	}
	t := withWords(words)
	shape := transformer.Shape{Config: c, SourceTokens: t.Source.Size(), TargetTokens: t.Target.Size()}
	t.Network = transformer.New(shape)
	randomize(t.Network, seed, func(p *graph.Param) float32 {
		if strings.HasSuffix(p.Name, ".gain") || strings.HasSuffix(p.Name, ".distances") {
			return 1.5
		}
		return 0.5
	})
	return t
}

func withWords(words int) *models.Translator {
	numbered := func(prefix string) *vocab.Vocab {
		list := make([]string, words)
		for i := range list {
			list[i] = fmt.Sprint(prefix, i)
		}
		return vocab.New(list)
	}
	text := models.Text{Tokenizer: "space", MaxLength: 20}
	return &models.Translator{Source: numbered("s"), Target: numbered("t"), Text: text}
}

// randomize draws each weight evenly, up to the magnitude that bound gives for its parameter.
func randomize(network models.Network, seed uint64, bound func(*graph.Param) float32) {
	random := rand.New(rand.NewPCG(seed, 0))
	for _, p := range network.Params() {
		most := bound(p)
		for i := range p.Data {
			p.Data[i] = most * (2*random.Float32() - 1)
		}
	}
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
