package export

import (
	"nmtx/graph"
	"nmtx/internal/modelfile"
	"nmtx/internal/onnx"
)

// noteLinks adds up the heads, and leaves out the frame.
func (r *rounds) noteLinks(weights string, a graph.Attention) {
	if !a.Links && !a.ReadLinks {
		return
	}
	length := r.once.Size(modelfile.Source, 1)
	first := r.Ints(len(r.source.before))
	if a.LinkHeads > 0 {
		weights = r.Op("Slice", weights, r.Ints(0), r.Ints(a.LinkHeads), r.Ints(1))
	}
	sum := r.With("ReduceSum", attrs{"keepdims": 0}, weights, r.Ints(1))
	ofActive := r.Op("Slice", sum, first, r.Op("Add", first, length), r.Ints(2))
	ofTokens := r.Op("Gather", ofActive, r.placeOfSentence)
	if a.ReadLinks {
		r.readAttention = ofTokens
	}
	if a.Links {
		r.linkWeights = r.Op("Add", ofTokens, paddingMask(r.once, length, r.lengths))
	}
}

// refineLinks chooses the link of each live hypothesis's last token again, now that the decoder has read it:
// by the product of the attention that chose the token and the attention that it gets as an input.
func (r *rounds) refineLinks() {
	if r.readAttention == "" {
		return
	}
	none := r.once.Unsqueeze(r.once.Fill(r.once.Float(0), modelfile.Source), 1)
	r.lastAttention = r.carry("attention", none, onnx.Float, "sentences", "", "length").inner()
	// The padding has impossible as its first factor, and must stay below every token even if its second is 0.
	place := r.ArgMax(r.Op("Mul", r.lastAttention.Now, r.Op("Add", r.readAttention, r.Float(tiny))))
	isLast := r.Op("Equal", r.Count(r.Size(r.now.attended, 1)), r.step)
	changes := r.Op("And", r.Reshape(r.now.live, -1, 1), isLast)
	r.now.attended = r.Op("Where", changes, r.Reshape(place, -1, 1), r.now.attended)
}
