package export

import (
	"slices"
	"strconv"

	"nmtx/graph"
	"nmtx/internal/modelfile"
	"nmtx/internal/onnx"
	"nmtx/models"
	"nmtx/models/vocab"
)

// search writes the beam search as a Loop whose body is one step of any models.Network. It implements decoderState.
type search struct {
	*emitter
	loop *onnx.Loop
	stepLayout
	now beam // the beam at the start of the step

	// These are computed once for a batch.
	width     string // [1]
	margin    string // a scalar
	banUnk    string // a scalar: 1 rules out <unk>
	sentences string // [sentences, 1]: 0, 1, ...
	limits    string // [sentences, 1]: the most steps
	prefix    string // [sentences, prefix steps]
}

// writeSearch writes the whole graph: the encoder, the beam search and the final ranking. list may be nil.
func writeSearch(e *emitter, t *models.Translator, list *Shortlist) {
	s := &search{emitter: e, loop: e.NewLoop(modelfile.StepGraph)}
	e.decoder = s
	commonTokens := t.Target.Size()
	if list != nil {
		commonTokens = len(list.Common)
	}
	if commonTokens >= minNarrowTokens {
		e.narrowTable = t.Network.Output().Weight
	}
	encoded, firstState := e.encode(t)
	s.addInputs(t.Network, commonTokens)
	output := s.newOutputLayer(t.Network.Output(), list)

	first := s.firstBeam()
	var carried []*onnx.Carried
	for i, tensor := range first.tensors() {
		carried = append(carried, s.loop.Carry(tensor.hint, *tensor.name, tensor.kind, tensor.dims...))
		*s.now.tensors()[i].name = carried[i].Now
	}
	e.Builder = s.loop.Body
	s.beginStep()
	next, anyLive := s.advance(output.nextTokens(s.decode(t.Network, encoded, firstState)))

	var last beam
	for i, tensor := range next.tensors() {
		carried[i].Next = *tensor.name
		*last.tensors()[i].name = carried[i].Last
	}
	e.Builder = e.once
	s.loop.Close(s.With("ReduceMax", attrs{"keepdims": 0}, s.limits), anyLive)
	s.rank(last)
}

// addInputs adds the inputs that steer the search. The beam is at most maxWidth wide.
func (s *search) addInputs(network models.Network, maxWidth int) {
	lengths := s.source.lengths
	s.sentences = s.Unsqueeze(s.Count(s.Size(lengths, 0)), 1)
	// A caller that gives only the width gets a margin that prunes nothing.
	const noMargin = 2e9
	settings := s.Join(0, s.Input(modelfile.Beam, onnx.Int64, "beam_settings"), s.Ints(noMargin))
	s.width = s.Op("Min", s.Op("Gather", settings, s.Ints(0)), s.Ints(maxWidth))
	s.margin = s.Op("Div", s.Cast(s.Op("Gather", settings, s.Int(1)), onnx.Float), s.Float(modelfile.MarginUnits))
	s.banUnk = s.Op("Squeeze", s.Input(modelfile.BanUnknown, onnx.Int64, "1"))

	s.prefix = s.Input(modelfile.Prefix, onnx.Int64, "sentences", "prefix_steps")
	factor := models.LengthFactor
	if _, ok := network.(models.SequenceNetwork); ok {
		factor = models.SequenceLengthFactor
	}
	limits := s.Op("Add", s.Op("Mul", lengths, s.Int(factor)), s.Int(models.LengthSlack))
	s.limits = s.Op("Max", limits, s.countTokens(s.prefix))
}

func (s *search) beginStep() {
	live := s.Flat(s.Op("Greater", s.now.rowOfSlot, s.Int(noRow)))
	s.stepLayout = stepLayout{
		step: s.loop.Iteration, sentenceOfRow: s.now.sentenceOfRow, parentRow: s.now.parentRow,
		slots: newHeadGrid(s.Builder, s.Op("Max", s.now.rowOfSlot, s.Int(0)), s.Flat(s.Op("NonZero", live))),
	}
}

// decode writes one step of the network, and returns the input of the output layer: [rows, cols].
func (s *search) decode(network models.Network, encoded models.Memory, firstState []graph.Value) *value {
	tokens := &value{name: s.now.tokens, scope: targetRows}
	var carried []*onnx.Carried
	var state []graph.Value
	if len(firstState) > 0 {
		// A recurrent network's first products read only the embedding or only the previous state. So they are
		// computed once for the hypotheses that have the same last token, or the same parent.
		distinctTokens, tokenOfRow := s.Distinct(s.now.tokens)
		tokens = s.gather(&value{name: distinctTokens, scope: targetRows}, tokenOfRow)
		parents, parentOfRow := s.Distinct(s.parentRow)
		for i, v := range firstState {
			first := s.values[v]
			carried = append(carried, s.loop.Carry("state", s.tensor(first), onnx.Float, "", strconv.Itoa(first.cols)))
			ofParents := &value{name: s.Op("Gather", carried[i].Now, parents), cols: first.cols, scope: targetRows}
			state = append(state, s.add(s.gather(ofParents, parentOfRow)))
		}
	}
	hidden := s.values[network.Step(s.emitter, s.add(tokens), encoded, state)]
	for i, v := range state {
		carried[i].Next = s.tensor(s.values[v])
	}
	return hidden
}

func (s *search) layout() *stepLayout { return &s.stepLayout }

// carry gives a KV cache one initial entry, which attention masks, since
// not every provider takes an empty tensor.
func (s *search) carry(dims ...int) *onnx.Carried {
	b, firstDims := s.once, slices.Clone(dims)
	if i := slices.Index(dims, timeAxis); i >= 0 {
		firstDims[i] = 1
	}
	zeros := b.Op("Expand", b.Float(0), b.Join(0, b.Size(s.sentences, 0), b.Ints(firstDims...)))
	return s.loop.Carry("state", zeros, onnx.Float, stateDims("", "", dims)...)
}

// stateDims returns the shape [rows, dims...] of a carried state, with the symbolic size time for timeAxis.
func stateDims(rows, time string, dims []int) []string {
	names := []string{rows}
	for _, size := range dims {
		names = append(names, strconv.Itoa(size))
		if size == timeAxis {
			names[len(names)-1] = time
		}
	}
	return names
}

// sourceCache writes the fused operation SourceCache, which runs once, before the loop.
func (s *search) sourceCache(kv *value, heads int, shared bool) sourceCache {
	x, step := s.tensor(kv), s.Builder
	s.Builder = s.once
	defer func() { s.Builder = step }()
	settings, parts := attrs{"heads": heads, "half": s.halfPrecision(), "shared": 0}, 2
	if shared {
		settings["shared"], parts = 1, 1
	}
	out := s.call("SourceCache", settings, []string{x, s.source.framedLengths}, func() []string {
		grids := s.source.grid.spreadHeads(s.Builder, x, kv.cols, heads, parts)
		return []string{transposeKeys(s.Builder, grids[0]), grids[parts-1]}
	})
	return sourceCache{keys: out[0], values: out[1], mask: s.source.mask}
}

// rank orders each sentence's hypotheses by their log-probability per token, </s> included.
func (s *search) rank(last beam) {
	scores := last.scores
	afterStart := func(x string) string { return s.Op("Slice", x, s.Ints(1), s.Size(x, 1), s.Ints(1)) }
	history := afterStart(last.history)
	written := s.Op("ReduceSum", s.Cast(s.isText(history), onnx.Float), s.Ints(1))
	tokens := s.Op("Add", s.ReshapeLike(written, scores), s.Float(1))
	_, order := s.Top(s.Op("Div", scores, tokens), s.width)
	slots := s.Op("Add", order, s.Op("Mul", s.sentences, s.width))
	byStep := []string{"sentences", "hypotheses", "steps"}
	s.Output(modelfile.Target, s.Op("Gather", history, slots), onnx.Int64, byStep...)
	s.Output(modelfile.Scores, s.Pick(scores, order), onnx.Float, "sentences", "hypotheses")
	s.Output(modelfile.Attended, s.Op("Gather", afterStart(last.attended), slots), onnx.Int64, byStep...)
}

// isText is true for the tokens that stand for text, which include <unk>.
func (e *emitter) isText(ids string) string {
	afterControls := e.Op("Greater", ids, e.Int(int(vocab.End)))
	return e.Op("Or", afterControls, e.Op("Equal", ids, e.Int(int(vocab.Unknown))))
}
