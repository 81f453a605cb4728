package corpus

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// Survey holds the sizes, the checksum and a random sample of corpora that need not fit in memory.
// A model's vocabularies come from its [Survey.Sample], and [Survey.Encode] then gives the ids of all pairs.
type Survey struct {
	// Checksum identifies the text of all training and validation pairs.
	Checksum string

	options Options
	parts   []*part
}

// part is one of the corpora. Its usable pairs, which have text on both sides, are numbered from 0.
type part struct {
	files    Files
	checksum []byte
	// pairs counts the usable pairs, and unusable the others.
	pairs, unusable int
	// sampled is the sample, sorted by number.
	sampled []sampledPair
}

type sampledPair struct {
	Pair   // until Sample has tokenized it
	number int
	// draw is a random number. The sample consists of the pairs with the lowest draws.
	draw uint64
	// inSample is the pair's index in the corpus that Sample returns, or -1 if Sample has dropped the pair.
	inSample int32
}

// Scan surveys o.Train and some more corpora, which share about sampleBytes of text equally for their samples.
// None of the files may be a pipe.
func Scan(ctx context.Context, o Options, more []Files, sampleBytes int) (*Survey, error) {
	s := &Survey{options: o}
	digest := sha256.New()
	fmt.Fprintln(digest, o.FactorNames)
	for _, files := range append([]Files{o.Train}, more...) {
		p := &part{files: files}
		if err := p.scan(ctx, o, sampleBytes/(1+len(more))); err != nil {
			return nil, err
		}
		digest.Write(p.checksum)
		s.parts = append(s.parts, p)
	}
	if o.Valid.given() {
		checksum, _, err := eachUsable(ctx, o.quiet(), o.Valid, func(int, Pair) error { return nil })
		if err != nil {
			return nil, err
		}
		fmt.Fprintf(digest, "validation %x", checksum)
	}
	s.Checksum = fmt.Sprintf("%x", digest.Sum(nil))
	return s, nil
}

// quiet returns options without notes, for a file whose warnings another pass has given.
func (o Options) quiet() Options {
	o.Note = func(string) {}
	return o
}

// Pairs counts the pairs of each corpus, including pairs that tokenizing will find too long.
func (s *Survey) Pairs() (counts []int) {
	for _, p := range s.parts {
		counts = append(counts, p.pairs)
	}
	return counts
}

// eachUsable yields the pairs that have text on both sides, with their numbers. It returns their checksum,
// and counts the others.
func eachUsable(
	ctx context.Context, o Options, files Files, yield func(number int, pair Pair) error,
) (checksum []byte, unusable int, err error) {
	o.Train = files
	digest := sha256.New()
	number := 0
	var lines []byte
	err = EachPair(ctx, o, func(pair Pair) error {
		source, target := strings.TrimSpace(pair.Source), strings.TrimSpace(pair.Target)
		if pair.Lacking || pair.Damaged || source == "" || target == "" {
			unusable++
			return nil
		}
		lines = appendLine(lines[:0], source)
		lines = appendLine(lines, target)
		for _, labels := range pair.Labels {
			lines = appendLine(lines, strings.TrimSpace(labels))
		}
		digest.Write(lines)
		number++
		return yield(number-1, pair)
	})
	return digest.Sum(nil), unusable, err
}

// appendLine ends a line with a byte that valid UTF-8 never has, since a table's cell may hold line breaks.
func appendLine(dst []byte, line string) []byte { return append(append(dst, line...), 0xff) }

// scan counts and hashes the pairs, and draws the sample. It takes no seed, so that runs on one corpus can be compared.
func (p *part) scan(ctx context.Context, o Options, sampleBytes int) error {
	random := rand.New(rand.NewPCG(0, 0))
	highestDraw := ^uint64(0)
	held := 0
	var err error
	p.checksum, p.unusable, err = eachUsable(ctx, o, p.files, func(number int, pair Pair) error {
		p.pairs++
		draw := random.Uint64()
		if draw > highestDraw {
			return nil
		}
		p.sampled = append(p.sampled, sampledPair{Pair: pair.clone(), number: number, draw: draw})
		held += pair.bytes()
		if held > sampleBytes+sampleBytes/4 {
			held, highestDraw = p.thin(sampleBytes)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if p.pairs == 0 {
		return fmt.Errorf("no pair has text in both languages in %s", p.files)
	}
	p.thin(sampleBytes)
	slices.SortFunc(p.sampled, func(a, b sampledPair) int { return a.number - b.number })
	return nil
}

// thin keeps the pairs with the lowest draws, until they have sampleBytes. It returns their bytes and the last draw.
func (p *part) thin(sampleBytes int) (held int, highestDraw uint64) {
	slices.SortFunc(p.sampled, func(a, b sampledPair) int { return cmp.Compare(a.draw, b.draw) })
	kept := 0
	for kept < len(p.sampled) && held < sampleBytes {
		held += p.sampled[kept].bytes()
		kept++
	}
	p.sampled = slices.Delete(p.sampled, kept, len(p.sampled))
	return held, p.sampled[kept-1].draw
}

func (p Pair) bytes() int { return len(p.Source) + len(p.Target) }

// clone copies the two sentences, so that the rest of their row can be freed.
func (p Pair) clone() Pair {
	p.Source = strings.Clone(p.Source)
	p.Target = strings.Clone(p.Target)
	return p
}

// String names the files of the two languages.
func (f Files) String() string {
	if len(f.MoreTables) > 0 {
		return fmt.Sprintf("%s and %d more files", f.Table, len(f.MoreTables))
	}
	return cmp.Or(f.Table, f.Source+" and "+f.Target)
}

// Sample is Read for the sampled pairs. weights has, for each corpus, how many times an epoch goes over it, which
// decides its share of any validation pairs that are held out. Sample is called once.
func (s *Survey) Sample(ctx context.Context, weights []float64) (*Corpus, error) {
	r, err := newReader(s.options)
	if err != nil {
		return nil, err
	}
	c := r.corpus
	c.Checksum = s.Checksum
	var strata []stratum
	for i, p := range s.parts {
		kept, err := r.readSampled(ctx, p)
		if err == nil && i == 0 && s.options.Valid.given() {
			c.Valid, err = r.readSet(ctx, "validation", s.options.Valid)
		}
		if err != nil {
			return nil, err
		}
		c.Train = append(c.Train, kept...)
		strata = append(strata, stratum{pairs: kept, weight: weights[i] * float64(p.pairs)})
	}
	if s.options.Valid.given() {
		r.dropSeen()
		return c, nil
	}
	return c, r.holdOut(strata)
}

func (r *reader) readSampled(ctx context.Context, p *part) ([]int32, error) {
	r.notef("%s: %d pairs, and a sample of %d to learn the vocabularies from", p.files, p.pairs, len(p.sampled))
	var t tally
	for i := range p.sampled {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		sampled := &p.sampled[i]
		before := len(t.kept)
		if err := r.add(&t, p.files, sampled.Pair); err != nil {
			return nil, err
		}
		sampled.Pair = Pair{}
		sampled.inSample = -1
		if len(t.kept) > before {
			sampled.inSample = t.kept[before]
		}
	}
	return t.kept, r.report(&t, "sampled", p.files)
}
