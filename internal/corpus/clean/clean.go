// Package clean finds the pairs of a parallel corpus that would harm a model.
//
// [Run] reads the corpus twice. The first pass makes the exact checks, by hashes, and draws a sample,
// from which it learns what the two languages look like and how their lengths compare.
// The second pass judges the remaining pairs in blocks, and trains a word aligner on each block.
//
// [Warnings] makes the cheap checks on a corpus that is about to be trained on.
package clean

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"nmtx/internal/corpus"
	"nmtx/internal/parallel"
)

const (
	// MaxPairs bounds a corpus, since a hash of each pair is held in memory.
	MaxPairs = 200_000_000
	// MaxSideBytes bounds a side of a pair. It is about a thousand words, the most that training takes.
	MaxSideBytes = 8000

	// samplePairs is how many pairs the languages and the lengths are learned from.
	samplePairs = 30_000
	// blockBytes is about the most memory that the pairs of a block take.
	// pairOverhead is what one needs besides its text.
	blockBytes   = 24 << 20
	pairOverhead = 160
)

// Options says what to clean.
type Options struct {
	// Corpus names the pairs in its Train, and says how to read them. Its Note must be set.
	Corpus corpus.Options
	// Exclude names files, of lines or tables, whose sentences must be on neither side of a kept pair.
	Exclude []string
	// Keep lists the reasons for which no pair is dropped.
	Keep []Reason
	// Threads is 0 for all cores. The result does not depend on it.
	Threads int
	// Progress, unless it is nil, is told after each block how many pairs have been judged.
	Progress func(done, total int)

	// blockBytes replaces the constant of that name, unless it is 0.
	blockBytes int
}

func (o *Options) drops(r Reason) bool { return !slices.Contains(o.Keep, r) }

func (o *Options) notef(format string, args ...any) { o.Corpus.Note(fmt.Sprintf(format, args...)) }

// Run yields every pair with its verdict. The kept ones come in the order of the corpus.
func Run(ctx context.Context, o Options, yield func(corpus.Pair, Reason) error) (Counts, error) {
	if pipe := o.Corpus.Train.Pipe(); pipe != "" {
		return Counts{}, fmt.Errorf("%s can be read only once, and cleaning reads the corpus twice; "+
			"save it as a file, which may be gzipped", pipe)
	}
	c := &cleaner{Options: o, yield: yield}
	sample, err := c.survey(ctx)
	if err != nil {
		return Counts{}, err
	}
	c.profile = learnProfile(sample)
	if c.profile == nil && len(sample) > 0 {
		o.notef("under %d distinct pairs are too few to learn from: languages and lengths are not checked", leastPairs)
	}
	for _, warning := range misnamedLanguages(sample, o.Corpus) {
		o.notef("warning: %s", warning)
	}
	if err := c.judgeAll(ctx); err != nil {
		return Counts{}, err
	}
	if c.unaligned > 0 {
		o.notef("%d pairs are not checked for being unrelated: "+
			"they are too few, or too unlike translations, for the aligner to tell", c.unaligned)
	}
	return c.counts, nil
}

// cleaner holds the state of a Run.
type cleaner struct {
	Options
	yield func(corpus.Pair, Reason) error

	// verdicts has what the exact checks found for each pair, and bytesLeft is the size of the pairs
	// that passed them and are not yet judged.
	verdicts  []Reason
	bytesLeft int
	profile   *profile

	counts    Counts
	unaligned int
}

func sizeOf(pair corpus.Pair) int { return len(pair.Source) + len(pair.Target) + pairOverhead }

// survey is the first pass. It returns a uniform sample of the pairs that pass the exact checks.
func (c *cleaner) survey(ctx context.Context) (sample []sides, err error) {
	exact, err := newExactChecks(ctx, &c.Options)
	if err != nil {
		return nil, err
	}
	random := rand.New(rand.NewPCG(0, 0))
	passed := 0
	err = corpus.EachPair(ctx, c.Corpus, func(pair corpus.Pair) error {
		if len(c.verdicts) == MaxPairs {
			return fmt.Errorf("the corpus has over %d pairs; clean it in parts", MaxPairs)
		}
		verdict := exact.judge(pair)
		c.verdicts = append(c.verdicts, verdict)
		if verdict != Kept {
			return nil
		}
		c.bytesLeft += sizeOf(pair)
		passed++
		if len(sample) < samplePairs {
			sample = append(sample, sidesOf(pair))
		} else if slot := random.IntN(passed); slot < samplePairs {
			sample[slot] = sidesOf(pair)
		}
		return nil
	})
	return sample, err
}

var errChanged = errors.New("the corpus changed while it was being cleaned; run the command again")

// judgeAll is the second pass. Its blocks are of equal size, so that the last is not too small to learn from.
func (c *cleaner) judgeAll(ctx context.Context) error {
	mostBytes := blockBytes
	if c.blockBytes > 0 {
		mostBytes = c.blockBytes
	}
	blocks := c.bytesLeft/mostBytes + 1
	fullBlock := c.bytesLeft/blocks + 1

	quiet := c.Corpus
	quiet.Note = func(string) {} // the first pass has given the warnings
	var block []corpus.Pair
	read, bytes := 0, 0
	err := corpus.EachPair(ctx, quiet, func(pair corpus.Pair) error {
		if read == len(c.verdicts) {
			return errChanged
		}
		verdict := c.verdicts[read]
		read++
		if verdict != Kept {
			return c.tell(pair, verdict)
		}
		block = append(block, pair)
		bytes += sizeOf(pair)
		c.bytesLeft -= sizeOf(pair)
		if bytes < fullBlock && c.bytesLeft > 0 {
			return nil
		}
		err := c.judgeBlock(ctx, block)
		block = block[:0]
		bytes = 0
		return err
	})
	if err == nil && (read < len(c.verdicts) || c.bytesLeft != 0) {
		return errChanged
	}
	return err
}

func (c *cleaner) judgeBlock(ctx context.Context, block []corpus.Pair) error {
	verdicts := make([]Reason, len(block))
	err := parallel.For(ctx, c.Threads, len(block), func(i int) error {
		verdicts[i] = c.profile.judge(sidesOf(block[i]), c.drops)
		return nil
	})
	if err != nil {
		return err
	}
	if c.drops(Unrelated) {
		if err := c.markUnrelated(ctx, block, verdicts); err != nil {
			return err
		}
	}
	for i, pair := range block {
		if err := c.tell(pair, verdicts[i]); err != nil {
			return err
		}
	}
	if c.Progress != nil {
		c.Progress(c.counts.Total(), len(c.verdicts))
	}
	return nil
}

// markUnrelated aligns the pairs that are still kept.
func (c *cleaner) markUnrelated(ctx context.Context, block []corpus.Pair, verdicts []Reason) error {
	var pairs []sides
	var places []int
	for i, pair := range block {
		if verdicts[i] == Kept {
			pairs = append(pairs, sidesOf(pair))
			places = append(places, i)
		}
	}
	unrelated, err := findUnrelated(ctx, pairs, c.Threads)
	if unrelated == nil {
		c.unaligned += len(pairs)
	}
	for i, is := range unrelated {
		if is {
			verdicts[places[i]] = Unrelated
		}
	}
	return err
}

func (c *cleaner) tell(pair corpus.Pair, verdict Reason) error {
	c.counts[verdict]++
	return c.yield(pair, verdict)
}
