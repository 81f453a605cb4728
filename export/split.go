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
	encoderGraph := e.Builder

	e.Builder = onnx.NewBuilder(modelfile.StepGraph)
	c := &callerState{emitter: e}
	e.decoder = c
	tokens := e.Input("words", onnx.Int64, "rows")
	sentences := c.passSource(t.Network, e.values[encoded.Vectors])
	rows := e.Count(e.Size(tokens, 0))
	c.slots = newHeadGrid(e.Builder, e.Op("Reshape", rows, e.Join(0, sentences, e.Ints(-1))), rows)
	for i, v := range state {
		first := e.values[v]
		encoderGraph.Output(fmt.Sprint("state_", i), e.tensor(first), onnx.Float, "sentences", strconv.Itoa(first.cols))
		state[i] = e.add(&value{name: c.carry(first.cols).Now, cols: first.cols, scope: targetRows})
	}

	hidden := e.tensor(e.values[t.Network.Step(e, e.add(&value{name: tokens, scope: targetRows}), encoded, state)])
	e.Output("logits", c.logits(hidden, t.Network.Output()), onnx.Float, "rows", strconv.Itoa(t.Target.Size()))
	for i, v := range state {
		c.states[i].Next = e.tensor(e.values[v])
	}
	for i, carried := range c.states {
		e.Output(fmt.Sprint("next_state_", i), carried.Next, onnx.Float, stateDims("rows", "next_steps", c.dims[i])...)
	}
	return finish(encoderGraph.Graph, t, Options{Int8: int8}), finish(e.Graph, t, Options{Int8: int8})
}

// callerState implements decoderState with inputs and outputs, which whoever runs the graphs keeps and reorders.
// Every sentence has the same number of adjacent rows.
type callerState struct {
	*emitter
	stepLayout
	// vectors holds the attention mask and, for a network that uses DotAttention, the encoder's output.
	vectors sourceCache
	// states holds the inputs and outputs of the states so far, and dims their sizes.
	states []*onnx.Carried
	dims   [][]int
	// memories counts the encoder's outputs memory_0, memory_1, ... that have been added so far.
	memories int
}

// pass makes x an output of the encoder and an input of the decoder step.
func (c *callerState) pass(name, x string, kind onnx.Type, dims ...string) string {
	c.once.Output(name, x, kind, dims...)
	return c.Input(name, kind, dims...)
}

// passSource passes what the decoder needs of the source, besides the keys and the values of each CrossAttention.
// It returns the number of sentences.
func (c *callerState) passSource(network models.Network, encoded *value) (sentences string) {
	if _, ok := network.(models.SequenceNetwork); ok {
		c.step = c.Op("Squeeze", c.Input("step", onnx.Int64, "1"))
		c.vectors.mask = c.pass("source_mask", c.source.mask, onnx.Float, "sentences", "1", "1", "places")
		return c.Size(c.vectors.mask, 0)
	}
	b := c.once
	rowOfPlace := b.Op("Slice", c.source.grid.rowOfPlace, b.Ints(0), b.Size(modelfile.Source, 1), b.Ints(1))
	byPosition := b.Op("Gather", c.tensor(encoded), b.Transpose(rowOfPlace, 1, 0))
	vectors := c.pass("memory", byPosition, onnx.Float, "length", "sentences", strconv.Itoa(encoded.cols))
	lengths := c.pass("lengths", c.source.framedLengths, onnx.Int64, "sentences")
	c.vectors = sourceCache{
		keys:   c.Unsqueeze(c.Transpose(vectors, 1, 2, 0), 1),
		values: c.Unsqueeze(c.Transpose(vectors, 1, 0, 2), 1),
		mask:   attentionMask(c.Builder, c.Size(vectors, 0), lengths),
	}
	return c.Size(lengths, 0)
}

func (c *callerState) layout() *stepLayout { return &c.stepLayout }

func (c *callerState) carry(dims ...int) *onnx.Carried {
	input := c.Input(fmt.Sprint("state_", len(c.states)), onnx.Float, stateDims("rows", "steps", dims)...)
	c.states, c.dims = append(c.states, &onnx.Carried{Now: input}), append(c.dims, dims)
	return c.states[len(c.states)-1]
}

func (c *callerState) sourceCache(kv *value, heads int, shared bool) sourceCache {
	if shared {
		return c.vectors
	}
	dims := []string{"sentences", strconv.Itoa(heads), "places", strconv.Itoa(kv.cols / 2 / heads)}
	parts := c.source.grid.spreadHeads(c.once, c.tensor(kv), kv.cols, heads, 2)
	for i, part := range parts {
		parts[i] = c.pass(fmt.Sprint("memory_", c.memories), part, onnx.Float, dims...)
		c.memories++
	}
	return sourceCache{keys: transposeKeys(c.Builder, parts[0]), values: parts[1], mask: c.vectors.mask}
}

// logits applies the output layer, and rules out nothing.
func (c *callerState) logits(hidden string, layer graph.Dense) string {
	table, bias, gain := c.outputWeights(layer)
	padded := c.settle(c.dense(c.withGain(hidden, gain), table.storedWeight, ""))
	logits := c.Op("Slice", padded, c.Ints(0), c.Ints(layer.Weight.Rows), c.Ints(1))
	if bias == "" {
		return logits
	}
	return c.Op("Add", logits, bias)
}
