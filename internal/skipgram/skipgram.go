// Package skipgram learns word vectors with subwords, by skip-gram with negative sampling
// (Bojanowski, Grave, Joulin and Mikolov 2017). A word's vector is the mean of a vector of its own
// and those of its character n-grams, so that a rare word lies near the words that it resembles.
package skipgram

import (
	"context"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"sort"
	"sync/atomic"

	"nmtx/internal/kernel"
)

// Options are the settings that users vary. The constants below are gensim's defaults.
type Options struct {
	Dim, Epochs int
	// Window is the most words on each side that count as context.
	Window int
	Seed   uint64
}

const (
	negatives         = 5 // noise words for each word of a context
	firstLearningRate = 0.025
	lastLearningRate  = 0.0001
	shortestGram      = 3
	longestGram       = 6
	commonShare       = 1e-3 // the subsampling threshold: more frequent words are often skipped
	maxBuckets        = 2_000_000
	bucketsPerWord    = 32
	maxWordRunes      = 64 // a longer word has n-grams of its start only
	noiseSlots        = 1 << 20
	sentencesPerTask  = 256
	logisticLimit     = 8 // the logistic function is tabulated within ± this
	logisticSteps     = 1024
)

// Text is sentences of word numbers.
type Text struct {
	// Words spells each number. Every one should occur.
	Words     []string
	Sentences [][]int32
}

// model holds the vectors that are being learned. It is a kernel job, each of whose tasks learns from a run of
// sentences.
type model struct {
	Options
	engine *kernel.Engine
	text   Text
	ctx    context.Context
	// input has a row for each word and then for each bucket of n-grams; parts lists a word's rows.
	input, output kernel.Matrix
	parts         [][]int32
	keep          []float32 // by word: the probability that subsampling keeps it
	noise         []int32   // the unigram table: each word as often as negative sampling should draw it
	logistic      [logisticSteps + 1]float32
	tasks         int          // in one epoch
	started       atomic.Int64 // tasks, over all epochs
}

// Learn returns a row for each word. Threads update the vectors without locks, so the result is
// reproducible only on an engine of one thread.
func Learn(ctx context.Context, e *kernel.Engine, text Text, o Options) (kernel.Matrix, error) {
	tasks := (len(text.Sentences) + sentencesPerTask - 1) / sentencesPerTask
	m := &model{Options: o, engine: e, text: text, ctx: ctx, tasks: tasks}
	m.prepareRows()
	m.prepareSampling()
	for i := range m.logistic {
		m.logistic[i] = float32(1 / (1 + math.Exp(logisticLimit*(1-2*float64(i)/logisticSteps))))
	}
	for epoch := 0; epoch < o.Epochs && ctx.Err() == nil; epoch++ {
		e.Run(m, m.tasks)
	}
	vectors := kernel.NewMatrix(len(text.Words), o.Dim)
	mean := make([]float32, m.input.Cols)
	for word := range text.Words {
		m.mean(mean, int32(word))
		copy(kernel.Row(vectors, word), mean)
	}
	return vectors, ctx.Err()
}

// prepareRows gives a row to each word and to each bucket that an n-gram hashes to, and draws the first vectors.
func (m *model) prepareRows() {
	words := len(m.text.Words)
	buckets := min(bucketsPerWord*words, maxBuckets)
	// Rows are padded to whole vectors of the CPU. The padding stays zero.
	cols := (m.Dim + kernel.LineFloats - 1) &^ (kernel.LineFloats - 1)
	rowOf := make([]int32, buckets) // 0 until the bucket has a row
	rows := int32(words)
	for id, word := range m.text.Words {
		parts := []int32{int32(id)}
		runes := []rune("<" + word + ">")
		runes = runes[:min(len(runes), maxWordRunes)]
		for n := shortestGram; n <= longestGram; n++ {
			for i := 0; i+n <= len(runes); i++ {
				bucket := crc32.ChecksumIEEE([]byte(string(runes[i:i+n]))) % uint32(buckets)
				if rowOf[bucket] == 0 {
					rowOf[bucket] = rows
					rows++
				}
				parts = append(parts, rowOf[bucket])
			}
		}
		m.parts = append(m.parts, parts)
	}
	m.input = kernel.NewMatrix(int(rows), cols)
	m.output = kernel.NewMatrix(words, cols)
	random := rand.New(rand.NewPCG(m.Seed, 0))
	for i := range m.input.Rows {
		for j := range m.Dim {
			kernel.Row(m.input, i)[j] = (2*random.Float32() - 1) / float32(m.Dim)
		}
	}
}

// prepareSampling finds how often each word is kept, and draws noise by frequency to the power 3/4.
func (m *model) prepareSampling() {
	counts := make([]float64, len(m.text.Words))
	tokens := 0.0
	for _, sentence := range m.text.Sentences {
		for _, word := range sentence {
			counts[word]++
		}
		tokens += float64(len(sentence))
	}
	cumulative := make([]float64, len(counts))
	total := 0.0
	for word, count := range counts {
		ratio := commonShare * tokens / max(count, 1)
		m.keep = append(m.keep, float32(math.Sqrt(ratio)+ratio))
		total += math.Pow(count, 0.75)
		cumulative[word] = total
	}
	m.noise = make([]int32, noiseSlots)
	for i := range m.noise {
		m.noise[i] = int32(sort.SearchFloat64s(cumulative, total*(float64(i)+0.5)/noiseSlots))
	}
}

// mean sets dst to a word's vector: the mean of its own row and those of its n-grams.
func (m *model) mean(dst []float32, word int32) {
	clear(dst)
	for _, part := range m.parts[word] {
		m.engine.Axpy(dst, kernel.Row(m.input, int(part)), 1/float32(len(m.parts[word])))
	}
}

// Do learns from one task's sentences. The learning rate falls linearly over the tasks of all epochs.
func (m *model) Do(_, task int) {
	done := m.started.Add(1) - 1
	if m.ctx.Err() != nil {
		return
	}
	fall := (firstLearningRate - lastLearningRate) * float64(done) / float64(m.tasks*m.Epochs)
	rate := float32(firstLearningRate - fall)
	random := rand.New(rand.NewPCG(m.Seed, uint64(done)+1))
	before := make([]float32, m.input.Cols) // a word's vector before its window
	now := make([]float32, m.input.Cols)    // the same vector as the window changes it
	change := make([]float32, m.input.Cols)
	var kept []int32
	from, to := kernel.Share(len(m.text.Sentences), m.tasks, task)
	for i := from; i < to; i++ {
		kept = kept[:0]
		for _, word := range m.text.Sentences[i] {
			if random.Float32() < m.keep[word] {
				kept = append(kept, word)
			}
		}
		// Every part of a word gets the same change, so their mean can take the changes of a whole
		// window and hand them to the parts once.
		for at, word := range kept {
			m.mean(before, word)
			copy(now, before)
			reach := 1 + random.IntN(m.Window)
			for other := max(at-reach, 0); other < min(at+reach+1, len(kept)); other++ {
				if other != at {
					m.predict(now, change, kept[other], rate, random)
				}
			}
			m.engine.Axpy(now, before, -1)
			for _, part := range m.parts[word] {
				m.engine.Axpy(kernel.Row(m.input, int(part)), now, 1)
			}
		}
	}
}

// predict makes one negative-sampling update: it moves a vector towards a context word and away from some noise words.
// change is scratch memory.
func (m *model) predict(vector, change []float32, context int32, rate float32, random *rand.Rand) {
	clear(change)
	for i := range 1 + negatives {
		word, label := context, float32(1)
		if i > 0 {
			word = m.noise[random.Uint32()%noiseSlots]
			label = 0
			if word == context {
				continue
			}
		}
		output := kernel.Row(m.output, int(word))
		score := m.engine.Dot(vector, output)
		slot := int((score/logisticLimit+1)*(logisticSteps/2) + 0.5)
		probability := m.logistic[min(max(slot, 0), logisticSteps)]
		step := rate * (label - probability)
		m.engine.Axpy(change, output, step)
		m.engine.Axpy(output, vector, step)
	}
	m.engine.Axpy(vector, change, 1)
}
