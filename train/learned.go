package train

import (
	"context"
	"errors"
	"io/fs"
	"math"
	"slices"

	"nmtx/internal/kernel"
	"nmtx/internal/skipgram"
	"nmtx/internal/store/tensorfile"
	"nmtx/models/align"
	"nmtx/models/vocab"
)

// learnedVectors stands for the checksum of vectors that follow from the data and the seed.
const learnedVectors = "learned"

// Vectors that a run learns take many epochs over a small corpus, and few over a large one.
const (
	vectorsFormat             = "nmtx-vectors"
	learnedDim, learnedWindow = 100, 5
	learnedTokens             = 10_000_000
	leastEpochs, mostEpochs   = 3, 25
	// profileLength is that of a word's profile, beside a skip-gram vector of length 1.
	profileLength = 1.5
)

// learnVectors learns from the training pairs, or reads what the locked run has learned before. A word
// has its skip-gram vector and then, in the nearest form, its profile.
func (t *trainer) learnVectors(ctx context.Context) (kernel.Matrix, error) {
	withProfiles, path := t.options.EmbForm == FormNearest, t.folder.path(vectorsFile)
	dim := learnedDim
	if withProfiles {
		dim *= 2
	}
	m := kernel.NewMatrix(int(vocab.Controls)+len(t.corpus.target.words), dim)
	tensor := tensorfile.Floats("vectors", m.Rows, m.Cols, m.Data)
	if t.Schedule.Step > 0 {
		if err := readTensors(path, vectorsFormat, func(f *tensorfile.File) error { return f.Read(tensor) }); !errors.Is(err, fs.ErrNotExist) {
			return m, err
		}
	}
	t.options.Note("no --vectors: learning word vectors from the target side")
	vectors, err := t.skipgrams(ctx, &t.corpus.target)
	if err != nil {
		return m, err
	}
	if withProfiles {
		standardize(vectors, missingRows(vectors))
		if err := t.fillProfiles(ctx, kernel.View(m, 0, m.Rows, learnedDim, learnedDim)); err != nil {
			return m, err
		}
	}
	for i := range m.Rows {
		copy(kernel.Row(m, i), kernel.Row(vectors, i))
	}
	return m, writeTensors(path, vectorsFormat, nil, []tensorfile.Tensor{tensor})
}

// skipgrams uses one thread, so that the result is reproducible.
func (t *trainer) skipgrams(ctx context.Context, s *side) (kernel.Matrix, error) {
	text := skipgram.Text{Words: s.spellings()}
	for _, pair := range t.corpus.train {
		text.Sentences = append(text.Sentences, s.sentence(pair))
	}
	engine, err := kernel.New(t.engine.Path(), 1)
	if err != nil {
		return kernel.Matrix{}, err
	}
	defer engine.Close()
	epochs := min(max(learnedTokens/len(s.tokens), leastEpochs), mostEpochs)
	m, err := skipgram.Learn(ctx, engine, text, skipgram.Options{Dim: learnedDim, Epochs: epochs, Window: learnedWindow, Seed: t.options.Seed})
	if err == nil {
		clear(m.Data[:int(vocab.Controls)*m.Cols])
	}
	return m, err
}

// fillProfiles gives each target word the sum of the source words that it is linked to, each times the root of
// its count. Skip-gram vectors alone put a word near those that occur with it; profiles, near its synonyms.
func (t *trainer) fillProfiles(ctx context.Context, m kernel.Matrix) error {
	t.options.Note("adding the source words that each target word translates")
	sources, err := t.skipgrams(ctx, &t.corpus.source)
	if err != nil {
		return err
	}
	standardize(sources, missingRows(sources))
	// A direction of its own keeps a source word apart from those that are used like it.
	own := make([]float32, learnedDim)
	for i, word := range t.corpus.source.spellings() {
		drawDirection(own, word, 1)
		t.engine.Axpy(kernel.Row(sources, i), own, 1)
	}
	links, err := t.corpus.links(ctx, t.options.Threads)
	if err != nil {
		return err
	}
	for len(links) > 0 {
		count, _ := slices.BinarySearch(links, links[0]+1)
		t.engine.Axpy(kernel.Row(m, int(links[0]>>32)), kernel.Row(sources, int(int32(links[0]))), float32(math.Sqrt(float64(count))))
		links = links[count:]
	}
	for i := range m.Rows {
		setLength(kernel.Row(m, i), profileLength)
	}
	return nil
}

// links aligns the training pairs, and returns the links sorted. Each has the number of the target word
// in its upper half, and that of the source word in its lower.
func (c *corpus) links(ctx context.Context, threads int) (all []int64, err error) {
	var pairs align.Corpus
	for _, pair := range c.train {
		pairs.Add(c.source.spell(pair), c.target.spell(pair))
	}
	links, err := pairs.Align(ctx, align.Options{Threads: threads})
	for i := range links {
		source, target := c.source.sentence(c.train[i]), c.target.sentence(c.train[i])
		for _, l := range links[i] {
			all = append(all, int64(target[l.Target])<<32|int64(source[l.Source]))
		}
	}
	slices.Sort(all)
	return all, err
}
