package learner

import (
	"context"
	"math"
	"slices"

	"nmtx/internal/corpus"
	"nmtx/internal/kernel"
	"nmtx/internal/skipgram"
	"nmtx/models/align"
	"nmtx/models/vocab"
)

const (
	skipgramDim    = 100
	skipgramWindow = 5
	// Skip-gram training goes over about skipgramTokens in all: many epochs of a small corpus, few of a large one.
	skipgramTokens    = 10_000_000
	minSkipgramEpochs = 3
	maxSkipgramEpochs = 25
	// profileNorm is that of a token's profile, beside a skip-gram vector of norm 1.
	profileNorm = 1.5
)

// VectorSource learns vectors for UseVectors from the training pairs of a corpus.
type VectorSource struct {
	Corpus *corpus.Corpus
	// Profiles appends a profile to each skip-gram vector: a sum over the source tokens that it translates.
	// Skip-gram vectors alone put a word near those that occur with it; profiles put it near its synonyms.
	Profiles bool
	// EqualNorms centres the skip-gram vectors and gives them one norm, for a loss that does not standardize them.
	EqualNorms bool
	Seed       uint64
	// Engine gives the kernels, and the number of threads for alignment.
	Engine *kernel.Engine
	// Note is told of each stage. It must not be nil.
	Note func(message string)
}

// NewMatrix returns zeros in the shape that Learn fills: [target tokens, dim].
func (s VectorSource) NewMatrix() kernel.Matrix {
	dim := skipgramDim
	if s.Profiles {
		dim *= 2
	}
	return kernel.NewMatrix(int(vocab.Controls)+len(s.Corpus.Target.Types), dim)
}

// Learn fills dst, which is from NewMatrix. The result does not depend on the number of threads.
func (s VectorSource) Learn(ctx context.Context, dst kernel.Matrix) error {
	s.Note("learning word vectors from the target side")
	skipgrams, err := s.skipgrams(ctx, s.Corpus.Target)
	if err != nil {
		return err
	}
	if s.EqualNorms {
		equalizeNorms(skipgrams)
	}
	if s.Profiles {
		standardize(skipgrams, missingRows(skipgrams))
		secondHalf := kernel.View(dst, 0, dst.Rows, skipgramDim, skipgramDim)
		if err := s.fillProfiles(ctx, secondHalf); err != nil {
			return err
		}
	}
	for i := range dst.Rows {
		copy(kernel.Row(dst, i), kernel.Row(skipgrams, i))
	}
	return nil
}

// skipgrams returns [tokens of side, skipgramDim]. It uses one thread, so that the result is reproducible.
func (s VectorSource) skipgrams(ctx context.Context, side *corpus.Side) (kernel.Matrix, error) {
	text := skipgram.Text{Words: side.Spellings()}
	for _, pair := range s.Corpus.Train {
		text.Sentences = append(text.Sentences, side.Sentence(pair))
	}
	engine, err := kernel.New(s.Engine.Path(), 1)
	if err != nil {
		return kernel.Matrix{}, err
	}
	defer engine.Close()
	epochs := min(max(skipgramTokens/len(side.IDs), minSkipgramEpochs), maxSkipgramEpochs)
	options := skipgram.Options{Dim: skipgramDim, Epochs: epochs, Window: skipgramWindow, Seed: s.Seed}
	vectors, err := skipgram.Learn(ctx, engine, text, options)
	if err != nil {
		return kernel.Matrix{}, err
	}
	clear(vectors.Data[:int(vocab.Controls)*vectors.Cols]) // the control tokens have no vector
	return vectors, nil
}

// fillProfiles gives each target token the sum of the vectors of the source tokens that it is linked to,
// each times the square root of the number of those links.
func (s VectorSource) fillProfiles(ctx context.Context, profiles kernel.Matrix) error {
	s.Note("adding the source words that each target word translates")
	sources, err := s.skipgrams(ctx, s.Corpus.Source)
	if err != nil {
		return err
	}
	standardize(sources, missingRows(sources))
	// A direction of its own keeps a source word apart from those that are used like it.
	direction := make([]float32, skipgramDim)
	for i, spelling := range s.Corpus.Source.Spellings() {
		drawDirection(direction, spelling, 1)
		s.Engine.Axpy(kernel.Row(sources, i), direction, 1)
	}
	links, err := s.sortedLinks(ctx)
	if err != nil {
		return err
	}
	for len(links) > 0 {
		first := links[0]
		count, _ := slices.BinarySearch(links, first+1) // of the links that equal the first
		weight := float32(math.Sqrt(float64(count)))
		s.Engine.Axpy(kernel.Row(profiles, first.target()), kernel.Row(sources, first.source()), weight)
		links = links[count:]
	}
	for i := range profiles.Rows {
		setNorm(kernel.Row(profiles, i), profileNorm)
	}
	return nil
}

// link is the ids of two aligned tokens, packed so that links sort by the target's and then by the source's.
type link int64

func newLink(source, target int32) link { return link(target)<<32 | link(source) }

func (l link) source() int { return int(int32(l)) }
func (l link) target() int { return int(l >> 32) }

// sortedLinks aligns the training pairs.
func (s VectorSource) sortedLinks(ctx context.Context) ([]link, error) {
	c := s.Corpus
	var pairs align.Corpus
	for _, pair := range c.Train {
		pairs.Add(c.Source.Spell(pair), c.Target.Spell(pair))
	}
	alignments, err := pairs.Align(ctx, align.Options{Threads: s.Engine.Threads()})
	if err != nil {
		return nil, err
	}
	var links []link
	for i, alignment := range alignments {
		source := c.Source.Sentence(c.Train[i])
		target := c.Target.Sentence(c.Train[i])
		for _, positions := range alignment {
			links = append(links, newLink(source[positions.Source], target[positions.Target]))
		}
	}
	slices.Sort(links)
	return links, nil
}
