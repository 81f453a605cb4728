package export

import (
	"strconv"

	"nmtx/graph"
	"nmtx/internal/onnx"
	"nmtx/internal/store/modelfile"
	"nmtx/models"
	"nmtx/models/vocab"
)

// encode adds the inputs of the source and its factors, and the encoder.
func (e *emitter) encode(t *models.Translator) (models.Memory, []graph.Value) {
	input := func(name string) string { return e.input(name, onnx.Int64, "sentences", "length") }
	sequence := func(ids string) graph.Value { return e.add(value{name: e.transpose(ids, 1, 0)}) }
	words := input(modelfile.Source)
	isWord := e.cast(e.op("Greater", words, e.int(int(vocab.Pad))), onnx.Int64)
	lengths := e.with("ReduceSum", attrs{"keepdims": 0}, isWord, e.ints(1))
	source := models.Source{Words: sequence(words), Lengths: e.add(value{name: lengths})}
	for _, f := range t.Factors {
		source.Factors = append(source.Factors, sequence(input(modelfile.FactorInput(f.Name))))
	}
	return t.Network.Encode(e, source, nil)
}

// beam is what one step of the search hands to the next. Each sentence has a row of slots: one at
// first, and then as many as the beam is wide. A hypothesis that has ended keeps its slot, but only
// those that are live have a row in the decoder.
type beam struct {
	scores    string // [sentences, slots] log-probabilities
	live      string // [sentences, slots]
	rowOfSlot string // [sentences, slots]; any row where the slot is not live
	history   string // [sentences·slots, steps], from vocab.Start on
	attended  string // like history
	slotOfRow string // [rows]
	words     string // [rows]: the last of each
	// Hypotheses with one parent have one state, so it is carried and multiplied once.
	stateOfRow string // [rows]
	state      []string
}

// carried is one tensor of a beam.
type carried struct {
	hint string
	name *string
	kind onnx.Type
	dims []string
}

// tensors lists the beam's tensors. Sizes change from step to step, so each gets a new name.
func (b *beam) tensors(e *emitter, state []graph.Value) []carried {
	slots, rows, parents := []string{"sentences", e.name("slots")}, e.name("rows"), e.name("parents")
	steps := []string{e.name("hypotheses"), e.name("steps")}
	all := []carried{
		{"scores", &b.scores, onnx.Float, slots}, {"history", &b.history, onnx.Int64, steps}, {"attended", &b.attended, onnx.Int64, steps},
		{"live", &b.live, onnx.Bool, slots}, {"row_of_slot", &b.rowOfSlot, onnx.Int64, slots},
		{"slot_of_row", &b.slotOfRow, onnx.Int64, []string{rows}}, {"words", &b.words, onnx.Int64, []string{rows}},
		{"state_of_row", &b.stateOfRow, onnx.Int64, []string{rows}},
	}
	for i, v := range state {
		all = append(all, carried{"state", &b.state[i], onnx.Float, []string{parents, strconv.Itoa(e.values[v].cols)}})
	}
	return all
}

// search writes the beam search. It implements grid.
type search struct {
	*emitter
	network models.Network
	choice  outputLayer
	now     beam
	// These are computed once for a batch.
	width     string  // [1]
	ban       string  // a scalar: 1 rules out <unk>
	sentences string  // [sentences, 1]: 0, 1, ...
	lengths   string  // [sentences, 1]
	limits    string  // [sentences, 1]: the most steps
	stay      string  // [width]: the log-probabilities of what follows the end
	prefix    *prefix // nil with a shortlist
}

func (s *search) spread(rows string) string { return s.op("Gather", rows, s.now.rowOfSlot) }

func (s *search) gather(grid string) string { return s.op("Gather", s.rows(grid), s.now.slotOfRow) }

// translator writes the whole graph: the encoder, the search as a Loop, and the ranking.
func (s *search) translator(t *models.Translator) {
	memory, state := s.encode(t)
	lengths := s.unsqueeze(s.tensor(memory.Lengths), 1)
	rows := s.count(s.size(lengths, 0))
	s.width = s.op("Min", s.input(modelfile.Beam, onnx.Int64, "1"), s.ints(s.choice.choices()))
	s.ban = s.op("Squeeze", s.input(modelfile.BanUnknown, onnx.Int64, "1"))
	s.sentences, s.lengths = s.unsqueeze(rows, 1), lengths
	s.limits = s.op("Add", s.op("Mul", lengths, s.int(models.LengthFactor)), s.int(models.LengthSlack))
	s.stay = s.op("Where", s.op("Equal", s.count(s.width), s.int(0)), s.float(0), s.float(impossible))
	if _, ok := s.choice.(allWords); ok {
		s.prefix = s.newPrefix()
	}

	// A cast, since onnx-go cannot read a stored boolean.
	yes, start := s.cast(s.int(1), onnx.Bool), s.int(int(vocab.Start))
	first := beam{
		scores: s.fill(s.float(0), lengths), live: s.fill(yes, lengths), rowOfSlot: s.sentences,
		history: s.fill(start, lengths), attended: s.fill(s.int(0), lengths), slotOfRow: rows, words: s.fill(start, rows), stateOfRow: rows,
	}
	for _, v := range state {
		first.state = append(first.state, s.tensor(v))
	}
	inputs := []string{s.with("ReduceMax", attrs{"keepdims": 0}, s.limits), yes}
	for _, t := range first.tensors(s.emitter, state) {
		inputs = append(inputs, *t.name)
	}
	body := s.body(memory, state)
	last := s.node("Loop", attrs{"body": body}, len(inputs)-2, inputs...)
	s.rank(last[0], last[1], last[2])
}

// body writes one step as the body of a Loop.
func (s *search) body(memory models.Memory, first []graph.Value) *onnx.Graph {
	s.builder, s.grid = s.once.inner(modelfile.StepGraph), s
	defer func() { s.builder = s.once }()

	step := s.input("step", onnx.Int64)
	s.input("running", onnx.Bool)
	s.now.state = make([]string, len(first))
	for _, t := range s.now.tensors(s.emitter, first) {
		*t.name = s.input(s.name(t.hint), t.kind, t.dims...)
	}
	state := s.rename(first, s.now.state)
	for i, v := range state {
		state[i] = s.repeated(s.values[v], s.now.stateOfRow)
	}
	words, wordOfRow := s.distinct(s.now.words)
	hidden := s.network.Step(s, s.repeated(&value{name: words}, wordOfRow), memory, state)
	next := s.advance(step, s.values[hidden], state)

	s.output("any_live", s.op("Greater", s.op("Squeeze", s.size(next.words, 0)), s.int(0)), onnx.Bool)
	for _, t := range next.tensors(s.emitter, state) {
		s.output(s.name("next_"+t.hint), *t.name, t.kind, t.dims...)
	}
	return s.Graph
}

// rename returns values like the given ones, held by other tensors.
func (e *emitter) rename(values []graph.Value, names []string) (renamed []graph.Value) {
	for i, v := range values {
		renamed = append(renamed, e.add(value{name: names[i], cols: e.values[v].cols, bounds: e.values[v].bounds}))
	}
	return renamed
}

// advance keeps the likeliest continuations of each sentence's hypotheses.
func (s *search) advance(step string, hidden *value, state []graph.Value) (next beam) {
	now, pad := s.now, s.int(int(vocab.Pad))
	probabilities, words := s.choice.likeliest(s, hidden, step) // [sentences, slots, width]
	live := s.unsqueeze(now.live, 2)
	candidates := s.op("Add", s.op("Where", live, s.logarithm(probabilities), s.stay), s.unsqueeze(now.scores, 2))
	scores, chosen := s.top(s.reshape(candidates, 0, -1), s.width)
	word := s.pick(s.reshape(s.op("Where", live, words, pad), 0, -1), chosen)
	parent := s.op("Div", chosen, s.width)

	parentSlot := s.flat(s.op("Add", parent, s.op("Mul", s.sentences, s.size(now.scores, 1))))
	extend := func(past, latest string) string {
		return s.concat(1, s.op("Gather", past, parentSlot), s.reshape(latest, -1, 1))
	}
	_, place := s.top(s.attention, s.ints(1))
	next.scores, next.history, next.attended = scores, extend(now.history, word), extend(now.attended, s.op("Gather", s.flat(place), parentSlot))
	goesOn := s.op("And", s.op("Less", s.op("Add", step, s.int(1)), s.limits), s.op("Greater", scores, s.float(impossible/2)))
	next.live = s.op("And", s.isWord(word), goesOn)

	flags := s.flat(next.live)
	next.slotOfRow = s.flat(s.op("NonZero", flags))
	upTo := s.op("Max", s.op("Sub", s.op("CumSum", s.cast(flags, onnx.Int64), s.int(0)), s.int(1)), s.int(0))
	next.rowOfSlot = s.op("Reshape", upTo, s.op("Shape", scores))
	next.words = s.op("Gather", s.flat(word), next.slotOfRow)
	parents, stateOfRow := s.distinct(s.op("Gather", s.flat(s.pick(now.rowOfSlot, parent)), next.slotOfRow))
	next.stateOfRow = stateOfRow
	for _, v := range state {
		next.state = append(next.state, s.op("Gather", s.tensor(v), parents))
	}
	return next
}

// logarithm is taken after the softmax and the top-k, which more providers have than LogSoftmax.
func (s *search) logarithm(probabilities string) string {
	least := s.float(tiny)
	return s.op("Where", s.op("Greater", probabilities, least), s.op("Log", s.op("Max", probabilities, least)), s.float(impossible))
}

func (s *search) isWord(ids string) string {
	return s.op("Or", s.op("Greater", ids, s.int(int(vocab.End))), s.op("Equal", ids, s.int(int(vocab.Unknown))))
}

// rank orders each sentence's hypotheses by their log-probability per token, </s> included.
func (s *search) rank(scores, history, attended string) {
	afterStart := func(x string) string { return s.op("Slice", x, s.ints(1), s.size(x, 1), s.ints(1)) }
	history = afterStart(history)
	words := s.op("ReduceSum", s.cast(s.isWord(history), onnx.Float), s.ints(1))
	tokens := s.op("Add", s.op("Reshape", words, s.op("Shape", scores)), s.float(1))
	_, order := s.top(s.op("Div", scores, tokens), s.width)
	slots := s.op("Add", order, s.op("Mul", s.sentences, s.width))
	s.output(modelfile.Target, s.op("Gather", history, slots), onnx.Int64, "sentences", "hypotheses", "steps")
	s.output(modelfile.Scores, s.pick(scores, order), onnx.Float, "sentences", "hypotheses")
	s.output(modelfile.Attended, s.op("Gather", afterStart(attended), slots), onnx.Int64, "sentences", "hypotheses", "steps")
}
