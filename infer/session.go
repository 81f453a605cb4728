package infer

import (
	"context"
	"errors"
	"math"
	"slices"

	"nmtx/infer/internal/batch"
	"nmtx/internal/modelfile"
)

var errOutputs = errors.New("its outputs do not fit its vocabulary; export it again")

// runBatch searches a batch in one run of a session, and fills in the candidates of each sentence.
func (t *Translator) runBatch(ctx context.Context, model batch.Session, batch []*sentence) error {
	outputs, err := model.Run(ctx, t.request(batch))
	if err != nil {
		return err
	}
	found := beams{
		target:   outputs[modelfile.Target].Ints,
		attended: outputs[modelfile.Attended].Ints,
		scores:   outputs[modelfile.Scores].Floats,
	}
	found.steps = len(found.target) / max(len(found.scores), 1)
	beamSize := len(found.scores) / len(batch)
	if beamSize == 0 || !found.fits(t.info.Target.Size()) {
		return errOutputs
	}
	for i, s := range batch {
		ranked := found.ranked(i*beamSize, beamSize, *t.options.LengthPenalty, s.faults)
		if len(ranked) == 0 {
			return errOutputs
		}
		kept := min(len(ranked), max(t.options.NBest, 1))
		if s.keepsBeam {
			kept = len(ranked)
		}
		for _, hypothesis := range ranked[:kept] {
			c := found.candidate(hypothesis)
			if !c.fits(s) {
				return errOutputs
			}
			s.candidates = append(s.candidates, c)
		}
	}
	return nil
}

func (t *Translator) request(sentences []*sentence) batch.Tensors {
	o := &t.options
	beam, ban := []int64{int64(o.Beam)}, []int64{0}
	if margin := t.margin(sentences[0]); margin > 0 {
		beam = append(beam, int64(math.Round(margin*modelfile.MarginUnits)))
	}
	if o.BanUnknown {
		ban[0] = 1
	}
	inputs := batch.Tensors{
		modelfile.Beam:       {Dims: []int64{int64(len(beam))}, Ints: beam},
		modelfile.BanUnknown: {Dims: []int64{1}, Ints: ban},
	}
	names := []string{modelfile.Source}
	for _, f := range t.info.Factors {
		names = append(names, modelfile.FactorInput(f.Name))
	}
	names = append(names, modelfile.Prefix)
	for i, data := range t.tensors(sentences) {
		dims := []int64{int64(len(sentences)), int64(len(data) / len(sentences))}
		inputs[names[i]] = batch.Tensor{Dims: dims, Ints: data}
	}
	return inputs
}

// margin returns the margin of a sentence's search, or 0 for none. The file's own suits a search for the one
// hypothesis with the best log-probability per token.
func (t *Translator) margin(s *sentence) float64 {
	o := &t.options
	switch {
	case t.info.Margin == 0:
		return 0
	case o.Margin > 0:
		return o.Margin
	case o.NBest > 1 || *o.LengthPenalty != 1 || s.faults != nil:
		return 0
	}
	return t.info.Margin
}

// tensors lays out the inputs of a request. The first sentence is the longest.
func (t *Translator) tensors(batch []*sentence) [][]int64 {
	length := batch[0].paddedLength()
	if t.info.Sequence {
		length = len(batch[0].source)
	}
	inputs := [][]int64{padRows(batch, length, func(s *sentence) []int32 { return s.source })}
	for k := range t.info.Factors {
		inputs = append(inputs, padRows(batch, length, func(s *sentence) []int32 { return s.factors[k] }))
	}
	if t.takesPrefix {
		longest := slices.MaxFunc(batch, func(a, b *sentence) int { return len(a.prefix) - len(b.prefix) })
		steps := max(len(longest.prefix), 1)
		inputs = append(inputs, padRows(batch, steps, func(s *sentence) []int32 { return s.prefix }))
	}
	return inputs
}

// padRows returns a row of each sentence as [sentences, length], filled up with zeros, which are vocab.Pad.
func padRows(batch []*sentence, length int, row func(*sentence) []int32) []int64 {
	padded := make([]int64, len(batch)*length)
	for i, s := range batch {
		for j, id := range row(s) {
			padded[i*length+j] = int64(id)
		}
	}
	return padded
}
