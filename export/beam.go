package export

import (
	"nmtx/internal/onnx"
	"nmtx/models/vocab"
)

// beam names the tensors that one step of the search passes to the next. Each sentence has a slot for each
// hypothesis: one at first, and then as many as the beam is wide. A hypothesis that has ended keeps its slot,
// but only the live ones have a row in the decoder.
type beam struct {
	scores    string // [sentences, slots]: log-probabilities
	live      string // [sentences, slots]
	rowOfSlot string // [sentences, slots]; any row where the slot is not live
	history   string // [sentences·slots, steps]: the tokens, from vocab.Start on
	attended  string // like history: the source position that each token attended to most
	bestEnded string // [sentences, 1]: the best log-probability per token of a hypothesis that has ended
	slotOfRow string // [rows], counted through all sentences
	tokens    string // [rows]: the last token of each
	parentRow string // [rows]: the row of the previous step that each continues

	// parentSlot is [sentences·slots]. It describes the step that made the beam, and is not carried.
	parentSlot string
}

// beamTensor describes one of a beam's fields to a Loop.
type beamTensor struct {
	hint string
	name *string
	kind onnx.Type
	dims []string
}

func (b *beam) tensors() []beamTensor {
	slots, steps, rows := []string{"sentences", ""}, []string{"", ""}, []string{""}
	return []beamTensor{
		{"scores", &b.scores, onnx.Float, slots},
		{"history", &b.history, onnx.Int64, steps},
		{"attended", &b.attended, onnx.Int64, steps},
		{"live", &b.live, onnx.Bool, slots},
		{"row_of_slot", &b.rowOfSlot, onnx.Int64, slots},
		{"best_ended", &b.bestEnded, onnx.Float, []string{"sentences", "1"}},
		{"slot_of_row", &b.slotOfRow, onnx.Int64, rows},
		{"tokens", &b.tokens, onnx.Int64, rows},
		{"parent_row", &b.parentRow, onnx.Int64, rows},
	}
}

// firstBeam has one hypothesis for each sentence, which holds vocab.Start.
func (s *search) firstBeam() beam {
	start, rows := s.Int(int(vocab.Start)), s.Flat(s.sentences)
	return beam{
		scores:    s.Fill(s.Float(0), s.lengths),
		live:      s.Op("Equal", s.lengths, s.lengths),
		rowOfSlot: s.sentences,
		history:   s.Fill(start, s.lengths),
		attended:  s.Fill(s.Int(0), s.lengths),
		bestEnded: s.Fill(s.Float(impossible), s.lengths),
		slotOfRow: rows,
		tokens:    s.Fill(start, rows),
		parentRow: rows,
	}
}

// carryBeam makes the loops carry a beam that starts as first, and sets s.now.
func (s *search) carryBeam(first beam) (carried []loopState) {
	for _, t := range first.tensors() {
		carried = append(carried, s.carry(t.hint, *t.name, t.kind, t.dims...))
	}
	s.now = beamOf(carried, func(c loopState) string { return c.inner().Now })
	return carried
}

// beamOf returns the beam of carryBeam at the point of the loops that name chooses.
func beamOf(carried []loopState, name func(loopState) string) (b beam) {
	for i, t := range b.tensors() {
		*t.name = name(carried[i])
	}
	return b
}

// advance keeps the likeliest continuations of each sentence's hypotheses. logProbs and tokens are [rows, width].
func (s *search) advance(logProbs, tokens string) (next beam, anyLive string) {
	now := s.now
	live := s.Unsqueeze(now.live, 2)
	// A hypothesis that has ended has one continuation, which is padding.
	gains := s.Op("Where", live, s.spread(logProbs), s.onlyFirst())
	candidates := s.Op("Add", gains, s.Unsqueeze(now.scores, 2))
	scores, chosen := s.Top(s.Reshape(candidates, 0, -1), s.width)
	token := s.Pick(s.Reshape(s.Op("Where", live, s.spread(tokens), s.Int(int(vocab.Pad))), 0, -1), chosen)
	parent := s.Op("Div", chosen, s.width)
	continues := s.isText(token)
	next.scores, next.bestEnded = s.prune(scores, token, continues)

	next.parentSlot = s.Flat(s.Op("Add", parent, s.Op("Mul", s.sentences, s.Size(now.scores, 1))))
	extend := func(past, latest string) string {
		return s.Join(1, s.Op("Gather", past, next.parentSlot), s.Reshape(latest, -1, 1))
	}
	next.history = extend(now.history, token)
	next.attended = extend(now.attended, s.Op("Gather", s.Flat(s.ArgMax(s.linkWeights)), next.parentSlot))
	withinLimit := s.Op("Less", s.Op("Add", s.step, s.Int(1)), s.limits)
	possible := s.Op("Greater", next.scores, s.Float(impossible/2))
	next.live = s.Op("And", continues, s.Op("And", withinLimit, possible))

	var liveUpTo string
	next.slotOfRow, liveUpTo, anyLive = s.indicesOf(s.Flat(next.live), s.width)
	next.rowOfSlot = s.ReshapeLike(s.Op("Max", s.Op("Sub", liveUpTo, s.Int(1)), s.Int(0)), scores)
	next.tokens = s.Op("Gather", s.Flat(token), next.slotOfRow)
	next.parentRow = s.Op("Gather", s.Flat(s.Pick(now.rowOfSlot, parent)), next.slotOfRow)
	return next, anyLive
}

// onlyFirst returns the log-probabilities of a row that has one continuation: [width].
func (s *search) onlyFirst() string {
	b := s.once
	return b.Op("Where", b.Op("Equal", b.Count(s.width), b.Int(0)), b.Float(0), b.Float(impossible))
}

// prune rules out the hypotheses that lie more than the margin behind the best of their sentence. One that has ended
// competes with its log-probability per token, as it will in the final ranking. The arguments are [sentences, slots].
func (s *search) prune(scores, tokens, continues string) (pruned, bestEnded string) {
	never := s.Float(impossible)
	bestOf := func(chosen, yes, no string) string {
		return s.With("ReduceMax", attrs{"axes": []int{1}}, s.Op("Where", chosen, yes, no))
	}
	length := s.Cast(s.Op("Add", s.step, s.Int(1)), onnx.Float)
	endsNow := bestOf(s.Op("Equal", tokens, s.Int(int(vocab.End))), scores, never)
	bestEnded = s.Op("Max", s.now.bestEnded, s.Op("Div", endsNow, length))
	// If all ended hypotheses have been pushed out of the beam, they must prune no others, or none might be left.
	anyEnded := s.Op("Greater", bestOf(continues, never, scores), s.Float(impossible/2))
	bestEnded = s.Op("Where", anyEnded, bestEnded, never)
	best := s.Op("Max", bestOf(continues, scores, never), s.Op("Mul", bestEnded, length))
	hopeless := s.Op("And", continues, s.Op("Less", scores, s.Op("Sub", best, s.margin)))
	return s.Op("Where", hopeless, never, scores), bestEnded
}

// indicesOf takes a vector with perSentence flags for each sentence. It returns the indices of the true ones, their
// running count, and whether there is any. If there is none, it returns the last index, since not every provider
// takes an empty tensor.
func (s *search) indicesOf(flags, perSentence string) (indices, upTo, anyTrue string) {
	b := s.once
	size := b.Op("Mul", b.Size(s.lengths, 0), perSentence)
	oneAtLast := b.Cast(b.Op("Equal", b.Count(size), b.Op("Sub", size, b.Int(1))), onnx.Int64)
	upTo = s.Op("CumSum", s.Cast(flags, onnx.Int64), s.Int(0))
	indices = s.Flat(s.Op("NonZero", s.Op("Or", flags, s.Op("Less", upTo, oneAtLast))))
	return indices, upTo, s.Op("Greater", s.Op("Gather", upTo, s.Int(-1)), s.Int(0))
}
