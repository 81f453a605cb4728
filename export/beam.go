package export

import (
	"nmtx/internal/onnx"
	"nmtx/models/vocab"
)

// beam names the tensors that one step of the search passes to the next. Each sentence has a slot for each
// hypothesis: one at first, and then as many as the beam is wide. A hypothesis that has ended keeps its slot,
// but only the live ones have a row in the decoder.
type beam struct {
	scores        string // [sentences, slots]: log-probabilities
	rowOfSlot     string // [sentences, slots]; noRow where the slot is not live
	history       string // [sentences·slots, steps]: the tokens, from vocab.Start on
	attended      string // like history: the source position that each token attended to most
	bestEnded     string // [sentences, 1]: the best log-probability per token of a hypothesis that has ended
	tokens        string // [rows]: each row's last token
	sentenceOfRow string // [rows]
	parentRow     string // [rows]: the row of the previous step that each row continues
}

const noRow = -1

// beamTensor describes one of a beam's fields to a Loop.
type beamTensor struct {
	hint string
	name *string
	kind onnx.Type
	dims []string
}

// tensors lists the fields in the order in which the fused operation BeamStep reads and writes them.
func (b *beam) tensors() []beamTensor {
	slots, steps, rows := []string{"sentences", ""}, []string{"", ""}, []string{""}
	return []beamTensor{
		{"scores", &b.scores, onnx.Float, slots},
		{"row_of_slot", &b.rowOfSlot, onnx.Int64, slots},
		{"history", &b.history, onnx.Int64, steps},
		{"attended", &b.attended, onnx.Int64, steps},
		{"best_ended", &b.bestEnded, onnx.Float, []string{"sentences", "1"}},
		{"tokens", &b.tokens, onnx.Int64, rows},
		{"sentence_of_row", &b.sentenceOfRow, onnx.Int64, rows},
		{"parent_row", &b.parentRow, onnx.Int64, rows},
	}
}

func (b *beam) names() (names []string) {
	for _, tensor := range b.tensors() {
		names = append(names, *tensor.name)
	}
	return names
}

// firstBeam has one hypothesis for each sentence, which holds vocab.Start.
func (s *search) firstBeam() beam {
	start, rows := s.Int(int(vocab.Start)), s.Flat(s.sentences)
	return beam{
		scores:        s.Fill(s.Float(0), s.sentences),
		rowOfSlot:     s.sentences,
		history:       s.Fill(start, s.sentences),
		attended:      s.Fill(s.Int(0), s.sentences),
		bestEnded:     s.Fill(s.Float(impossible), s.sentences),
		tokens:        s.Fill(start, rows),
		sentenceOfRow: rows,
		parentRow:     rows,
	}
}

// advance writes the fused operation BeamStep, which keeps the likeliest continuations of each sentence's
// hypotheses. logProbs and tokens are [rows, width].
func (s *search) advance(logProbs, tokens string) (next beam, anyLive string) {
	var previousLinks string
	if s.readLinks != "" {
		carried := s.loop.Carry("links", s.once.Fill(s.once.Float(0), s.sentences), onnx.Float, "", "")
		previousLinks, carried.Next = carried.Now, s.links
	}
	given := s.now
	given.tokens = tokens
	inputs := append(given.names(), logProbs, s.step, s.limits, s.margin,
		s.source.lengths, s.links, s.readLinks, previousLinks)
	out := s.call("BeamStep", attrs{"frame": len(s.source.before)}, inputs, func() []string {
		next, anyLive := s.nextBeam(logProbs, tokens, previousLinks)
		return append(next.names(), anyLive)
	})
	for i, tensor := range next.tensors() {
		*tensor.name = out[i]
	}
	return next, out[len(out)-1]
}

func (s *search) nextBeam(logProbs, tokens, previousLinks string) (next beam, anyLive string) {
	now := s.now
	live := s.Unsqueeze(s.Op("Greater", now.rowOfSlot, s.Int(noRow)), 2)
	ofSlots := func(ofRows, otherwise string) string {
		return s.Op("Where", live, s.slots.spread(s.Builder, ofRows), otherwise)
	}
	// A hypothesis that has ended has one continuation, which is padding.
	candidates := s.Op("Add", ofSlots(logProbs, s.onlyFirst()), s.Unsqueeze(now.scores, 2))
	scores, chosen := s.Top(s.Reshape(candidates, 0, -1), s.width)
	token := s.Pick(s.Reshape(ofSlots(tokens, s.Int(int(vocab.Pad))), 0, -1), chosen)
	parent := s.Op("Div", chosen, s.width)
	continues := s.isText(token)
	next.scores, next.bestEnded = s.prune(scores, token, continues)

	linkOfSlot := func(weights string) string { return s.Reshape(ofSlots(s.strongestLink(weights), s.Int(0)), -1, 1) }
	if previousLinks != "" {
		// Now that the decoder has read each row's last token, its link is chosen again: by the product of the
		// attention that chose the token and the attention that it gets as an input.
		const leastWeight = 1e-30
		both := s.Op("Mul", s.ofParents(previousLinks), s.Op("Add", s.readLinks, s.Float(leastWeight)))
		isLast := s.Op("Equal", s.Count(s.Size(now.attended, 1)), s.step)
		now.attended = s.Op("Where", s.Op("And", s.Reshape(live, -1, 1), isLast), linkOfSlot(both), now.attended)
	}
	parentSlot := s.Flat(s.Op("Add", parent, s.Op("Mul", s.sentences, s.Size(now.scores, 1))))
	next.history = s.Join(1, s.Op("Gather", now.history, parentSlot), s.Reshape(token, -1, 1))
	next.attended = s.Op("Gather", s.Join(1, now.attended, linkOfSlot(s.links)), parentSlot)

	withinLimit := s.Op("Less", s.Op("Add", s.step, s.Int(1)), s.limits)
	possible := s.Op("Greater", next.scores, s.Float(impossible/2))
	stillLive := s.Flat(s.Op("And", continues, s.Op("And", withinLimit, possible)))
	liveUpTo := s.Op("CumSum", s.Cast(stillLive, onnx.Int64), s.Int(0))
	next.rowOfSlot = s.ReshapeLike(s.Op("Where", stillLive, s.Op("Sub", liveUpTo, s.Int(1)), s.Int(noRow)), scores)
	// If no hypothesis is live, the last slot still gets a row, since not every provider takes an empty tensor.
	slotOfRow := s.Flat(s.Op("NonZero", s.Op("Or", stillLive, s.Op("Less", liveUpTo, s.oneAtLastSlot()))))
	next.tokens = s.Op("Gather", s.Flat(token), slotOfRow)
	next.sentenceOfRow = s.Op("Div", slotOfRow, s.width)
	next.parentRow = s.Op("Gather", s.Flat(s.Pick(now.rowOfSlot, parent)), slotOfRow)
	return next, s.Op("Greater", s.Op("Gather", liveUpTo, s.Int(-1)), s.Int(0))
}

// onlyFirst returns the log-probabilities of a row that has one continuation: [width].
func (s *search) onlyFirst() string {
	b := s.once
	return b.Op("Where", b.Op("Equal", b.Count(s.width), b.Int(0)), b.Float(0), b.Float(impossible))
}

// oneAtLastSlot returns [sentences·width]: zeros, and then a 1.
func (s *search) oneAtLastSlot() string {
	b := s.once
	size := b.Op("Mul", b.Size(s.sentences, 0), s.width)
	return b.Cast(b.Op("Equal", b.Count(size), b.Op("Sub", size, b.Int(1))), onnx.Int64)
}

// strongestLink takes attention weights of [rows, places], and returns the position of each row's greatest weight among
// the tokens of its sentence, counted without the tokens that the network adds: [rows, 1].
func (s *search) strongestLink(weights string) string {
	b, frame := s.once, len(s.source.before)
	position := b.Op("Sub", b.Count(s.source.grid.places), b.Int(frame))
	isToken := b.Op("And", b.Op("Greater", position, b.Int(-1)), b.Op("Less", position, s.source.lengths))
	mask := b.Op("Where", isToken, b.Float(0), b.Float(impossible))
	return s.Op("Sub", s.ArgMax(s.Op("Add", weights, s.Op("Gather", mask, s.sentenceOfRow))), s.Int(frame))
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
