// Package verify runs an exported model on ONNX Runtime, and compares its scores with the trainer's.
package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"nmtx/export"
	"nmtx/infer"
	"nmtx/internal/tense/label"
	"nmtx/internal/tense/verbs"
	"nmtx/internal/token/codec"
	"nmtx/models"
	"nmtx/models/vocab"
	"nmtx/train"
)

// The tolerances bound the difference in log-probability per token, averaged over the sentences.
// Float32 differs only in the order of its sums.
const (
	floatTolerance = 1e-3
	int8Tolerance  = 0.15
)

// ErrScoresDiffer says that a file runs, but does not compute what its model does.
var ErrScoresDiffer = errors.New("the new file's log-probabilities differ from the trainer's")

// checkedSentences is the number of made-up sentences whose scores are compared.
const checkedSentences = 8

// Export checks file, which export.Encode made from model and o, on the library at runtime (see
// infer.LoadRuntime). It returns the mean difference in log-probability per token.
func Export(
	ctx context.Context, file []byte, model *models.Translator, o export.Options, runtime string,
) (float64, error) {
	c, err := codec.New(model.Text)
	if err != nil {
		return 0, err
	}
	var lines []infer.Line
	var pairs []models.Pair
	random := rand.New(rand.NewPCG(1, 1))
	common := model.Source.Words()
	common = common[:min(len(common), 200)]
	for tries := 0; len(lines) < checkedSentences && tries < 1000; tries++ {
		words := make([]string, 1+2*len(lines)%cmp.Or(model.Text.MaxLength, 2*checkedSentences))
		for i := range words {
			words[i] = common[random.IntN(len(common))]
		}
		line := strings.ReplaceAll(strings.Join(words, " "), "▁", "") // SentencePiece's mark for a space
		if sentences := c.Sentences(line, true); len(sentences) == 1 && len(sentences[0].Tokens) > 0 {
			labelled, pair := randomLabels(line, sentences[0], model, random)
			lines = append(lines, labelled)
			pairs = append(pairs, pair)
		}
	}
	translations, err := translate(ctx, file, lines, runtime)
	if err != nil {
		return 0, err
	}
	for i, t := range translations {
		pairs[i].Target = t.IDs
	}
	logits, err := train.Logits(model, pairs)
	if err != nil {
		return 0, err
	}
	var difference float64
	list := o.ShortlistOf(model)
	for i, t := range translations {
		perToken := math.Abs(t.Score-score(pairs[i], logits[i], list)) / float64(len(t.IDs))
		difference += perToken / float64(len(translations))
	}
	tolerance := floatTolerance
	if o.Int8 {
		tolerance = int8Tolerance
	}
	if !(difference <= tolerance) {
		return difference, fmt.Errorf("%w by %.2g per token, and %g is allowed", ErrScoresDiffer, difference, tolerance)
	}
	return difference, nil
}

// randomLabels gives the words of a line of one sentence random labels. All words get the same tense, since
// infer gives a verb phrase only one.
func randomLabels(
	text string, s codec.Sentence, model *models.Translator, random *rand.Rand,
) (infer.Line, models.Pair) {
	line := infer.Line{Text: text, Factors: map[string]string{}}
	pair := models.Pair{Source: model.Source.IDs(s.Tokens)}
	for _, f := range model.Factors {
		if f.Name == models.FormalityFactor { // it is an option of the call, and so stays without labels
			pair.Factors = append(pair.Factors, slices.Repeat([]int32{vocab.Unknown}, len(pair.Source)))
			continue
		}
		choices := f.Labels.Words()
		if f.Name == models.TenseFactor {
			choices = verbs.Tenses("fr")[random.IntN(len(verbs.Tenses("fr"))):][:1]
		}
		var labels []string
		var ids []int32
		_, words := s.WordRange()
		for range words {
			labels = append(labels, choices[random.IntN(len(choices))])
		}
		for _, place := range s.Places {
			id := f.Labels.ID(labels[place])
			if f.Name == models.TenseFactor {
				id = label.TenseID(f.Labels, labels[place], false)
			}
			ids = append(ids, id)
		}
		line.Factors[f.Name] = strings.Join(labels, " ")
		pair.Factors = append(pair.Factors, ids)
	}
	return line, pair
}

func translate(ctx context.Context, file []byte, lines []infer.Line, runtime string) ([]infer.Translation, error) {
	folder, err := os.MkdirTemp("", "nmtx-check-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	path := filepath.Join(folder, "model.onnx")
	if err := os.WriteFile(path, file, 0o600); err != nil {
		return nil, err
	}
	translator, err := infer.Open(path, infer.Options{Runtime: runtime, NoProtect: true})
	if err != nil {
		return nil, err
	}
	defer func() { _ = translator.Close() }()
	return translator.TranslateLines(ctx, lines)
}

// score returns the log-probability of a pair's target.
func score(pair models.Pair, logits [][]float32, shortlist *export.Shortlist) (total float64) {
	var listed []int32
	if shortlist != nil {
		listed = shortlist.Select(pair.Source, pair.Target)
	}
	for position, word := range pair.Target {
		total += logProbabilities(position, logits[position], listed)[word]
	}
	return total
}

// logProbabilities is the logarithm of the softmax over the tokens that the search may write at a position.
// Unless listed is nil, it holds the sentence's shortlist.
func logProbabilities(position int, logits []float32, listed []int32) []float64 {
	result := slices.Repeat([]float64{math.Inf(-1)}, len(logits))
	allow := func(word int32) {
		if word != vocab.Pad && word != vocab.Start && (word != vocab.End || position > 0) {
			result[word] = float64(logits[word])
		}
	}
	if listed == nil {
		for word := range int32(len(logits)) {
			allow(word)
		}
	} else {
		for _, word := range listed {
			allow(word)
		}
	}
	floats.AddConst(-floats.LogSumExp(result), result)
	return result
}
