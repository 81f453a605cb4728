package export

import (
	"nmtx/graph"
	"nmtx/internal/modelfile"
	"nmtx/internal/onnx"
	"nmtx/models"
	"nmtx/models/vocab"
)

// encode adds the inputs of the source and its factors, and the encoder.
func (e *emitter) encode(t *models.Translator) (models.Memory, []graph.Value) {
	input := func(name string) string { return e.Input(name, onnx.Int64, "sentences", "length") }
	words := input(modelfile.Source)
	isWord := e.Cast(e.Op("Greater", words, e.Int(int(vocab.Pad))), onnx.Int64)
	lengths := e.With("ReduceSum", attrs{"keepdims": 0}, isWord, e.Ints(1))
	sequence := func(ids string, _ bool) graph.Value { return e.add(value{name: e.Transpose(ids, 1, 0)}) }
	if network, ok := t.Network.(models.SequenceNetwork); ok {
		if e.int8 {
			e.outliers = findOutliers(t, network)
		}
		before, after := network.Frame()
		e.layOut(words, lengths, before, after)
		sequence = e.framed
	}
	source := models.Source{Words: sequence(words, false), Lengths: e.add(value{name: lengths})}
	for _, f := range t.Factors {
		source.Factors = append(source.Factors, sequence(input(modelfile.FactorInput(f.Name)), true))
	}
	return t.Network.Encode(e, source, nil)
}
