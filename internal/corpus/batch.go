package corpus

import (
	"math"
	"math/rand/v2"

	"nmtx/models"
	"nmtx/models/vocab"
)

// Batch is some pairs, laid out for a decoder that goes step by step. Fill reuses its memory.
type Batch struct {
	// Sources is [sentences][tokens], and Factors is [factors][sentences][tokens].
	Sources [][]int32
	Factors [][][]int32
	// Inputs is [steps, sentences]: the token that the decoder reads, or vocab.Pad.
	Inputs []int32
	// Rows is [steps]: how many sentences have a token to predict. They are the first ones, since the longest lead.
	Rows []int
	// References holds those tokens, step after step. They may lie outside the vocabulary.
	References []int32

	storage []int32 // Sources and Factors are slices of this
}

// Fill lays out pairs that are sorted as Batches sorts them.
func (b *Batch) Fill(c *Corpus, pairs []int32, model *models.Translator) {
	b.storage = b.storage[:0]
	b.Sources = b.appendSentences(b.Sources[:0], c.Source, pairs, model.Source)
	for i, factor := range model.Factors {
		if i == len(b.Factors) {
			b.Factors = append(b.Factors, nil)
		}
		b.Factors[i] = b.appendSentences(b.Factors[i][:0], c.Factors[i], pairs, factor.Labels)
	}
	b.fillTargets(c.Target, pairs, model.Target)
}

// appendSentences appends the pairs' sentences on one side to dst, with <unk> for the tokens outside v.
func (b *Batch) appendSentences(dst [][]int32, side *Side, pairs []int32, v *vocab.Vocab) [][]int32 {
	for _, pair := range pairs {
		start := len(b.storage)
		b.storage = appendKnown(b.storage, side.Sentence(pair), v)
		dst = append(dst, b.storage[start:])
	}
	return dst
}

// fillTargets has the decoder read <s> and the sentence, and predict the sentence and </s>.
func (b *Batch) fillTargets(side *Side, pairs []int32, v *vocab.Vocab) {
	b.Inputs = b.Inputs[:0]
	b.Rows = b.Rows[:0]
	b.References = b.References[:0]
	steps := len(side.Sentence(pairs[0])) + 1
	for step := range steps {
		start := len(b.References)
		for _, pair := range pairs {
			target := side.Sentence(pair)
			input := vocab.Pad
			if step == 0 {
				input = vocab.Start
			} else if step <= len(target) {
				input = Known(target[step-1], v.Size())
			}
			b.Inputs = append(b.Inputs, input)
			if step < len(target) {
				b.References = append(b.References, target[step])
			} else if step == len(target) {
				b.References = append(b.References, vocab.End)
			}
		}
		b.Rows = append(b.Rows, len(b.References)-start)
	}
}

// InputsAt returns the token that each sentence reads at a step.
func (b *Batch) InputsAt(step int) []int32 {
	sentences := len(b.Sources)
	return b.Inputs[step*sentences : (step+1)*sentences]
}

// HideTokens replaces a share of the tokens that the encoder and the decoder read by <unk> (Bowman et al. 2016).
// The references are not changed.
func (b *Batch) HideTokens(share float64, seed uint32) {
	var random rand.PCG
	random.Seed(uint64(seed), 0)
	hide := func(tokens []int32) {
		for i, token := range tokens {
			if token >= vocab.Controls && float64(random.Uint64()) < share*math.MaxUint64 {
				tokens[i] = vocab.Unknown
			}
		}
	}
	for _, sentence := range b.Sources {
		hide(sentence)
	}
	hide(b.Inputs)
}

// ReadStandIns makes the decoder read standIns[id] after each reference id, in place of <unk>. A model that
// no longer writes <unk> would otherwise meet inputs that it never trained on, and repeat itself.
func (b *Batch) ReadStandIns(standIns []int32) {
	previous := b.References // starts with those of the step before
	for step := 1; step < len(b.Rows); step++ {
		inputs := b.InputsAt(step)
		for row := range b.Rows[step] {
			inputs[row] = standIns[previous[row]]
		}
		previous = previous[b.Rows[step-1]:]
	}
}
