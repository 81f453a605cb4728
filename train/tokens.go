package train

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"nmtx/internal/corpus"
	"nmtx/internal/field"
	"nmtx/internal/guard/protect"
	"nmtx/internal/runfolder"
	"nmtx/internal/token/codec"
	"nmtx/internal/token/sentencepiece"
	"nmtx/models"
	"nmtx/models/vocab"
)

// maxNewTokens is the most that fine-tuning adds to the vocabulary of a language.
const maxNewTokens = 8000

// tokenChooser gives a header its subwords, vocabularies and factors, and cuts the corpus's words into those tokens.
type tokenChooser struct {
	*Options
	// header starts with the tokens of the resumed run, or else those of the starting model, or else none.
	header *runfolder.Header
	corpus *corpus.Corpus
}

// choose takes the header of a resumed run, the starting model, and the tokens of reused blocks. Each may be nil.
func (t tokenChooser) choose(
	ctx context.Context, stored *runfolder.Header, init *runfolder.Checkpoint, reused *runfolder.Tokens,
) error {
	if reused != nil {
		t.header.Tokens = *reused
		return nil
	}
	if stored != nil {
		return t.cut(ctx)
	}
	t.header.Typography = cmp.Or(string(t.corpus.Typography.Style()), t.header.Typography)
	if init == nil {
		return t.learn(ctx)
	}
	return t.inherit(ctx, init)
}

// learn chooses all the tokens of a new model.
func (t tokenChooser) learn(ctx context.Context) (err error) {
	h := t.header
	if t.Pieces > 0 {
		err = t.learnPieces(ctx)
	} else if t.BPE > 0 {
		h.Merges, err = t.corpus.LearnMerges(ctx, t.BPE)
	}
	if err != nil {
		return err
	}
	if err := t.cut(ctx); err != nil {
		return err
	}
	if t.Pieces == 0 {
		h.SourceWords, h.TargetWords = t.corpus.Vocabularies(t.SourceVocab, t.TargetVocab)
	}
	return t.chooseFactors()
}

// inherit keeps the tokens of the starting model. Fine-tuning adds the tokens and the factors that it lacks.
func (t tokenChooser) inherit(ctx context.Context, init *runfolder.Checkpoint) error {
	h := t.header
	inherited, own := factorNames(h), t.allFactorNames()
	isDropped := func(name string) bool { return !slices.Contains(own, name) }
	if slices.ContainsFunc(inherited, isDropped) || len(own) > len(inherited) && !t.fineTunes() {
		return field.Errorf("%s: %s has the factors %v, and this run has %v", name("Init"), init.Path, inherited, own)
	}
	if !t.fineTunes() {
		return t.cut(ctx)
	}
	if h.SourcePieces != nil {
		if err := t.addCharacters(); err != nil {
			return err
		}
	}
	if err := t.cut(ctx); err != nil {
		return err
	}
	t.addTokens(init.Model)
	return t.chooseFactors()
}

// maxTokens is the most subwords that a side of a training pair may have.
func maxTokens(h *runfolder.Header) int {
	return cmp.Or(h.MaxTokens, codec.PiecesPerWord*h.Settings.MaxLength)
}

// cut makes subwords the tokens of the corpus, if the model has those, and drops the pairs that get too many.
func (t tokenChooser) cut(ctx context.Context) error {
	h, limit := t.header, maxTokens(t.header)
	switch {
	case h.SourcePieces != nil:
		pieces, err := codec.New(h.Text())
		if err != nil {
			return err
		}
		dropped, err := t.corpus.CutPieces(ctx, pieces, limit)
		if err != nil {
			return err
		}
		t.notef("subwords: dropped %d pairs over %d subwords", dropped, limit)
	case t.BPE > 0:
		dropped := t.corpus.Segment(h.Merges, limit)
		t.notef("subwords: %d merges; dropped %d pairs over %d subwords", len(h.Merges), dropped, limit)
	}
	return require(len(t.corpus.Train) > 0 && len(t.corpus.Valid) > 0,
		"no training or no validation pair is left; raise %s or %s, or split long lines",
		name("BPE"), name("MaxLength"))
}

// learnPieces gives both languages one SentencePiece model, and all its pieces as their vocabulary.
func (t tokenChooser) learnPieces(ctx context.Context) error {
	h, c := t.header, t.corpus
	file, err := sentencepiece.Learn(ctx, c.TrainingLines(c.SourceLines, c.TargetLines), t.Pieces)
	if err != nil {
		return err
	}
	model, err := sentencepiece.Parse(file)
	if err != nil {
		return err
	}
	for id := range int32(model.Size()) {
		if id != model.UnknownID() {
			h.SourceWords = append(h.SourceWords, model.Piece(id))
		}
	}
	h.SourcePieces, h.TargetPieces, h.TargetWords = file, file, h.SourceWords
	return nil
}

// addCharacters makes a piece of each character of the training pairs that the inherited SentencePiece models lack,
// except for the source's symbols. Protection carries those over exactly, whereas new tokens that have few examples
// are taken for each other.
func (t tokenChooser) addCharacters() (err error) {
	h, c := t.header, t.corpus
	source, err := unknownCharacters(h.SourcePieces, c.TrainingLines(c.SourceLines))
	if err != nil {
		return err
	}
	target, err := unknownCharacters(h.TargetPieces, c.TrainingLines(c.TargetLines))
	if err != nil {
		return err
	}
	maps.DeleteFunc(target, func(r rune, _ bool) bool { return source[r] && protect.Carries(r) })
	maps.DeleteFunc(source, func(r rune, _ bool) bool { return protect.Carries(r) })
	if bytes.Equal(h.SourcePieces, h.TargetPieces) {
		maps.Copy(source, target)
		target = source
	}
	if h.SourcePieces, err = withCharacters(h.SourcePieces, source); err != nil {
		return err
	}
	h.TargetPieces, err = withCharacters(h.TargetPieces, target)
	return err
}

func unknownCharacters(file []byte, lines iter.Seq[string]) (map[rune]bool, error) {
	model, err := sentencepiece.Parse(file)
	if err != nil {
		return nil, err
	}
	unknown := map[rune]bool{}
	for line := range lines {
		for _, piece := range model.Encode(line) {
			if piece.ID != model.UnknownID() {
				continue
			}
			for _, r := range piece.Text {
				unknown[r] = true
			}
		}
	}
	return unknown, nil
}

func withCharacters(file []byte, characters map[rune]bool) ([]byte, error) {
	return sentencepiece.AddPieces(file, strings.Split(string(slices.Sorted(maps.Keys(characters))), ""))
}

// withoutUnknown removes the tokens that are no pieces of a SentencePiece model, if there is one.
func withoutUnknown(tokens []string, file []byte) []string {
	model, err := sentencepiece.Parse(file)
	if err != nil {
		return tokens
	}
	return slices.DeleteFunc(tokens, func(token string) bool { _, isPiece := model.ID(token); return !isPiece })
}

// addTokens appends to the vocabularies the tokens of the training pairs that they lack. Whole words that occur once
// are left out, so that the model still learns what to do with an unknown one.
func (t tokenChooser) addTokens(old *models.Translator) {
	h := t.header
	leastCount := 2
	if h.SourcePieces != nil || t.BPE > 0 {
		leastCount = 1
	}
	source, target := t.corpus.TokensFrom(leastCount)
	source = lacking(old.Source, withoutUnknown(source, h.SourcePieces))
	target = lacking(old.Target, withoutUnknown(target, h.TargetPieces))
	if leastCount > 1 && t.Loss != LossEntropy {
		target = nil // the embedding loss is for a vocabulary that must stay small
	}
	both := slices.Concat(target, lacking(vocab.New(target), source))
	if slices.Equal(h.SourceWords, h.TargetWords) { // the two languages may share an embedding
		source, target = both, both
	}
	h.SourceWords = slices.Concat(h.SourceWords, source)
	h.TargetWords = slices.Concat(h.TargetWords, target)
	if len(both) > 0 {
		const examples = 12
		t.notef("the vocabularies gain %d tokens, such as %q", len(both), both[:min(len(both), examples)])
	}
}

// lacking returns the first maxNewTokens of the tokens that v does not have.
func lacking(v *vocab.Vocab, tokens []string) (missing []string) {
	for _, token := range tokens {
		if v.ID(token) == vocab.Unknown && len(missing) < maxNewTokens {
			missing = append(missing, token)
		}
	}
	return missing
}

// allFactorNames lists the run's factors in the model's order: the user's, and then the subjects'.
func (o *Options) allFactorNames() []string {
	names := o.factorNames()
	for _, f := range o.subjects().Factors() {
		names = append(names, f.Name)
	}
	return names
}

// chooseFactors gives the header the run's factors. One that the header already has keeps its labels.
func (t tokenChooser) chooseFactors() error {
	var factors []runfolder.Factor
	for i, name := range t.allFactorNames() {
		f := runfolder.Factor{Name: name}
		if origin := slices.Index(factorNames(t.header), name); origin >= 0 {
			f = t.header.Factors[origin]
		} else if i >= len(t.Factors) {
			f = t.subjects().Factors()[i-len(t.Factors)]
		} else if f.Labels = t.corpus.CommonestLabels(i, t.SourceVocab); len(f.Labels) == 0 {
			return fmt.Errorf("%s gives no training word a label", t.Factors[i].Labels)
		}
		factors = append(factors, f)
	}
	t.header.Factors = factors
	return nil
}

func factorNames(h *runfolder.Header) (names []string) {
	for _, f := range h.Factors {
		names = append(names, f.Name)
	}
	return names
}

// factorOrigins returns, for each factor of h, its index among those of init, or -1 if init lacks it.
func factorOrigins(h, init *runfolder.Header) (origins []int) {
	for _, f := range h.Factors {
		origins = append(origins, slices.Index(factorNames(init), f.Name))
	}
	return origins
}
