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
	tokens := input(modelfile.Source)
	lengths := e.countTokens(tokens)
	sequence := func(ids string, _ bool) graph.Value { return e.add(value{name: e.Transpose(ids, 1, 0)}) }
	if network, ok := t.Network.(models.SequenceNetwork); ok {
		if e.int8 {
			e.outliers = findOutliers(t, network)
		}
		before, after := network.Frame()
		e.layOut(tokens, lengths, before, after)
		sequence = e.framed
	}
	source := models.Source{Words: sequence(tokens, false), Lengths: e.add(value{name: lengths})}
	for _, f := range t.Factors {
		source.Factors = append(source.Factors, sequence(input(modelfile.FactorInput(f.Name)), true))
	}
	return t.Network.Encode(e, source, nil)
}

// countTokens returns the length of each row of ids, [sentences, length], without its padding.
func (e *emitter) countTokens(ids string) string {
	isToken := e.Cast(e.Op("Greater", ids, e.Int(int(vocab.Pad))), onnx.Int64)
	return e.With("ReduceSum", attrs{"keepdims": 0}, isToken, e.Ints(1))
}

// paddingMask returns an attention mask of [sentences, 1, size]: 0 within each sentence's length, and then impossible.
func paddingMask(b *onnx.Builder, size, lengths string) string {
	inside := b.Op("Less", b.Count(size), b.Reshape(lengths, -1, 1, 1))
	return b.Op("Where", inside, b.Float(0), b.Float(impossible))
}

// laneMultiple is what the keys of an attention are padded to. A sum then gives each key the same lane of a vector
// register whatever the padding, which depends on the other sentences of the batch.
const laneMultiple = 16

// sourceLayout relates the encoder's rows, one for each source token, to the padded [sentences, places].
type sourceLayout struct {
	before, after []int32 // the frame: tokens that the network adds to each sentence
	lengths       string  // [sentences, 1], without the frame
	grid          *headGrid
	mask          string // [sentences, 1, 1, places]: 0 at a token, and impossible at the padding
}

// layOut prepares for the sentences of source, [sentences, length], which have the given lengths.
func (e *emitter) layOut(source, lengths string, before, after []int32) {
	l := &sourceLayout{before: before, after: after, lengths: e.Unsqueeze(lengths, 1)}
	frame := len(before) + len(after)
	blocks := e.Op("Div", e.Op("Add", e.Size(source, 1), e.Ints(frame+laneMultiple-1)), e.Int(laneMultiple))
	places := e.Op("Mul", blocks, e.Int(laneMultiple))
	framedLengths := e.Op("Add", l.lengths, e.Int(frame))
	isToken := e.Op("Less", e.Count(places), framedLengths)
	placeOfRow := e.Flat(e.Op("NonZero", e.Flat(isToken)))
	l.grid = newHeadGrid(e.Builder, e.ranks(isToken), placeOfRow)
	l.mask = e.Unsqueeze(paddingMask(e.Builder, places, framedLengths), 1)
	e.source = l
}

// ranks numbers the true elements of flags from 0, in the shape of flags. A false one gets any of those numbers.
func (e *emitter) ranks(flags string) string {
	upTo := e.Op("CumSum", e.Cast(e.Flat(flags), onnx.Int64), e.Int(0))
	return e.ReshapeLike(e.Op("Max", e.Op("Sub", upTo, e.Int(1)), e.Int(0)), flags)
}

// framed puts the frame around each sentence of ids, [sentences, length]. If they are labels, the frame has none.
func (e *emitter) framed(ids string, labels bool) graph.Value {
	l := e.source
	token := func(id int32) string {
		if labels {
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
	return e.add(value{name: e.Op("Gather", e.Flat(all), l.grid.placeOfRow)})
}
