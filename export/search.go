package export

import (
	"nmtx/graph"
	"nmtx/internal/modelfile"
	"nmtx/internal/onnx"
	"nmtx/models"
	"nmtx/models/vocab"
)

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
	afterEnd  string  // [width]: the log-probabilities of what follows </s>, which is padding for certain
	margin    string  // a scalar, or "" if the search does not prune
	prefix    *prefix // nil with a shortlist
}

func (s *search) spread(rows string) string { return s.Op("Gather", rows, s.now.rowOfSlot) }

func (s *search) gather(grid string) string { return s.Op("Gather", s.Rows(grid), s.now.slotOfRow) }

// translator writes the whole graph: the encoder, the search, and the ranking.
func (s *search) translator(t *models.Translator, prunes bool) {
	sequenceNetwork, isSequence := t.Network.(models.SequenceNetwork)
	memory, state := s.encode(t)
	s.lengths = s.Unsqueeze(s.tensor(memory.Lengths), 1)
	rows := s.Count(s.Size(s.lengths, 0))
	var width string
	if prunes {
		width = s.readMargin(s.Input(modelfile.Beam, onnx.Int64, "beam_settings"))
	} else {
		width = s.Input(modelfile.Beam, onnx.Int64, "1")
	}
	s.width = s.Op("Min", width, s.Ints(s.choice.choices()))
	s.ban = s.Op("Squeeze", s.Input(modelfile.BanUnknown, onnx.Int64, "1"))
	s.sentences = s.Unsqueeze(rows, 1)
	lengthFactor := models.LengthFactor
	if isSequence {
		lengthFactor = models.SequenceLengthFactor
	}
	s.limits = s.Op("Add", s.Op("Mul", s.lengths, s.Int(lengthFactor)), s.Int(models.LengthSlack))
	s.afterEnd = s.Op("Where", s.Op("Equal", s.Count(s.width), s.Int(0)), s.Float(0), s.Float(impossible))
	switch s.choice.(type) {
	case allWords, wholeTable:
		s.prefix = s.newPrefix()
	}

	// A cast, since onnx-go cannot read a stored boolean.
	yes := s.Cast(s.Int(1), onnx.Bool)
	start := s.Int(int(vocab.Start))
	first := beam{
		scores:     s.Fill(s.Float(0), s.lengths),
		live:       s.Fill(yes, s.lengths),
		rowOfSlot:  s.sentences,
		history:    s.Fill(start, s.lengths),
		attended:   s.Fill(s.Int(0), s.lengths),
		slotOfRow:  rows,
		words:      s.Fill(start, rows),
		stateOfRow: rows,
	}
	if prunes {
		first.ended = s.Fill(s.Float(impossible), s.lengths)
	}
	if isSequence {
		s.rank(s.searchInRounds(sequenceNetwork, memory, first))
	} else {
		s.rank(s.searchInSteps(memory, state, first, yes))
	}
}

// searchInSteps writes the Loop for a decoder with a state, and returns the beam that it ends with.
func (s *search) searchInSteps(memory models.Memory, state []graph.Value, first beam, yes string) beam {
	for _, v := range state {
		first.state = append(first.state, s.tensor(v))
	}
	inputs := []string{s.With("ReduceMax", attrs{"keepdims": 0}, s.limits), yes}
	for _, t := range first.tensors(s.NewName, s.valuesOf(state)) {
		inputs = append(inputs, *t.name)
	}
	s.now = first
	body := s.body(memory, state)
	last := s.Node("Loop", attrs{"body": body}, len(inputs)-2, inputs...)
	return beam{scores: last[0], history: last[1], attended: last[2]}
}

func (s *search) valuesOf(state []graph.Value) (values []*value) {
	for _, v := range state {
		values = append(values, s.values[v])
	}
	return values
}

// body writes one step as the body of a Loop.
func (s *search) body(memory models.Memory, first []graph.Value) *onnx.Graph {
	s.Builder = s.once.Inner(modelfile.StepGraph)
	defer func() { s.Builder = s.once }()
	s.grid = s

	step := s.Input("step", onnx.Int64)
	s.Input("running", onnx.Bool)
	s.now.state = make([]string, len(first))
	for _, t := range s.now.tensors(s.NewName, s.valuesOf(first)) {
		*t.name = s.Input(s.NewName(t.hint), t.kind, t.dims...)
	}
	state := s.rename(first, s.now.state)
	for i, v := range state {
		state[i] = s.repeated(s.values[v], s.now.stateOfRow)
	}
	words, wordOfRow := s.Distinct(s.now.words)
	hidden := s.network.Step(s, s.repeated(&value{name: words}, wordOfRow), memory, state)
	next := s.advance(step, s.values[hidden], state)

	s.Output("any_live", next.anyLive, onnx.Bool)
	for _, t := range next.tensors(s.NewName, s.valuesOf(state)) {
		s.Output(s.NewName("next_"+t.hint), *t.name, t.kind, t.dims...)
	}
	return s.Graph
}

// rank orders each sentence's hypotheses by their log-probability per token, </s> included.
func (s *search) rank(last beam) {
	scores := last.scores
	afterStart := func(x string) string { return s.Op("Slice", x, s.Ints(1), s.Size(x, 1), s.Ints(1)) }
	history := afterStart(last.history)
	words := s.Op("ReduceSum", s.Cast(s.isWord(history), onnx.Float), s.Ints(1))
	tokens := s.Op("Add", s.ReshapeLike(words, scores), s.Float(1))
	_, order := s.Top(s.Op("Div", scores, tokens), s.width)
	slots := s.Op("Add", order, s.Op("Mul", s.sentences, s.width))
	byStep := []string{"sentences", "hypotheses", "steps"}
	s.Output(modelfile.Target, s.Op("Gather", history, slots), onnx.Int64, byStep...)
	s.Output(modelfile.Scores, s.Pick(scores, order), onnx.Float, "sentences", "hypotheses")
	s.Output(modelfile.Attended, s.Op("Gather", afterStart(last.attended), slots), onnx.Int64, byStep...)
}
