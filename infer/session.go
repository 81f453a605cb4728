package infer

import (
	"context"
	"errors"
	"math"
	"slices"

	"nmtx/internal/modelfile"
)

// session is a model in ONNX Runtime. run may be called from many goroutines.
type session interface {
	run(ctx context.Context, r request) (beams, error)
	close() error
}

// request is a batch to search.
type request struct {
	sentences int
	// inputs are the source and then each factor, as [sentences, length], and last, if the model takes one,
	// the prefix as [sentences, steps].
	inputs [][]int64
	// beam and banUnknown are the inputs of those names.
	beam, banUnknown []int64
}

var errOutputs = errors.New("its outputs do not fit its vocabulary; export it again")

// runBatch searches a batch in one run of a session, and fills in the candidates of each sentence.
func (t *Translator) runBatch(ctx context.Context, model session, batch []*sentence) error {
	found, err := model.run(ctx, t.request(batch))
	if err != nil {
		return err
	}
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

func (t *Translator) request(batch []*sentence) request {
	o := &t.options
	r := request{sentences: len(batch), inputs: t.tensors(batch), beam: []int64{int64(o.Beam)}, banUnknown: []int64{0}}
	if margin := t.margin(batch[0]); margin > 0 {
		r.beam = append(r.beam, int64(math.Round(margin*modelfile.MarginUnits)))
	}
	if o.BanUnknown {
		r.banUnknown[0] = 1
	}
	return r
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
