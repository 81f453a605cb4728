// Package learner takes batches through a network and updates its weights. It holds the losses with their
// word vectors, the optimizers, the averages of weights and greedy decoding. It knows nothing of epochs or run folders.
//
// An update is [Learner.Gradient] and [Learner.Update]. Once the buffers have grown
// to the largest batch, it allocates nothing. Equation numbers are those of arXiv 1807.11219.
package learner

import (
	"math"
	"slices"

	"nmtx/graph"
	"nmtx/internal/corpus"
	"nmtx/internal/kernel"
	"nmtx/models"
)

// Options holds what stays the same through a run. A zero field turns its feature off.
type Options struct {
	// BF16 computes products in bfloat16. The engine must have them.
	BF16 bool
	// Dropout is the share of activations dropped, and LabelSmoothing the share of the cross-entropy's target
	// that is spread over all tokens. Neither applies to Evaluate.
	Dropout, LabelSmoothing float64
	// WordDropout is the share of the tokens that the network reads as <unk> while it learns.
	WordDropout float64
	// EmbeddingWeight multiplies the embedding loss.
	EmbeddingWeight float64
	// Clip is the greatest gradient norm, and WeightDecay the factor of the weights added to the gradient.
	Clip, WeightDecay float64
	// AverageDecay is the decay, for each update, of a moving average of the weights.
	AverageDecay float64
	// Muon updates the matrices of the hidden layers by that optimizer, and leaves only the rest to Adam.
	// WeightDecay then shrinks just those matrices, by its product with the learning rate.
	Muon bool
	// Relative multiplies each parameter's learning rate by the root mean square of its starting weights.
	// Scales has those factors, by parameter. nil: New takes them from the model's weights.
	Relative bool
	Scales   []float32
	// KeepsStart holds a copy of the starting weights, without which Blend ignores its argument.
	KeepsStart bool
	// Starts has an entry for each parameter of a model that was trained before. nil: the model is new.
	Starts []Start
}

// Start says which rows of a parameter are inherited from the starting model.
type Start struct {
	// Rows counts the first rows, which come from that model. The others are new, and always learn.
	Rows int
	// Frozen keeps those first rows as they are.
	Frozen bool
}

// FrozenRows returns how many first rows do not learn.
func (s Start) FrozenRows() int {
	if s.Frozen {
		return s.Rows
	}
	return 0
}

// Loss says which terms are summed: the cross-entropy (eq. 11), the embedding loss (eq. 12), or both.
type Loss struct {
	Entropy, Embedding bool
}

// Form says how the embedding loss differs from the paper's.
type Form struct {
	// Standardized centres the vectors and gives each the norm 1.
	Standardized bool
	// StandIns replaces each reference token outside the vocabulary by the nearest token inside, its stand-in.
	StandIns bool
}

// Learner trains one model, whose weights it changes in place. It is not safe for concurrent use.
type Learner struct {
	runner
	options      Options
	engine       *kernel.Engine
	criterion    criterion
	space        *space // nil until UseVectors
	optimizer    *optimizer
	average      *average      // nil if it is off
	interpolator *interpolator // likewise
	// accumulator is nil until Accumulate.
	accumulator *accumulator
}

// New returns a learner that uses the cross-entropy. The caller keeps the engine, and closes it afterwards.
func New(engine *kernel.Engine, model *models.Translator, o Options) *Learner {
	tape := graph.NewTape(engine, o.BF16)
	params := model.Network.Params()
	if o.Starts == nil {
		for _, p := range params {
			o.Starts = append(o.Starts, Start{Rows: p.Rows})
		}
	}
	for i, p := range params {
		tape.FreezeRows(p, o.Starts[i].FrozenRows())
	}
	if o.Relative && o.Scales == nil {
		for i, p := range params {
			o.Scales = append(o.Scales, scaleOf(p, o.Starts[i], params[0]))
		}
	}
	l := &Learner{
		runner:  runner{tape: tape, model: model},
		options: o,
		engine:  engine,
		criterion: criterion{
			engine:          engine,
			entropy:         true,
			embeddingWeight: float32(o.EmbeddingWeight),
			ones:            slices.Repeat([]float32{1}, model.Target.Size()),
		},
		optimizer: newOptimizer(engine, tape, params, o),
	}
	if o.AverageDecay > 0 {
		l.average = newAverage(engine, params, o)
	}
	if o.KeepsStart {
		l.interpolator = newInterpolator(engine, tape, params, o)
	}
	return l
}

// Options returns options that build an equal learner from a model with any weights. They include the Scales that
// New has computed.
func (l *Learner) Options() Options { return l.options }

// UseVectors gives the embedding loss its word vectors, which it changes and keeps. vectors has a row for each
// of target's Spellings, and a token without a vector has a row of zeros.
func (l *Learner) UseVectors(vectors kernel.Matrix, target *corpus.Side, form Form) {
	l.space = newSpace(l.engine, vectors, target.Spellings(), l.model.Target.Size(), form)
}

// UseLoss chooses the loss from here on. The embedding loss needs UseVectors first.
func (l *Learner) UseLoss(loss Loss) {
	l.criterion.entropy = loss.Entropy
	l.criterion.space = nil
	if loss.Embedding {
		l.criterion.space = l.space
	}
}

// Evaluate returns the summed loss of a batch, and the number of its target tokens.
func (l *Learner) Evaluate(c *corpus.Corpus, pairs []int32) (loss float64, tokens int) {
	return l.loss(c, pairs, graph.Pass{}, len(pairs))
}

// Misses counts the target tokens of the last batch that were not the model's first choice, given the reference
// tokens before them.
func (l *Learner) Misses() (misses int) {
	for _, isMiss := range l.criterion.isMiss {
		if isMiss {
			misses++
		}
	}
	return misses
}

// Backward is like Evaluate, and also computes the gradient of the loss per sentence. seed decides the dropout.
func (l *Learner) Backward(c *corpus.Corpus, pairs []int32, seed uint32) (loss float64, tokens int) {
	return l.backward(c, pairs, seed, len(pairs))
}

// backward is Backward for one micro-batch of an update. It divides the gradient by the update's number of sentences.
func (l *Learner) backward(c *corpus.Corpus, pairs []int32, seed uint32, sentences int) (loss float64, tokens int) {
	loss, tokens = l.loss(c, pairs, graph.Pass{Learn: true, Dropout: float32(l.options.Dropout), Seed: seed}, sentences)
	l.tape.Backward()
	return loss, tokens
}

func (l *Learner) loss(c *corpus.Corpus, pairs []int32, pass graph.Pass, sentences int) (loss float64, tokens int) {
	l.load(c, pairs)
	if space := l.criterion.space; space != nil && space.standIns != nil {
		l.batch.ReadStandIns(space.standIns)
	}
	if pass.Learn && l.options.WordDropout > 0 {
		l.batch.HideTokens(l.options.WordDropout, pass.Seed)
	}
	smoothing := 0.0
	if pass.Learn {
		smoothing = l.options.LabelSmoothing
	}
	l.criterion.begin(l.references(), sentences, smoothing)
	l.forward(pass, &l.criterion)
	return l.criterion.total(), len(l.batch.References)
}

// GradientNorm returns the Euclidean norm, over all parameters, of the gradient of the last Backward.
func (l *Learner) GradientNorm() float64 { return l.optimizer.gradientNorm() }

// Update applies the last gradient, whose norm is given, to the weights, and then updates their moving average.
// step counts the updates since New or ResetOptimizer, from 1.
func (l *Learner) Update(step int, learningRate, gradientNorm float64) {
	l.optimizer.update(step, learningRate, gradientNorm)
	l.accumulator.gather(weightsOf)
	if l.average != nil {
		l.average.update(step)
	}
}

// ResetOptimizer sets the moments to zero. The average forgets its past at the next step 1.
func (l *Learner) ResetOptimizer() { l.optimizer.reset() }

// Blend gives the model the weights that are validated and exported: the moving average if there is one, with the
// share keep of the starting weights. It follows an update, and restore must be called before the next.
func (l *Learner) Blend(keep float64) (restore func()) {
	if l.average != nil {
		l.average.swap()
	}
	if l.interpolator != nil {
		l.interpolator.mix(float32(keep))
	}
	return func() {
		if l.interpolator != nil {
			l.interpolator.restore()
		}
		if l.average != nil {
			l.average.swap()
		}
	}
}

// State returns all that Update changes besides the weights, each with a slice for each parameter, to be
// saved or overwritten. A slice leaves out the frozen leading rows. average is nil if it is off.
func (l *Learner) State() (firstMoments, secondMoments, average [][]float32) {
	for i := range l.optimizer.firstMoments {
		firstMoments = append(firstMoments, l.optimizer.firstMoments[i].Data)
		secondMoments = append(secondMoments, l.optimizer.secondMoments[i].Data)
	}
	if l.average != nil {
		average = l.average.weights
	}
	return firstMoments, secondMoments, average
}

// WeightsAreFinite reports whether every parameter has a finite squared norm.
func (l *Learner) WeightsAreFinite() bool {
	for _, p := range l.model.Network.Params() {
		if !IsFinite(float64(l.engine.Dot(p.Data, p.Data))) {
			return false
		}
	}
	return true
}

// IsFinite reports whether x is neither NaN nor infinite.
func IsFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
