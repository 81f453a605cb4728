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
// decoder, which scores all words. The search is left to whoever runs them.
func Split(t *models.Translator, int8 bool) (encoder, step []byte) {
	if network, ok := t.Network.(models.SequenceNetwork); ok {
		return splitSequence(t, network, int8)
	}
	e := newEmitter(modelfile.EncoderGraph, int8)
	e.standard = true
	memory, state := e.encode(t)
	vectors := e.values[memory.Vectors]
	e.Output("memory", e.floats(vectors), onnx.Float, "length", "sentences", strconv.Itoa(vectors.cols))
	e.Output("lengths", e.tensor(memory.Lengths), onnx.Int64, "sentences")
	e.outputState("state_%d", "sentences", state)
	encoder = finish(e.Graph, t, Options{Int8: int8}, 0)

	e.Builder = onnx.NewBuilder(modelfile.StepGraph)
	e.once = e.Builder
	words := e.add(value{name: e.Input("words", onnx.Int64, "rows")})
	source := e.rename([]graph.Value{memory.Vectors, memory.Lengths}, []string{
		e.Input("memory", onnx.Float, "length", "sentences", strconv.Itoa(vectors.cols)),
		e.Input("lengths", onnx.Int64, "sentences"),
	})
	var names []string
	for i, v := range state {
		names = append(names, e.Input(fmt.Sprint("state_", i), onnx.Float, "rows", strconv.Itoa(e.values[v].cols)))
	}
	state = e.rename(state, names)
	e.grid = adjacent{e.Builder, e.Size("lengths", 0)}
	hidden := t.Network.Step(e, words, models.Memory{Vectors: source[0], Lengths: source[1]}, state)
	logits := e.Linear(hidden, t.Network.Output())
	e.Output("logits", e.tensor(logits), onnx.Float, "rows", strconv.Itoa(t.Target.Size()))
	e.outputState("next_state_%d", "rows", state)
	return encoder, finish(e.Graph, t, Options{Int8: int8}, 0)
}

func (e *emitter) outputState(format, rows string, state []graph.Value) {
	for i, v := range state {
		e.Output(fmt.Sprintf(format, i), e.tensor(v), onnx.Float, rows, strconv.Itoa(e.values[v].cols))
	}
}

// adjacent is the grid in which every sentence has the same number of rows, one after the other.
type adjacent struct {
	*onnx.Builder
	sentences string
}

func (a adjacent) spread(rows string) string {
	return a.Op("Reshape", rows, a.Join(0, a.sentences, a.Ints(-1), a.Size(rows, 1)))
}

func (a adjacent) gather(grid string) string { return a.Rows(grid) }
