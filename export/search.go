package export

import (
	"strconv"

	"nmtx/graph"
	"nmtx/internal/modelfile"
	"nmtx/internal/onnx"
	"nmtx/models"
	"nmtx/models/vocab"
)

// The pruning margins that a file recommends, as log-probabilities. Dropping the hypotheses that have fallen
// further behind spares the decoder their rows.
const (
	sequenceMargin      = 1.2
	recurrentInt8Margin = 2
)

// search writes the beam search as a Loop whose body is one step of any models.Network.
type search struct {
	*emitter
	// loops holds the Loop over the steps, after any Loop around it.
	loops []*onnx.Loop
	step  string // a scalar, from 0
	now   beam   // as the step begins

	// These are computed once for a batch.
	width     string // [1]
	margin    string // a scalar
	banUnk    string // a scalar: 1 rules out <unk>
	sentences string // [sentences, 1]: 0, 1, ...
	lengths   string // [sentences, 1]: the source tokens of each sentence
	limits    string // [sentences, 1]: the most steps
	prefix    string // [sentences, prefix steps]
}

// writeSearch writes the whole graph: the encoder, the beam search and the final ranking.
func writeSearch(e *emitter, t *models.Translator, list *Shortlist) {
	s := &search{emitter: e}
	encoded, firstState := e.encode(t)
	output := outputLayer{Dense: t.Network.Output(), list: list}
	s.addInputs(e.tensor(encoded.Lengths), output.choices())
	first := s.firstBeam()

	var cache *rounds
	if e.source == nil {
		s.loops = []*onnx.Loop{e.NewLoop(modelfile.StepGraph)}
		e.decoder = s
	} else {
		cache = newRounds(s)
		e.decoder = cache
	}
	steps := s.loops[len(s.loops)-1]
	carried := s.carryBeam(first)
	e.Builder, s.step = steps.Body, steps.Iteration
	if cache != nil {
		cache.begin(first, carried)
	}

	hidden := s.decode(t.Network, encoded, firstState)
	if cache != nil {
		cache.refineLinks()
	}
	next, anyLive := s.advance(output.nextTokens(s, hidden))
	for i, tensor := range next.tensors() {
		carried[i].inner().Next = *tensor.name
	}

	limit := s.once.With("ReduceMax", attrs{"keepdims": 0}, s.limits)
	if cache == nil {
		steps.Close(limit, anyLive)
	} else {
		cache.end(next, anyLive, carried, limit)
	}
	e.Builder = e.once
	s.rank(beamOf(carried, func(c loopState) string { return c[0].Last }))
}

// addInputs adds the inputs that steer the search. lengths is [sentences], and the output layer scores
// at least the given number of choices.
func (s *search) addInputs(lengths string, choices int) {
	s.lengths = s.Unsqueeze(lengths, 1)
	s.sentences = s.Unsqueeze(s.Count(s.Size(lengths, 0)), 1)

	// A caller that gives only the width gets a margin that prunes nothing.
	const noMargin = 2e9
	settings := s.Join(0, s.Input(modelfile.Beam, onnx.Int64, "beam_settings"), s.Ints(noMargin))
	s.width = s.Op("Min", s.Op("Gather", settings, s.Ints(0)), s.Ints(choices))
	s.margin = s.Op("Div", s.Cast(s.Op("Gather", settings, s.Int(1)), onnx.Float), s.Float(modelfile.MarginUnits))
	s.banUnk = s.Op("Squeeze", s.Input(modelfile.BanUnknown, onnx.Int64, "1"))

	s.prefix = s.Input(modelfile.Prefix, onnx.Int64, "sentences", "prefix_steps")
	factor := models.LengthFactor
	if s.source != nil {
		factor = models.SequenceLengthFactor
	}
	limits := s.Op("Add", s.Op("Mul", s.lengths, s.Int(factor)), s.Int(models.LengthSlack))
	s.limits = s.Op("Max", limits, s.Unsqueeze(s.countTokens(s.prefix), 1))
}

// loopState is a tensor that is carried through each of search.loops.
type loopState []*onnx.Carried

func (c loopState) inner() *onnx.Carried { return c[len(c)-1] }

// carry declares a tensor that starts as first and that each step passes to the next.
func (s *search) carry(hint, first string, kind onnx.Type, dims ...string) (state loopState) {
	for i, loop := range s.loops {
		state = append(state, loop.Carry(hint, first, kind, dims...))
		first = state[i].Now
		if i > 0 {
			state[i-1].Next = state[i].Last
		}
	}
	return state
}

// decode writes one step of the network, and returns the input of the output layer.
// Hypotheses that share their last token or their parent share the products of those too.
func (s *search) decode(network models.Network, encoded models.Memory, firstState []graph.Value) *value {
	tokens := s.add(value{name: s.now.tokens, scope: targetRows})
	if len(firstState) == 0 {
		return s.values[network.Step(s.emitter, tokens, encoded, nil)]
	}
	distinct, tokenOfRow := s.Distinct(s.now.tokens)
	tokens = s.repeated(&value{name: distinct, scope: targetRows}, tokenOfRow)
	parents, parentOfRow := s.Distinct(s.now.parentRow)
	var carried []loopState
	var state []graph.Value
	for i, v := range firstState {
		first := s.values[v]
		carried = append(carried, s.carry("state", s.floats(first), onnx.Float, "", strconv.Itoa(first.cols)))
		ofParents := s.Op("Gather", carried[i].inner().Now, parents)
		state = append(state, s.repeated(first.heldBy(ofParents), parentOfRow))
	}
	hidden := network.Step(s.emitter, tokens, encoded, state)
	for i, v := range state {
		carried[i].inner().Next = s.tensor(v)
	}
	return s.values[hidden]
}

func (s *search) position() string { return s.step }

func (s *search) spread(rows string) string { return s.Op("Gather", rows, s.now.rowOfSlot) }

func (s *search) gather(slots string) string { return s.Op("Gather", s.Rows(slots), s.now.slotOfRow) }

func (s *search) recur(cols int, update func(previous string) string) string {
	zeros := s.once.Op("Expand", s.once.Float(0), s.once.Join(0, s.once.Size(s.lengths, 0), s.once.Ints(cols)))
	state := s.carry("state", zeros, onnx.Float, "", strconv.Itoa(cols)).inner()
	state.Next = update(s.Op("Gather", state.Now, s.now.parentRow))
	return state.Next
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
