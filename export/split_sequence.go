package export

import (
	"fmt"
	"strconv"

	"nmtx/graph"
	"nmtx/internal/modelfile"
	"nmtx/internal/onnx"
	"nmtx/models"
)

// splitSequence is Split for a Transformer.
func splitSequence(t *models.Translator, network models.SequenceNetwork, int8 bool) (encoder, step []byte) {
	e := newEmitter(modelfile.EncoderGraph, int8)
	e.standard = true
	memory, _ := e.encode(t)
	e.Output("source_mask", e.source.mask, onnx.Float, "sentences", "1", "1", "places")

	e.Builder = onnx.NewBuilder(modelfile.StepGraph)
	words := e.Input("words", onnx.Int64, "rows")
	c := &callerCache{emitter: e, step: e.Op("Squeeze", e.Input("step", onnx.Int64, "1"))}
	c.mask = e.Input("source_mask", onnx.Float, "sentences", "1", "1", "places")
	rows := e.Count(e.Size(words, 0))
	c.bySentence = newHeadGrid(e.Builder, e.Op("Reshape", rows, e.Join(0, e.Size(c.mask, 0), e.Ints(-1))), rows)
	c.byRow = newHeadGrid(e.Builder, e.Unsqueeze(rows, 1), rows)
	e.cache = c

	hidden := e.values[network.Decode(e, e.add(value{name: words, scope: targetTokens}), memory)]
	e.Output("logits", e.allLogits(hidden, network.Output()), onnx.Float, "rows", strconv.Itoa(t.Target.Size()))
	outputs := e.Outputs
	e.Outputs = append(outputs[len(outputs)-1:], outputs[:len(outputs)-1]...) // the logits first
	return finish(e.once.Graph, t, Options{Int8: int8}, 0), finish(e.Graph, t, Options{Int8: int8}, 0)
}

// allLogits applies the output layer, and rules out nothing.
func (e *emitter) allLogits(hidden *value, layer graph.Dense) string {
	table := e.table(layer.Weight)
	var logits string
	if e.int8 {
		input := e.outputBytes(hidden)
		logits = e.Op("Mul", e.rawProduct(input, e.Transpose(table.rows, 1, 0), table.scales, ""), input.scales)
	} else {
		logits = e.With("Gemm", attrs{"transB": 1}, e.floats(hidden), table.rows)
	}
	logits = e.Op("Slice", logits, e.Ints(0), e.Ints(layer.Weight.Rows), e.Ints(1))
	if layer.Bias != nil {
		logits = e.Op("Add", logits, e.vector(layer.Bias, 1))
	}
	return logits
}

// callerCache implements decoderCache with inputs and outputs, which whoever runs the graphs keeps and reorders.
type callerCache struct {
	*emitter
	step, mask        string
	bySentence, byRow *headGrid
	// These count the tensors of each kind so far.
	states, memories int
}

func (c *callerCache) position() string { return c.step }

func (c *callerCache) noteLinks(string, graph.Attention) {}

func (c *callerCache) attendToPast(qkv string, cols int, a graph.Attention) string {
	heads, size := strconv.Itoa(a.Heads), strconv.Itoa(cols/3/a.Heads)
	extend := func(latest string) string {
		past := c.Input(fmt.Sprint("state_", c.states), onnx.Float, "rows", heads, "steps", size)
		all := c.Join(2, past, latest)
		c.Output(fmt.Sprint("next_state_", c.states), all, onnx.Float, "rows", heads, "next_steps", size)
		c.states++
		return all
	}
	parts := c.byRow.spread(qkv, cols, a.Heads, 3)
	keys := extend(parts[1])
	values := extend(parts[2])
	ages := c.Reshape(c.Op("Sub", c.step, c.Count(c.Size(keys, 2))), 1, 1, -1)
	m := floatMemory(c.Builder, keys, values)
	weights := c.Op("Softmax", c.Op("Add", c.scores(parts[0], m, a), c.pastBias(a.Distances, ages)))
	return c.byRow.gather(c.mix(weights, m), cols/3, a.Heads)
}

func (c *callerCache) source(kv *value, a graph.Attention) (m memory, mask string, grid *headGrid) {
	dims := []string{"sentences", strconv.Itoa(a.Heads), "places", strconv.Itoa(kv.cols / 2 / a.Heads)}
	parts := c.emitter.source.grid.spread(c.floats(kv), kv.cols, a.Heads, 2)
	for i, part := range parts {
		name := fmt.Sprint("memory_", c.memories)
		c.memories++
		c.once.Output(name, part, onnx.Float, dims...)
		parts[i] = c.Input(name, onnx.Float, dims...)
	}
	return floatMemory(c.Builder, parts[0], parts[1]), c.mask, c.bySentence
}
