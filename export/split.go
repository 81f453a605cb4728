package export

import (
	"fmt"
	"strconv"

	"nmtx/graph"
	"nmtx/internal/modelfile"
	"nmtx/internal/onnx"
	"nmtx/models"
)

// Split returns two ONNX files of standard operators and no Loop: the encoder, and one step of the
// decoder, which scores all tokens. The search is left to whoever runs them.
func Split(t *models.Translator, int8 bool) (encoder, step []byte) {
	e := newEmitter(modelfile.EncoderGraph, int8)
	e.standard = true
	encoded, state := e.encode(t)

	e.Builder = onnx.NewBuilder(modelfile.StepGraph)
	c := &callerState{emitter: e, encoder: e.once}
	e.decoder = c
	tokens := e.Input("words", onnx.Int64, "rows")
	if e.source == nil {
		encoded = c.passVectors(encoded)
	} else {
		c.passMask(tokens)
	}
	for i, v := range state {
		first := e.values[v]
		name, cols := fmt.Sprint("state_", i), strconv.Itoa(first.cols)
		c.encoder.Output(name, first.name, onnx.Float, "sentences", cols)
		state[i] = e.add(*first.heldBy(e.Input(name, onnx.Float, "rows", cols)))
	}

	hidden := t.Network.Step(e, e.add(value{name: tokens, scope: targetRows}), encoded, state)
	layer := t.Network.Output()
	table := e.table(layer.Weight, layer.Bias)
	padded := e.settle(e.tableProduct(e.values[hidden], table, table.bias))
	stateOutputs := e.Outputs
	e.Outputs = nil // the logits come first
	logits := e.Op("Slice", padded, e.Ints(0), e.Ints(layer.Weight.Rows), e.Ints(1))
	e.Output("logits", logits, onnx.Float, "rows", strconv.Itoa(layer.Weight.Rows))
	e.Outputs = append(e.Outputs, stateOutputs...)
	for i, v := range state {
		e.Output(fmt.Sprint("next_state_", i), e.tensor(v), onnx.Float, "rows", strconv.Itoa(e.values[v].cols))
	}
	return finish(c.encoder.Graph, t, Options{Int8: int8}), finish(e.Graph, t, Options{Int8: int8})
}

// callerState implements decoderState and kvCache with inputs and outputs, which whoever runs the graphs keeps
// and reorders. Every sentence has the same number of adjacent rows.
type callerState struct {
	*emitter
	encoder           *onnx.Builder
	sentences         string // a size
	step, mask        string
	bySentence, byRow *headGrid
	// states and memories count the inputs of each kind so far.
	states, memories int
}

// pass makes x an output of the encoder and an input of the decoder step.
func (c *callerState) pass(name, x string, kind onnx.Type, dims ...string) string {
	c.encoder.Output(name, x, kind, dims...)
	return c.Input(name, kind, dims...)
}

// passVectors passes the encoder's output itself, for DotAttention.
func (c *callerState) passVectors(encoded models.Memory) models.Memory {
	c.once = c.Builder
	vectors := c.values[encoded.Vectors]
	name := c.pass("memory", vectors.name, onnx.Float, "length", "sentences", strconv.Itoa(vectors.cols))
	lengths := c.pass("lengths", c.tensor(encoded.Lengths), onnx.Int64, "sentences")
	c.sentences = c.Size(lengths, 0)
	return models.Memory{Vectors: c.add(*vectors.heldBy(name)), Lengths: c.add(value{name: lengths})}
}

// passMask passes the source's attention mask. Each CrossAttention then passes its keys and values.
func (c *callerState) passMask(tokens string) {
	c.cache = c
	c.step = c.Op("Squeeze", c.Input("step", onnx.Int64, "1"))
	c.mask = c.pass("source_mask", c.source.mask, onnx.Float, "sentences", "1", "1", "places")
	rows := c.Count(c.Size(tokens, 0))
	c.bySentence = newHeadGrid(c.Builder, c.Op("Reshape", rows, c.Join(0, c.Size(c.mask, 0), c.Ints(-1))), rows)
	c.byRow = newHeadGrid(c.Builder, c.Unsqueeze(rows, 1), rows)
}

func (c *callerState) position() string { return c.step }

func (c *callerState) spread(rows string) string {
	return c.Op("Reshape", rows, c.Join(0, c.sentences, c.Ints(-1), c.Size(rows, 1)))
}

func (c *callerState) gather(slots string) string { return c.Rows(slots) }

// state adds an input of the given dimensions, and an output that holds what update makes of it.
func (c *callerState) state(dims, nextDims []string, update func(previous string) string) string {
	next := update(c.Input(fmt.Sprint("state_", c.states), onnx.Float, dims...))
	c.Output(fmt.Sprint("next_state_", c.states), next, onnx.Float, nextDims...)
	c.states++
	return next
}

func (c *callerState) recur(cols int, update func(previous string) string) string {
	dims := []string{"rows", strconv.Itoa(cols)}
	return c.state(dims, dims, update)
}

func (c *callerState) noteLinks(string, graph.Attention) {}

func (c *callerState) attendToPast(qkv string, cols int, a graph.Attention) string {
	heads, size := strconv.Itoa(a.Heads), strconv.Itoa(cols/3/a.Heads)
	extend := func(latest string) string {
		return c.state([]string{"rows", heads, "steps", size}, []string{"rows", heads, "next_steps", size},
			func(past string) string { return c.Join(2, past, latest) })
	}
	parts := c.byRow.spread(qkv, cols, a.Heads, 3)
	keys := extend(parts[1])
	values := extend(parts[2])
	ages := c.Reshape(c.Op("Sub", c.step, c.Count(c.Size(keys, 2))), 1, 1, -1)
	kv := floatKeyValues(c.Builder, keys, values)
	weights := c.Op("Softmax", c.Op("Add", c.scores(parts[0], kv, a), c.pastBias(a.Distances, ages)))
	return c.byRow.gather(c.mix(weights, kv), cols/3, a.Heads)
}

func (c *callerState) sourceKeyValues(kv *value, a graph.Attention) (m keyValues, mask string, grid *headGrid) {
	dims := []string{"sentences", strconv.Itoa(a.Heads), "places", strconv.Itoa(kv.cols / 2 / a.Heads)}
	parts := c.source.grid.spread(c.floats(kv), kv.cols, a.Heads, 2)
	for i, part := range parts {
		parts[i] = c.pass(fmt.Sprint("memory_", c.memories), part, onnx.Float, dims...)
		c.memories++
	}
	return floatKeyValues(c.Builder, parts[0], parts[1]), c.mask, c.bySentence
}
