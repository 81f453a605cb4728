package export

import (
	"math"
	"math/rand/v2"
	"slices"

	"nmtx/graph"
	"nmtx/internal/kernel"
	"nmtx/internal/learner"
	"nmtx/models"
	"nmtx/models/vocab"
)

// equalization rescales the columns of the output layer's weight for int8.
//
// In a pretrained Transformer, a few channels of that layer's input can be a hundred times as large as the rest. They
// would set the scale of each row, and cause most of the error. So part of each channel's magnitude is moved into the
// weight (SmoothQuant; Xiao et al. 2023).
type equalization struct {
	table *graph.Param
	// gain divides each column of the table, and multiplies that channel of its input.
	gain []float32
}

// outlierRatio is how many times the median magnitude a channel must have to count as an outlier.
const outlierRatio = 6

// equalize returns nil for a model that has no outlier channels.
func equalize(t *models.Translator, network models.SequenceNetwork) *equalization {
	magnitudes := channelMagnitudes(t, network)
	typical := median(magnitudes)
	if !(typical > 0 && slices.Max(magnitudes) > outlierRatio*typical) {
		return nil
	}
	e := &equalization{table: network.Output().Weight}
	columns := make([]float32, len(magnitudes)) // the sum of each column's magnitudes
	for i, w := range e.table.Data {
		columns[i%len(columns)] += max(w, -w)
	}
	typicalColumn := median(columns)
	for i, m := range magnitudes {
		// The gain makes a large channel and its column exceed their medians by the same factor.
		gain := float32(math.Sqrt(float64(typical / m * columns[i] / typicalColumn)))
		if !(m > typical && gain < 1) {
			gain = 1
		}
		e.gain = append(e.gain, max(gain, min(typical/m, 1)))
	}
	return e
}

func median(x []float32) float32 { return slices.Sorted(slices.Values(x))[len(x)/2] }

// apply returns the rescaled table.
func (e *equalization) apply() kernel.Matrix {
	m := kernel.NewMatrix(e.table.Rows, e.table.Cols)
	for i, w := range e.table.Data {
		m.Data[i] = w / e.gain[i%m.Cols]
	}
	return m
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
	// The kernels in plain Go round alike on every CPU, so the exported file does not depend on the machine.
	engine, _ := kernel.New("go", 1) // only an unknown path is an error
	defer engine.Close()
	sums := make([]float32, dim)
	for _, hidden := range learner.Logits(engine, &probe, []models.Pair{pair})[0] {
		for channel, x := range hidden {
			sums[channel] += max(x, -x)
		}
	}
	return sums
}
