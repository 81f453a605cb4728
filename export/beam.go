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
}

// carried is one tensor that a loop hands from one turn to the next.
type carried struct {
	hint string
	name *string
	kind onnx.Type
	dims []string
}

// tensors lists the beam's tensors. Sizes change from step to step, so each gets a new name.
func (b *beam) tensors(e *emitter, state []graph.Value) []carried {
	slots := []string{"sentences", e.NewName("slots")}
	rows := []string{e.NewName("rows")}
	parents := e.NewName("parents")
	steps := []string{e.NewName("hypotheses"), e.NewName("steps")}
	all := []carried{
		{"scores", &b.scores, onnx.Float, slots},
		{"history", &b.history, onnx.Int64, steps},
		{"attended", &b.attended, onnx.Int64, steps},
		{"live", &b.live, onnx.Bool, slots},
		{"row_of_slot", &b.rowOfSlot, onnx.Int64, slots},
		{"slot_of_row", &b.slotOfRow, onnx.Int64, rows},
		{"words", &b.words, onnx.Int64, rows},
		{"state_of_row", &b.stateOfRow, onnx.Int64, rows},
	}
	for i, v := range state {
		all = append(all, carried{"state", &b.state[i], onnx.Float, []string{parents, strconv.Itoa(e.values[v].cols)}})
	}
	return all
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

	parentSlot := s.Flat(s.Op("Add", parent, s.Op("Mul", s.sentences, s.Size(now.scores, 1))))
	extend := func(past, latest string) string {
		return s.Join(1, s.Op("Gather", past, parentSlot), s.Reshape(latest, -1, 1))
	}
	_, place := s.Top(s.attention, s.Ints(1))
	next.scores = scores
	next.history = extend(now.history, word)
	next.attended = extend(now.attended, s.Op("Gather", s.Flat(place), parentSlot))
	withinLimit := s.Op("Less", s.Op("Add", step, s.Int(1)), s.limits)
	goesOn := s.Op("And", withinLimit, s.Op("Greater", scores, s.Float(impossible/2)))
	next.live = s.Op("And", s.isWord(word), goesOn)

	flags := s.Flat(next.live)
	next.slotOfRow = s.Flat(s.Op("NonZero", flags))
	liveUpTo := s.Op("CumSum", s.Cast(flags, onnx.Int64), s.Int(0))
	next.rowOfSlot = s.ReshapeLike(s.Op("Max", s.Op("Sub", liveUpTo, s.Int(1)), s.Int(0)), scores)
	next.words = s.Op("Gather", s.Flat(word), next.slotOfRow)
	parents, stateOfRow := s.Distinct(s.Op("Gather", s.Flat(s.Pick(now.rowOfSlot, parent)), next.slotOfRow))
	next.stateOfRow = stateOfRow
	for _, v := range state {
		next.state = append(next.state, s.Op("Gather", s.tensor(v), parents))
	}
	return next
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
