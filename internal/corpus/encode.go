package corpus

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"nmtx/internal/field"
	"nmtx/internal/parallel"
	"nmtx/internal/token/codec"
	"nmtx/models"
	"nmtx/models/vocab"
)

// blocksPerThread is how many blocks are read ahead for each thread.
const blocksPerThread = 32

// Encoding says how the pairs of a Survey become ids.
type Encoding struct {
	// Sample is the result of Survey.Sample, after AttachLabels. Its pairs keep the ids that they have there.
	Sample *Corpus
	Model  *models.Translator
	// MaxTokens is the most tokens on a side of a pair. Longer pairs are dropped.
	MaxTokens int
	// Teach, unless it is nil, labels the source words for each of the model's last factors. It may also return
	// copies of the pair, whose Original is not used. It is called from several threads.
	Teach func(source, target []string, random *rand.Rand) (labels [][]int32, copies []Copy)
	Seed  uint64
	// BlockPairs is how many consecutive pairs go into a block, counting those that are then dropped
	// but not their copies.
	BlockPairs int
	Threads    int
}

// Encode reads one of the corpora again, and yields its training pairs as packed blocks, in order.
// A token that neither the model nor the sample has becomes vocab.Unknown. The result is the same for any
// number of threads.
func (s *Survey) Encode(ctx context.Context, corpus int, e Encoding, yield func(block []byte) error) error {
	modelCodec, err := codec.New(e.Model.Text)
	if err != nil {
		return err
	}
	p := s.parts[corpus]
	en := &encoder{Encoding: e, part: p, corpus: corpus, codec: modelCodec, targets: vocab.New(e.Sample.Target.Types)}
	en.masker = newMasker(s.options)
	chunks := make(chan []Pair)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(chunks)
		return p.readAgain(ctx, s.options.quiet(), e.BlockPairs*blocksPerThread*e.Threads, chunks)
	})
	group.Go(func() error {
		for chunk := range chunks {
			if err := en.encodeChunk(ctx, chunk, yield); err != nil {
				return err
			}
		}
		return nil
	})
	if err := group.Wait(); err != nil {
		return err
	}
	if en.kept == 0 {
		return field.Errorf("no training pair is left of %s; raise %s, or split long lines",
			p.files, field.Name("MaxLength"))
	}
	s.options.Note(fmt.Sprintf("%s: %d training pairs are in blocks; left out %d that are held out or too long, "+
		"and %d that lack a side", p.files, en.kept, p.pairs-en.kept, p.unusable))
	return nil
}

// readAgain reads the corpus a second time, and sends its usable pairs in chunks of the given size.
func (p *part) readAgain(ctx context.Context, o Options, size int, chunks chan<- []Pair) error {
	var chunk []Pair
	send := func() error {
		select {
		case chunks <- chunk:
			chunk = make([]Pair, 0, size)
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	checksum, _, err := eachUsable(ctx, o, p.files, func(_ int, pair Pair) error {
		chunk = append(chunk, pair)
		if len(chunk) < size {
			return nil
		}
		return send()
	})
	if err != nil {
		return err
	}
	if !bytes.Equal(checksum, p.checksum) {
		return fmt.Errorf("%s changed while nmtx was reading; run the command again", p.files)
	}
	return send()
}

type encoder struct {
	Encoding
	part   *part
	corpus int
	codec  *codec.Codec
	masker masker
	// targets has the model's target tokens, followed by the sample's target tokens that the model lacks.
	targets *vocab.Vocab
	// done counts the pairs of the chunks so far, and kept how many of them went into a block.
	done, kept int
}

func (e *encoder) encodeChunk(ctx context.Context, chunk []Pair, yield func(block []byte) error) error {
	pairs := slices.Collect(slices.Chunk(chunk, e.BlockPairs))
	blocks := make([][]byte, len(pairs))
	kept := make([]int, len(pairs))
	err := parallel.For(ctx, e.Threads, len(pairs), func(i int) (err error) {
		blocks[i], kept[i], err = e.encodeBlock(pairs[i], e.done+i*e.BlockPairs)
		return err
	})
	if err != nil {
		return err
	}
	e.done += len(chunk)
	for i, block := range blocks {
		if kept[i] == 0 {
			continue
		}
		e.kept += kept[i]
		if err := yield(block); err != nil {
			return err
		}
	}
	return nil
}

// encodeBlock packs the pairs that are numbered from first on, and counts those that it keeps.
func (e *encoder) encodeBlock(pairs []Pair, first int) (block []byte, kept int, err error) {
	random := rand.New(rand.NewPCG(e.Seed, uint64(e.corpus)<<48|uint64(first)))
	for i, pair := range pairs {
		before := len(block)
		place, isSampled := slices.BinarySearchFunc(e.part.sampled, first+i,
			func(sampled sampledPair, number int) int { return sampled.number - number })
		if isSampled {
			block = e.appendSampled(block, e.part.sampled[place].inSample)
		} else {
			block, err = e.appendPair(block, pair, random)
		}
		if err != nil {
			return nil, 0, err
		}
		if len(block) > before {
			kept++
		}
	}
	return block, kept, nil
}

// appendSampled appends nothing for a pair that the sample has dropped or held out.
func (e *encoder) appendSampled(block []byte, pair int32) []byte {
	if _, isTraining := slices.BinarySearch(e.Sample.Train, pair); !isTraining {
		return block
	}
	return e.Sample.AppendPacked(e.Sample.AppendPacked(block, pair), e.Sample.copiesOf[pair]...)
}

// appendPair appends nothing for a pair that has no tokens on a side, or too many, or the source of a validation pair.
func (e *encoder) appendPair(block []byte, pair Pair, random *rand.Rand) ([]byte, error) {
	sourceLine, targetLine := e.masker.mask(strings.TrimSpace(pair.Source), strings.TrimSpace(pair.Target))
	source, target := e.codec.Pair(sourceLine, targetLine, e.MaxTokens)
	labels, err := e.part.files.labelsOf(pair, len(source.Words))
	if err != nil {
		return nil, err
	}
	isTooLong := max(len(source.Words), len(target.Words)) > e.Model.Text.MaxLength
	if isTooLong || len(source.Tokens) == 0 || len(target.Tokens) == 0 || e.Sample.heldOut[sourceKey(source.Words)] {
		return block, nil
	}
	ids := models.Pair{Source: e.Model.Source.IDs(source.Tokens), Target: e.targets.IDs(target.Tokens)}
	for i, ofWords := range labels {
		ids.Factors = append(ids.Factors, repeatForTokens(e.Model.Factors[i].Labels.IDs(ofWords), source.Places))
	}
	if e.Teach == nil {
		return AppendPacked(block, ids), nil
	}
	taught, copies := e.Teach(source.Words, target.Words, random)
	for _, ofWords := range taught {
		ids.Factors = append(ids.Factors, repeatForTokens(ofWords, source.Places))
	}
	block = AppendPacked(block, ids)
	for _, copied := range copies {
		block = AppendPacked(block, copied.pair(ids, source.Places))
	}
	return block, nil
}
