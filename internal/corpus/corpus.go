// Package corpus takes parallel text to the batches that a network trains on.
//
// The data goes one way: words, labels, subwords, ids.
//
//  1. [Read] tokenizes each line once, into words, and reads a label for each source word.
//  2. [Corpus.Segment] cuts the words into subwords, or [Corpus.CutPieces] the lines, if the model has those.
//     The words are kept.
//  3. [Corpus.Number] gives the tokens, whether words or subwords, their ids in the model's vocabularies.
//  4. [Corpus.AttachLabels] gives each source token the ids of its word's labels, and frees the words.
//     Until then, more labels can be worked out from the words.
//
// [Corpus.Batches] then groups the pairs, and a [Batch] lays out one group.
//
// Of a corpus that is too large for that, only the sample of a [Survey] goes this way.
// The rest is encoded pair by pair, for package blocks.
package corpus

import (
	"iter"
	"slices"

	"nmtx/internal/guard/typography"
	"nmtx/internal/token/factor"
	"nmtx/models"
	"nmtx/models/vocab"
)

// Corpus holds the training and the validation pairs. Sentence i of every side belongs to pair i.
type Corpus struct {
	// Train and Valid list pair indices, ascending. A pair that Segment has dropped is in neither.
	Train, Valid []int32
	// Checksum identifies the words and labels that were read, and the number of training pairs.
	Checksum string

	// Typography has counted the conventions of the target side, such as its apostrophes.
	Typography typography.Survey

	// SourceWords and TargetWords are what the tokenizer gave, and WordLabels has, for each factor,
	// a label for each source word. All are nil after AttachLabels.
	SourceWords, TargetWords *Side
	WordLabels               []*Side

	// SourceLines and TargetLines hold each pair's text, if Options.KeepLines asks for it.
	// After AttachLabels, only TargetLines is left, with those of the validation pairs.
	SourceLines, TargetLines []string

	// Source and Target are the model's tokens. Without Segment they are the same sides as the words.
	Source, Target *Side
	// Factors has, for each factor, a label for each token of Source. It is nil until AttachLabels.
	Factors []*Side

	// Copies are further training pairs. AttachLabels adds them to the sides and to Train, and leaves this nil.
	Copies []Copy

	// copiesOf has the pairs that were made from Copies, by their original.
	copiesOf map[int32][]int32
	// heldOut has the sourceKey of each validation pair whose source must stay out of training.
	heldOut map[string]bool
	// wordOfToken has, for each of Source.IDs, the index of its word in its sentence. It is nil without subwords.
	wordOfToken []int32
}

// Vocabularies returns the commonest tokens of the training pairs, up to so many for each language.
func (c *Corpus) Vocabularies(sourceLimit, targetLimit int) (source, target []string) {
	source, target = c.TokensFrom(1)
	return source[:min(len(source), sourceLimit)], target[:min(len(target), targetLimit)]
}

// TokensFrom returns the tokens that the training pairs have at least so many times, the commonest first.
func (c *Corpus) TokensFrom(leastCount int) (source, target []string) {
	return c.Source.byFrequency(c.Train, leastCount), c.Target.byFrequency(c.Train, leastCount)
}

// CommonestLabels returns up to limit labels that a factor gives to the training pairs, without factor.None.
func (c *Corpus) CommonestLabels(factorIndex, limit int) []string {
	labels := c.WordLabels[factorIndex].byFrequency(c.Train, 1)
	labels = slices.DeleteFunc(labels, func(label string) bool { return label == factor.None })
	return labels[:min(len(labels), limit)]
}

// Number gives the tokens their ids in the model's vocabularies. Other tokens get ids past the end of
// those, and so stay distinct, which the embedding loss depends on.
func (c *Corpus) Number(model *models.Translator) {
	c.Source.renumber(model.Source)
	c.Target.renumber(model.Target)
}

// AttachLabels fills in Factors from WordLabels, which has a side for each of the model's factors.
// It then adds the Copies.
func (c *Corpus) AttachLabels(model *models.Translator) {
	for i, f := range model.Factors {
		labels := c.WordLabels[i]
		labels.renumber(f.Labels)
		if c.wordOfToken != nil {
			labels = c.repeatForSubwords(labels)
		}
		c.Factors = append(c.Factors, labels)
	}
	if c.TargetLines != nil {
		for _, pair := range c.Train {
			c.TargetLines[pair] = ""
		}
	}
	c.addCopies()
	c.SourceWords, c.TargetWords, c.WordLabels, c.wordOfToken, c.SourceLines = nil, nil, nil, nil, nil
}

// ReplaceTargets puts other target sentences, given as ids by the number of their pair, in place of those read.
func (c *Corpus) ReplaceTargets(replacements map[int32][]int32) {
	if len(replacements) == 0 {
		return
	}
	replaced := &Side{Types: c.Target.Types}
	for pair := range c.Target.Len() {
		sentence, ok := replacements[pair]
		if !ok {
			sentence = c.Target.Sentence(pair)
		}
		replaced.addIDs(sentence)
	}
	c.Target = replaced
}

// TrainingPairs yields the training pairs as the model reads them, without their labels. A corpus of more
// than maxTokens is thinned evenly to about that many. The slices of a pair are reused for the next.
func (c *Corpus) TrainingPairs(model *models.Translator, maxTokens int) iter.Seq[models.Pair] {
	stride := 1 + (len(c.Source.IDs)+len(c.Target.IDs))/maxTokens
	return func(yield func(models.Pair) bool) {
		var pair models.Pair
		for i := 0; i < len(c.Train); i += stride {
			pair.Source = appendKnown(pair.Source[:0], c.Source.Sentence(c.Train[i]), model.Source)
			pair.Target = appendKnown(pair.Target[:0], c.Target.Sentence(c.Train[i]), model.Target)
			if !yield(pair) {
				return
			}
		}
	}
}

// Of returns a corpus of the given training pairs, ready to fill a Batch. All must have the same factors.
func Of(pairs ...models.Pair) *Corpus {
	c := &Corpus{Source: &Side{}, Target: &Side{}}
	for i, pair := range pairs {
		c.Train = append(c.Train, int32(i))
		c.Source.addIDs(pair.Source)
		c.Target.addIDs(pair.Target)
		for factor, labels := range pair.Factors {
			if i == 0 {
				c.Factors = append(c.Factors, &Side{})
			}
			c.Factors[factor].addIDs(labels)
		}
	}
	return c
}

// Known returns id, or vocab.Unknown if it lies outside a vocabulary of the given size.
func Known(id int32, size int) int32 {
	if int(id) < size {
		return id
	}
	return vocab.Unknown
}

func appendKnown(dst, ids []int32, v *vocab.Vocab) []int32 {
	for _, id := range ids {
		dst = append(dst, Known(id, v.Size()))
	}
	return dst
}
