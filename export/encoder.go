package export

import (
	"nmtx/graph"
	"nmtx/internal/onnx"
	"nmtx/internal/store/modelfile"
	"nmtx/models"
	"nmtx/models/vocab"
)

// encode adds the inputs of the source and its factors, and the encoder.
func (e *emitter) encode(t *models.Translator) (models.Memory, []graph.Value) {
	input := func(name string) string { return e.Input(name, onnx.Int64, "sentences", "length") }
	sequence := func(ids string) graph.Value { return e.add(value{name: e.Transpose(ids, 1, 0)}) }
	words := input(modelfile.Source)
	isWord := e.Cast(e.Op("Greater", words, e.Int(int(vocab.Pad))), onnx.Int64)
	lengths := e.With("ReduceSum", attrs{"keepdims": 0}, isWord, e.Ints(1))
	source := models.Source{Words: sequence(words), Lengths: e.add(value{name: lengths})}
	for _, f := range t.Factors {
		source.Factors = append(source.Factors, sequence(input(modelfile.FactorInput(f.Name))))
	}
	return t.Network.Encode(e, source, nil)
}
