package export

import (
	"strconv"

	"nmtx/graph"
	"nmtx/internal/onnx"
	"nmtx/models/vocab"
)

// beam is what one step of the search hands to the next. Each sentence has a row of slots: one at
// first, and then as many as the beam is wide. A hypothesis that has ended keeps its slot, but only
// those that are live have a row in the decoder.
type beam struct {
	scores    string // [sentences, slots] log-probabilities
	live      string // [sentences, slots]
	rowOfSlot string // [sentences, slots]; any row where the slot is not live
	history   string // [sentences·slots, steps]: the tokens, from vocab.Start on
	attended  string // like history: the source position that each token attended to most
	slotOfRow string // [rows]
	words     string // [rows]: the last token of each
	// Hypotheses with one parent have one state, so it is carried and multiplied once.
	stateOfRow string // [rows]
	state      []string
	// ended is [sentences, 1]: the best log-probability per token that has ended. A search with no margin lacks it.
	ended string

	// These describe the step that made the beam, and are not carried.
	parentSlot string // [sentences·slots]
	anyLive    string // a scalar
}

// carried is one tensor that a loop hands from one turn to the next.
type carried struct {
	hint string
	name *string
	kind onnx.Type
	dims []string
}

// tensors lists the beam's tensors. Sizes change from step to step, so each gets a name from newName.
func (b *beam) tensors(newName func(hint string) string, state []*value) []carried {
	slots := []string{"sentences", newName("slots")}
	rows := []string{newName("rows")}
	parents := newName("parents")
	steps := []string{newName("hypotheses"), newName("steps")}
	all := []carried{
		{"scores", &b.scores, onnx.Float, slots},
		{"history", &b.history, onnx.Int64, steps},
		{"attended", &b.attended, onnx.Int64, steps},
		{"live", &b.live, onnx.Bool, slots},
		{"row_of_slot", &b.rowOfSlot, onnx.Int64, slots},
		{"slot_of_row", &b.slotOfRow, onnx.Int64, rows},
		{"words", &b.words, onnx.Int64, rows},
	}
	if len(state) > 0 {
		all = append(all, carried{"state_of_row", &b.stateOfRow, onnx.Int64, rows})
	}
	for i, v := range state {
		all = append(all, carried{"state", &b.state[i], onnx.Float, []string{parents, strconv.Itoa(v.cols)}})
	}
	if b.ended != "" {
		all = append(all, carried{"ended", &b.ended, onnx.Float, []string{"sentences", "1"}})
	}
	return all
}

// unnamed leaves it to onnx.Loop to name the sizes.
func unnamed(string) string { return "" }

// carryBeam makes a loop carry a beam that has no state. It returns the beam at the start of a turn.
func carryBeam(l *onnx.Loop, first beam) (now beam, all []*onnx.Carried) {
	now = first
	for _, t := range now.tensors(unnamed, nil) {
		c := l.Carry(t.hint, *t.name, t.kind, t.dims...)
		*t.name = c.Now
		all = append(all, c)
	}
	return now, all
}

// setNext says what the beam of carryBeam is at the end of a turn.
func setNext(all []*onnx.Carried, next beam) {
	for i, t := range next.tensors(unnamed, nil) {
		all[i].Next = *t.name
	}
}

// lastBeam returns the beam of carryBeam after its loop.
func lastBeam(all []*onnx.Carried, first beam) beam {
	last := first
	for i, t := range last.tensors(unnamed, nil) {
		*t.name = all[i].Last
	}
	return last
}

// advance keeps the likeliest continuations of each sentence's hypotheses.
func (s *search) advance(step string, hidden *value, state []graph.Value) (next beam) {
	now := s.now
	pad := s.Int(int(vocab.Pad))
	probabilities, words := s.choice.likeliest(s, hidden, step) // [sentences, slots, width]
	live := s.Unsqueeze(now.live, 2)
	gains := s.Op("Where", live, s.logarithm(probabilities), s.afterEnd)
	candidates := s.Op("Add", gains, s.Unsqueeze(now.scores, 2))
	scores, chosen := s.Top(s.Reshape(candidates, 0, -1), s.width)
	word := s.Pick(s.Reshape(s.Op("Where", live, words, pad), 0, -1), chosen)
	parent := s.Op("Div", chosen, s.width)
	if s.margin != "" {
		scores, next.ended = s.prune(step, scores, word)
	}

	next.parentSlot = s.Flat(s.Op("Add", parent, s.Op("Mul", s.sentences, s.Size(now.scores, 1))))
	extend := func(past, latest string) string {
		return s.Join(1, s.Op("Gather", past, next.parentSlot), s.Reshape(latest, -1, 1))
	}
	place := s.ArgMax(s.attention)
	next.scores = scores
	next.history = extend(now.history, word)
	next.attended = extend(now.attended, s.Op("Gather", s.Flat(place), next.parentSlot))
	withinLimit := s.Op("Less", s.Op("Add", step, s.Int(1)), s.limits)
	goesOn := s.Op("And", withinLimit, s.Op("Greater", scores, s.Float(impossible/2)))
	next.live = s.Op("And", s.isWord(word), goesOn)

	var liveUpTo string
	next.slotOfRow, liveUpTo, next.anyLive = s.placesOf(s.Flat(next.live), s.width)
	next.rowOfSlot = s.ReshapeLike(s.Op("Max", s.Op("Sub", liveUpTo, s.Int(1)), s.Int(0)), scores)
	next.words = s.Op("Gather", s.Flat(word), next.slotOfRow)
	if len(state) == 0 {
		return next
	}
	parents, stateOfRow := s.Distinct(s.Op("Gather", s.Flat(s.Pick(now.rowOfSlot, parent)), next.slotOfRow))
	next.stateOfRow = stateOfRow
	for _, v := range state {
		next.state = append(next.state, s.Op("Gather", s.tensor(v), parents))
	}
	return next
}

// placesOf takes a vector with perSentence flags for each sentence. It returns the places of the true ones, how many
// are true up to each place, and whether any is. If none is, it returns the last place, since not every provider
// takes an empty tensor.
func (s *search) placesOf(flags, perSentence string) (places, upTo, anyTrue string) {
	b := s.once
	size := b.Op("Mul", b.Size(s.lengths, 0), perSentence)
	oneAtLast := b.Cast(b.Op("Equal", b.Count(size), b.Op("Sub", size, b.Int(1))), onnx.Int64)
	upTo = s.Op("CumSum", s.Cast(flags, onnx.Int64), s.Int(0))
	places = s.Flat(s.Op("NonZero", s.Op("Or", flags, s.Op("Less", upTo, oneAtLast))))
	return places, upTo, s.Op("Greater", s.Op("Gather", upTo, s.Int(-1)), s.Int(0))
}

// logarithm is taken after the softmax and the top-k, which more providers have than LogSoftmax.
func (s *search) logarithm(probabilities string) string {
	least := s.Float(tiny)
	possible := s.Op("Greater", probabilities, least)
	return s.Op("Where", possible, s.Op("Log", s.Op("Max", probabilities, least)), s.Float(impossible))
}

// isWord is true for the tokens that are written, which <unk> is one of.
func (s *search) isWord(ids string) string {
	afterControls := s.Op("Greater", ids, s.Int(int(vocab.End)))
	return s.Op("Or", afterControls, s.Op("Equal", ids, s.Int(int(vocab.Unknown))))
}
