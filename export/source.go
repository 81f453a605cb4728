package export

import (
	"nmtx/graph"
	"nmtx/internal/modelfile"
	"nmtx/internal/onnx"
	"nmtx/models"
	"nmtx/models/vocab"
)

// laneMultiple is the multiple to which the number of an attention's keys is padded. A sum then gives each key the
// same lane of a SIMD register whatever the padding, which depends on the other sentences of the batch.
const laneMultiple = 16

// sourceLayout describes the encoder's rows: one for each source token of the batch, sentence after sentence.
type sourceLayout struct {
	// before and after are the frame: the tokens that the network adds around each sentence.
	before, after []int32
	lengths       string // [sentences, 1], without the frame
	framedLengths string // [sentences]
	positions     string // [rows]
	grid          *headGrid
	mask          string // the attention mask, [sentences, 1, 1, places]
	// biases holds the mask plus each table's bias for the distance from a query to a key.
	biases map[*graph.Param]string
}

// encode adds the inputs of the source and its factors, and runs the network's encoder.
func (e *emitter) encode(t *models.Translator) (models.Memory, []graph.Value) {
	input := func(name string) string { return e.Input(name, onnx.Int64, "sentences", "length") }
	tokens := input(modelfile.Source)
	l := &sourceLayout{lengths: e.countTokens(tokens), biases: map[*graph.Param]string{}}
	e.source = l
	if network, ok := t.Network.(models.SequenceNetwork); ok {
		l.before, l.after = network.Frame()
		if e.int8 {
			e.equalized = equalize(t, network)
		}
	}
	frame := len(l.before) + len(l.after)
	blocks := e.Op("Div", e.Op("Add", e.Size(tokens, 1), e.Ints(frame+laneMultiple-1)), e.Int(laneMultiple))
	places := e.Op("Mul", blocks, e.Int(laneMultiple))
	l.framedLengths = e.Flat(e.Op("Add", l.lengths, e.Int(frame)))
	isToken := e.Op("Less", e.Count(places), e.Unsqueeze(l.framedLengths, 1))
	rowOfPlace := e.Op("Sub", e.Op("CumSum", e.Cast(e.Flat(isToken), onnx.Int64), e.Int(0)), e.Int(1))
	l.grid = newHeadGrid(e.Builder, e.ReshapeLike(rowOfPlace, isToken), e.Flat(e.Op("NonZero", e.Flat(isToken))))
	l.grid.places = places
	l.positions = e.Op("Mod", l.grid.placeOfRow, places)
	l.mask = attentionMask(e.Builder, places, l.framedLengths)

	source := models.Source{Words: e.framed(tokens, false), Lengths: e.add(&value{name: l.framedLengths})}
	for _, f := range t.Factors {
		source.Factors = append(source.Factors, e.framed(input(modelfile.FactorInput(f.Name)), true))
	}
	return t.Network.Encode(e, source, nil)
}

// countTokens takes ids of [sentences, length], and returns how many of each row are not padding: [sentences, 1].
func (e *emitter) countTokens(ids string) string {
	return e.Op("ReduceSum", e.Cast(e.Op("Greater", ids, e.Int(int(vocab.Pad))), onnx.Int64), e.Ints(1))
}

// attentionMask returns [sentences, 1, 1, places]: 0 within each sentence's length, and then impossible.
func attentionMask(b *onnx.Builder, places, lengths string) string {
	inside := b.Op("Less", b.Count(places), b.Reshape(lengths, -1, 1, 1, 1))
	return b.Op("Where", inside, b.Float(0), b.Float(impossible))
}

// framed puts the frame around each sentence of ids, [sentences, length], and returns them as rows.
// If the ids are a factor's labels, the frame's are vocab.Unknown.
func (e *emitter) framed(ids string, areLabels bool) graph.Value {
	l := e.source
	token := func(id int32) string {
		if areLabels {
			id = vocab.Unknown
		}
		return e.Int(int(id))
	}
	var columns []string
	for _, id := range l.before {
		columns = append(columns, e.Fill(token(id), l.lengths))
	}
	unpadded := e.Join(1, append(columns, ids)...)
	padding := e.Op("Sub", l.grid.places, e.Size(unpadded, 1))
	all := e.Op("Pad", unpadded, e.Join(0, e.Ints(0, 0, 0), padding))
	for i, id := range l.after {
		place := e.Op("Add", l.lengths, e.Int(len(l.before)+i))
		all = e.Op("Where", e.Op("Equal", e.Count(l.grid.places), place), token(id), all)
	}
	return e.add(&value{name: e.Op("Gather", e.Flat(all), l.grid.placeOfRow)})
}
