package graph

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"nmtx/internal/kernel"
)

// randomSentences returns sentences of the given lengths, with tokens below vocabulary.
func randomSentences(seed uint64, vocabulary int32, lengths ...int) [][]int32 {
	random := rand.New(rand.NewPCG(seed, 0))
	sentences := make([][]int32, len(lengths))
	for i, length := range lengths {
		for range length {
			sentences[i] = append(sentences[i], random.Int32N(vocabulary))
		}
	}
	return sentences
}

func widened(x []float32) []float64 {
	wide := make([]float64, len(x))
	for i, v := range x {
		wide[i] = float64(v)
	}
	return wide
}

func narrowed(x []float64) []float32 {
	narrow := make([]float32, len(x))
	for i, v := range x {
		narrow[i] = float32(v)
	}
	return narrow
}

func TestElementwiseOperationsFollowTheirFormulas(t *testing.T) {
	gelu := func(x float64) float64 {
		return x / 2 * (1 + math.Tanh(math.Sqrt(2/math.Pi)*(x+0.044715*x*x*x)))
	}
	for _, path := range kernel.Paths() {
		f := newFixture(t, path, 1)
		f.Begin(Pass{})
		x := f.Scale(f.input("x", 37), 12)
		for name, c := range map[string]struct {
			got  Value
			want func(x float64) float64
		}{
			"Scale": {f.Scale(x, 0.5), func(x float64) float64 { return x / 2 }},
			"Mul":   {f.Mul(x, f.Scale(x, 2)), func(x float64) float64 { return 2 * x * x }},
			"ReLU":  {f.Activate(x, ReLU), func(x float64) float64 { return max(x, 0) }},
			"Swish": {f.Activate(x, Swish), func(x float64) float64 { return x / (1 + math.Exp(-x)) }},
			"GELU":  {f.Activate(x, GELU), gelu},
		} {
			want := widened(f.at(x).row(1))
			for i := range want {
				want[i] = c.want(want[i])
			}
			expectClose(t, path+" "+name, f.at(c.got).row(1), narrowed(want), 2e-6)
		}
	}
}

func TestNormsFollowTheirFormulas(t *testing.T) {
	const cols = 37
	for _, path := range kernel.Paths() {
		f := newFixture(t, path, 1)
		f.Begin(Pass{})
		x := f.input("x", cols)
		for _, bias := range []*Param{nil, f.param("bias", 1, cols)} {
			norm := Norm{Gain: f.param("gain", 1, cols), Bias: bias, Epsilon: 0.01}
			want := widened(f.at(x).row(1))
			if bias != nil {
				floats.AddConst(-floats.Sum(want)/cols, want)
			}
			floats.Scale(1/math.Sqrt(floats.Dot(want, want)/cols+0.01), want)
			floats.Mul(want, widened(norm.Gain.Data))
			if bias != nil {
				floats.Add(want, widened(bias.Data))
			}
			expectClose(t, path, f.at(f.Normalize(x, norm)).row(1), narrowed(want), 2e-6)
		}
	}
}

func TestPositionsAndLabelsRunSentenceBySentence(t *testing.T) {
	f := newFixture(t, "", 1)
	f.Begin(Pass{})
	source := f.sourceSequence(6)
	labels := f.Labels([][]int32{{1, 2}, {3, 4, 5, 6}, {7}})
	if got := f.at(labels).tokens; !slices.Equal(got, []int32{1, 2, 3, 4, 5, 6, 7}) {
		t.Errorf("the labels are %v", got)
	}
	encodings := f.at(f.AddSinusoids(f.ZerosLike(source), threeFrequencies))
	for row, position := range []int{0, 1, 0, 1, 2, 3, 0} {
		want := make([]float32, 6)
		Sinusoids(want, position, threeFrequencies)
		expectClose(t, fmt.Sprint("row ", row), encodings.row(row), want, 0)
	}
}

func TestSSRUFollowsItsFormula(t *testing.T) {
	const dim = 37
	for _, path := range kernel.Paths() {
		f := newFixture(t, path, 2)
		f.Begin(Pass{})
		gates := f.Scale(f.targetSequence(2*dim), 12)
		got := f.at(f.SSRU(gates))
		for _, s := range f.target.spans {
			var cell [dim]float64
			for row := s.first; row < s.first+s.rows; row++ {
				in, want := widened(f.at(gates).row(row)), make([]float32, dim)
				for j := range cell {
					forget := 1 / (1 + math.Exp(-in[dim+j]))
					cell[j] = forget*cell[j] + (1-forget)*in[j]
					want[j] = float32(max(cell[j], 0))
				}
				expectClose(t, fmt.Sprint(path, " row ", row), got.row(row), want, 5e-6)
			}
		}
	}
}

// naiveAttention attends from one query at a position to keysAndValues, each row of which is a key and a value.
func naiveAttention(a Attention, causal bool, position int, query []float64, keysAndValues [][]float64) []float32 {
	size := len(query) / a.Heads
	out := make([]float64, len(query))
	for head := range a.Heads {
		columns := func(row []float64) []float64 { return row[head*size:][:size] }
		var scores []float64
		for j, row := range keysAndValues {
			score := float64(a.Scale) * floats.Dot(columns(query), columns(row))
			if a.Distances.Table != nil {
				score += float64(kernel.Row(a.Distances.Table.General, a.Distances.Bucket(j-position, causal))[head])
			}
			scores = append(scores, score)
		}
		logTotal := floats.LogSumExp(scores)
		for j, row := range keysAndValues {
			floats.AddScaled(columns(out), math.Exp(scores[j]-logTotal), columns(row[len(query):]))
		}
	}
	return narrowed(out)
}

func TestAttentionAgreesWithNaiveLoops(t *testing.T) {
	const width = 48
	sources := randomSentences(1, 50, 3, 140, 1, 16)
	targets := randomSentences(2, 50, 17, 1, 131, 5)
	for _, path := range kernel.Paths() {
		f := newFixture(t, path, 2)
		f.Begin(Pass{})
		source, _, target := f.Sequences(sources, targets)
		qkvTable := f.param("qkv", 50, 3*width)
		queryTable := f.param("query", 50, width)
		kvTable := f.param("kv", 50, 2*width)
		relative := f.withDistances(twoHeads)
		for name, c := range map[string]struct {
			got                 Value
			attention           Attention
			causal              bool
			queries, keys       [][]int32
			queryTable, kvTable *Param
		}{
			"self": {
				f.SelfAttention(f.Embed(qkvTable, source), relative),
				relative, false, sources, sources, qkvTable, qkvTable,
			},
			"causal": {
				f.CausalAttention(f.Embed(qkvTable, target), relative),
				relative, true, targets, targets, qkvTable, qkvTable,
			},
			"cross": {
				f.CrossAttention(f.Embed(queryTable, target), f.Embed(kvTable, source), twoHeads),
				twoHeads, false, targets, sources, queryTable, kvTable,
			},
		} {
			row := 0
			for sentence, queries := range c.queries {
				var keysAndValues [][]float64
				for _, token := range c.keys[sentence] {
					embedding := kernel.Row(c.kvTable.General, int(token))
					keysAndValues = append(keysAndValues, widened(embedding[len(embedding)-2*width:]))
				}
				for position, token := range queries {
					visible := keysAndValues
					if c.causal {
						visible = visible[:position+1]
					}
					query := widened(kernel.Row(c.queryTable.General, int(token))[:width])
					want := naiveAttention(c.attention, c.causal, position, query, visible)
					expectClose(t, fmt.Sprint(path, " ", name, " row ", row), f.at(c.got).row(row), want, 1e-5)
					row++
				}
			}
		}
	}
}

// miniature is a Transformer of two layers a side, which uses every operation on sequences. One table serves
// both sides and the output.
type miniature struct {
	*fixture
	table            *Param
	encoder, decoder [2]miniatureLayer
	self             [2]Attention // of the encoder and of the decoder
	criterion        squares
}

type miniatureLayer struct {
	norm                                Norm
	qkv, ssru, query, kv, gate, in, out Dense
}

const miniatureTokens, miniatureDim = 40, 32

var miniatureFrequencies = floats.LogSpan(make([]float64, miniatureDim/2), 1, 1e-4)

func newMiniature(t testing.TB, path string, threads int) *miniature {
	const dim = miniatureDim
	f := newFixture(t, path, threads)
	layer := func(name string) miniatureLayer {
		return miniatureLayer{
			norm: Norm{f.param(name+".gain", 1, dim), f.param(name+".bias", 1, dim), 1e-5},
			qkv:  f.dense(name+".qkv", 3*dim, dim),
			gate: f.dense(name+".gate", 50, dim),
			in:   f.dense(name+".in", 50, dim),
			out:  f.dense(name+".out", dim, 50),
		}
	}
	decoderLayer := func(name string) miniatureLayer {
		l := layer(name)
		l.ssru = f.dense(name+".ssru", 2*dim, dim)
		l.query = f.dense(name+".query", dim, dim)
		l.kv = f.dense(name+".kv", 2*dim, dim)
		return l
	}
	attention := func(name string) Attention {
		return Attention{Heads: 4, Scale: 0.5, Distances: DistanceBias{f.param(name+".distances", 8, 4), 20}}
	}
	return &miniature{
		fixture: f,
		table:   f.param("table", miniatureTokens, dim),
		encoder: [2]miniatureLayer{layer("encoder.0"), layer("encoder.1")},
		decoder: [2]miniatureLayer{decoderLayer("decoder.0"), decoderLayer("decoder.1")},
		self:    [2]Attention{attention("encoder"), attention("decoder")},
	}
}

func (m *miniature) feedForward(x Value, l *miniatureLayer) Value {
	hidden := m.Mul(m.Activate(m.Linear(x, l.gate), GELU), m.Activate(m.Linear(x, l.in), ReLU))
	return m.Normalize(m.Add(x, m.Dropout(m.Linear(hidden, l.out))), l.norm)
}

func (m *miniature) encode(tokens Value) Value {
	x := m.AddSinusoids(m.Embed(m.table, tokens), miniatureFrequencies)
	for i := range m.encoder {
		l := &m.encoder[i]
		x = m.Add(x, m.SelfAttention(m.Linear(x, l.qkv), m.self[0]))
		x = m.feedForward(x, l)
	}
	return x
}

func (m *miniature) decode(tokens, memory Value, criterion Criterion) {
	x := m.AddSinusoids(m.Scale(m.Embed(m.table, tokens), 2), miniatureFrequencies)
	for i := range m.decoder {
		l := &m.decoder[i]
		x = m.Add(x, m.CausalAttention(m.Linear(x, l.qkv), m.self[1]))
		x = m.Add(x, m.SSRU(m.Scale(m.Linear(x, l.ssru), 0.1)))
		x = m.Add(x, m.CrossAttention(m.Linear(x, l.query), m.Linear(memory, l.kv), twoHeads))
		x = m.feedForward(x, l)
	}
	m.SequenceLoss(x, Dense{Weight: m.table}, criterion)
}

var (
	miniatureSources = randomSentences(3, miniatureTokens, 7, 33, 1, 18, 2)
	miniatureTargets = randomSentences(4, miniatureTokens, 20, 1, 70, 16, 3)
)

func (m *miniature) learn() {
	m.Begin(Pass{Learn: true, Dropout: 0.1, Seed: 3})
	source, _, target := m.Sequences(miniatureSources, miniatureTargets)
	m.decode(target, m.encode(source), &m.criterion)
	m.Backward()
}

func TestThreadsChangeNoBit(t *testing.T) {
	for _, path := range kernel.Paths() {
		alone := newMiniature(t, path, 1)
		alone.learn()
		want := alone.gradients()
		for _, threads := range []int{2, 3} {
			m := newMiniature(t, path, threads)
			m.learn()
			if m.criterion != alone.criterion {
				t.Errorf("%s: the losses differ on %d threads", path, threads)
			}
			for name, got := range m.gradients() {
				expectClose(t, fmt.Sprint(path, " ", name, " on ", threads), got, want[name], 0)
			}
		}
	}
}

// A gradient that is added to before it is written, or padding that counts, shows up as a NaN.
func TestAPassReadsNothingThatItHasNotWritten(t *testing.T) {
	m := newMiniature(t, "", 1)
	m.learn()
	want := m.gradients()
	for _, chunk := range m.passArena.chunks {
		for i := range chunk {
			chunk[i] = float32(math.NaN())
		}
	}
	m.learn()
	for name, got := range m.gradients() {
		expectClose(t, name, got, want[name], 0)
	}
}

func TestBF16GradientsStayNearFloat32s(t *testing.T) {
	for _, path := range kernel.Paths() {
		m := newMiniature(t, path, 2)
		if !m.engine.HasBF16() {
			continue
		}
		for _, p := range m.named {
			m.engine.Scale(p.Data, 0.5) // softer attention, which does not blow up rounding errors
		}
		m.learn()
		exact := m.gradients()
		m.Tape = NewTape(m.engine, true)
		m.learn()
		for name, rounded := range m.gradients() {
			got, want := widened(rounded), widened(exact[name])
			if share := floats.Distance(got, want, 2) / floats.Norm(want, 2); !(share > 0 && share < 0.1) {
				t.Errorf("%s: the gradient of %s is off by %g of its norm", path, name, share)
			}
		}
	}
}

// steadyRuns is enough runs that the few allocations of the runtime, which count too, average to less than one.
const steadyRuns = 20

func TestASteadyPassAllocatesNothing(t *testing.T) {
	m := newMiniature(t, "", 2)
	m.learn()
	if allocations := testing.AllocsPerRun(steadyRuns, m.learn); allocations != 0 {
		t.Errorf("a pass allocates %g times", allocations)
	}
}

func TestAFrozenEncoderIsNotRecorded(t *testing.T) {
	m := newMiniature(t, "", 1)
	for _, p := range m.named {
		if p == m.table || strings.HasPrefix(p.Name, "encoder") {
			m.Freeze(p)
		}
	}
	m.Begin(Pass{Learn: true})
	source, _, target := m.Sequences(miniatureSources, miniatureTargets)
	memory := m.encode(source)
	if len(m.recorded) != 0 {
		t.Errorf("%d operations were recorded", len(m.recorded))
	}
	m.decode(target, memory, &m.criterion)
	m.Backward()
	if m.at(memory).grad.Data != nil {
		t.Error("the encoder's result got a gradient")
	}
	if m.Gradient(m.decoder[0].kv.Weight).Row(0) == nil {
		t.Error("the decoder got no gradient")
	}
}
