package export

import (
	"math/rand/v2"
	"slices"

	"nmtx/graph"
	"nmtx/internal/kernel"
	"nmtx/internal/learner"
	"nmtx/internal/onnx"
	"nmtx/models"
	"nmtx/models/vocab"
)

// In a pretrained Transformer, a few channels of the output layer's input can be a hundred times as large as
// the rest. They would set the scale of each row, and cause most of int8's error. So each is split into several
// columns that take equal shares of it (outlier channel splitting; Zhao et al. 2019).
const (
	maxExtraColumns = 64
	// A share may be this many times as large as the median channel.
	largestShare = 6
)

// splitting says which channels of a table's input are split.
type splitting struct {
	table *graph.Param
	// copies counts the columns of each channel. extra holds the channel of each column past the table's own.
	copies []int
	extra  []int64
}

// findOutliers returns nil for a model that has none.
func findOutliers(t *models.Translator, network models.SequenceNetwork) *splitting {
	shares := channelMagnitudes(t, network)
	median := slices.Sorted(slices.Values(shares))[len(shares)/2]
	s := &splitting{table: network.Output().Weight, copies: slices.Repeat([]int{1}, len(shares))}
	for len(s.extra) < maxExtraColumns {
		largest := slices.Max(shares)
		if !(largest > largestShare*median) {
			break
		}
		channel := slices.Index(shares, largest)
		shares[channel] *= float32(s.copies[channel]) / float32(s.copies[channel]+1)
		s.copies[channel]++
		s.extra = append(s.extra, int64(channel))
	}
	if len(s.extra) == 0 {
		return nil
	}
	return s
}

// withoutOutput is a network whose logits are the input of its output layer.
type withoutOutput struct {
	models.SequenceNetwork
	identity graph.Dense
}

func (n withoutOutput) Output() graph.Dense { return n.identity }

// channelMagnitudes returns the sum of each channel's magnitudes over a made-up pair. Outliers hardly depend on
// the text, so no corpus is needed.
func channelMagnitudes(t *models.Translator, network models.SequenceNetwork) []float32 {
	const tokens, commonest = 16, 1000
	random := rand.New(rand.NewPCG(1, 1))
	sentence := func(v *vocab.Vocab) (ids []int32) {
		for range tokens {
			ids = append(ids, vocab.Controls+random.Int32N(int32(min(len(v.Words()), commonest))))
		}
		return ids
	}
	pair := models.Pair{Source: sentence(t.Source), Target: sentence(t.Target)}
	for range t.Factors {
		pair.Factors = append(pair.Factors, slices.Repeat([]int32{vocab.Unknown}, tokens))
	}

	dim := network.Output().Weight.Cols
	identity := &graph.Param{Name: "identity", General: kernel.NewMatrix(dim, dim)}
	for i := range dim {
		kernel.Row(identity.General, i)[i] = 1
	}
	probe := *t
	probe.Network = withoutOutput{network, graph.Dense{Weight: identity}}
	// The plain kernels give every CPU the same file.
	engine, _ := kernel.New("go", 1) // only an unknown path is an error
	defer engine.Close()
	sums := make([]float32, dim)
	for _, hidden := range learner.Logits(engine, &probe, []models.Pair{pair})[0] {
		for channel, x := range hidden {
			sums[channel] += magnitude(x)
		}
	}
	return sums
}

// channelOf returns the channel of each column.
func (s *splitting) channelOf() []int {
	var channels []int
	for channel := range s.copies {
		channels = append(channels, channel)
	}
	for _, channel := range s.extra {
		channels = append(channels, int(channel))
	}
	return channels
}

// quantize is quantizePairs for the table with its extra columns. The copies of a weight are rounded at evenly
// spaced thresholds, so that their mean is as many times as exact as there are copies.
func (s *splitting) quantize(rows int) quantized {
	channels := s.channelOf()
	wide := kernel.NewMatrix(s.table.Rows, len(channels))
	for i := range wide.Rows {
		for column, channel := range channels {
			kernel.Row(wide, i)[column] = kernel.Row(s.table.General, i)[channel]
		}
	}
	offsets := make([]float32, len(channels))
	earlier := make([]int, len(s.copies))
	for column, channel := range channels {
		// The first copy, which an embedding may read too, gets the middle threshold.
		copies := s.copies[channel]
		threshold := (copies/2 + earlier[channel]) % copies
		offsets[column] = (float32(threshold)+0.5)/float32(copies) - 0.5
		earlier[channel]++
	}
	return quantizePairs(wide, rows, offsets)
}

// outputBytes quantizes the input of the output layer, with the columns that its table has.
func (e *emitter) outputBytes(hidden *value) *rowBytes {
	s := e.outliers
	if s == nil || hidden.quantized != nil {
		return e.quantizeRows(hidden)
	}
	var shares []float32
	for _, channel := range s.channelOf() {
		shares = append(shares, 1/float32(s.copies[channel]))
	}
	wide := *e.asPending(hidden)
	extra := e.With("Gather", attrs{"axis": 1}, wide.raw, e.Constant(onnx.NewTensor(s.extra, len(s.extra))))
	wide.raw = e.Op("Mul", e.Join(1, wide.raw, extra), e.Weights("shares", onnx.NewTensor(shares, len(shares))))
	hidden.quantized = e.quantizeRows(&value{pending: &wide, scope: hidden.scope})
	return hidden.quantized
}

// splits reports whether a table is stored with extra columns.
func (e *emitter) splits(table *graph.Param) bool {
	return e.outliers != nil && e.outliers.table == table
}
