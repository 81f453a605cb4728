package train

import (
	"context"
	"math"
	"math/rand/v2"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"unicode"

	"nmtx/internal/corpus"
	"nmtx/internal/field"
	"nmtx/internal/learner"
	"nmtx/internal/token/sentencepiece"
	"nmtx/models"
	"nmtx/models/vocab"
)

// RegMean sees about so many source tokens of the corpus, and so many sentences of general text.
const (
	regMeanTokens    = 10_000
	regMeanSentences = 256
)

func (s *setup) usesRegMean() bool { return s.RegMean && s.Keep > 0 }

// prepareRegMean measures what the layers of the starting model read, on the corpus and on general text. A resumed
// run measures the same, since it passes the starting weights too, by parameter.
func (s *setup) prepareRegMean(ctx context.Context, l *learner.Learner, startingWeights [][]float32) error {
	pieces, err := sentencepiece.Parse(s.header.SourcePieces)
	if _, isTransformer := s.model.Network.(models.SequenceNetwork); !isTransformer || err != nil {
		return field.Errorf("%s needs a Transformer with SentencePiece", name("RegMean"))
	}
	s.notef("measuring the inputs of the layers for %s, which takes some seconds", name("RegMean"))
	swap := func() {
		for i, p := range s.model.Network.Params() {
			present := slices.Clone(p.Data)
			copy(p.Data, startingWeights[i])
			startingWeights[i] = present
		}
	}
	swap()
	defer debug.FreeOSMemory() // or the heap would keep the size that the moments gave it
	defer swap()

	ofCorpus := learner.NewMoments(s.engine, s.model)
	for place, tokens := 0, 0; place < s.data.PerEpoch() && tokens < regMeanTokens && ctx.Err() == nil; place++ {
		c, pairs, err := s.data.Batch(0, place)
		if err != nil {
			return err
		}
		tokens += ofCorpus.Add(c, pairs)
	}
	general := learner.NewMoments(s.engine, s.model)
	c, err := s.generalPairs(ctx, pieces)
	if err != nil {
		return err
	}
	for _, pairs := range c.Batches(c.Train, decodingBatch, nil) {
		general.Add(c, pairs)
	}
	return l.UseRegMean(ctx, s.Keep, ofCorpus, general)
}

// generalPairs returns random sentences with the model's translations. No real text is at hand in every language,
// and for RegMean these serve about as well as news.
func (s *setup) generalPairs(ctx context.Context, pieces *sentencepiece.Model) (*corpus.Corpus, error) {
	var pairs []models.Pair
	for _, sentence := range randomSentences(pieces, regMeanSentences, s.random(streamGeneralText)) {
		var pair models.Pair
		for _, piece := range pieces.Encode(sentence) {
			pair.Source = append(pair.Source, s.model.Source.ID(piece.Text))
		}
		for range s.model.Factors {
			pair.Factors = append(pair.Factors, slices.Repeat([]int32{vocab.Unknown}, len(pair.Source)))
		}
		pairs = append(pairs, pair)
	}
	c := corpus.Of(pairs...)
	decoder := learner.NewDecoder(s.engine, s.model, false)
	translations := map[int32][]int32{}
	for _, batch := range c.Batches(c.Train, decodingBatch, nil) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for i, translation := range decoder.Greedy(c, batch) {
			translations[batch[i]] = translation
		}
	}
	c.ReplaceTargets(translations)
	return c, nil
}

// wordPiece matches the pieces that start a word, and the letters of scripts that put no space between words.
var wordPiece = regexp.MustCompile(`^(?:▁\pL[\pL\pM]*|[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]+)$`)

// randomSentences draws sentences of 10 to 30 words, each word as often as the text behind the pieces had it.
func randomSentences(pieces *sentencepiece.Model, count int, random *rand.Rand) []string {
	words, cumulative := []string{","}, []float64{0.02}
	for id := range int32(pieces.Size()) {
		if pieces.Kind(id) == sentencepiece.Normal && wordPiece.MatchString(pieces.Piece(id)) {
			words = append(words, strings.Replace(pieces.Piece(id), "▁", " ", 1))
			cumulative = append(cumulative, cumulative[len(cumulative)-1]+math.Exp(float64(pieces.Score(id))))
		}
	}
	sentences := make([]string, count)
	for i := range sentences {
		var text strings.Builder
		for range 10 + random.IntN(21) {
			word, _ := slices.BinarySearch(cumulative, random.Float64()*cumulative[len(cumulative)-1])
			text.WriteString(words[word])
		}
		letters := []rune(strings.TrimLeft(text.String(), " ,") + ".")
		letters[0] = unicode.ToTitle(letters[0])
		sentences[i] = string(letters)
	}
	return sentences
}
