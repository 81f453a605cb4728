package train

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"math/rand/v2"
	"slices"
	"strings"

	"nmtx/internal/corpus/sample"
	"nmtx/internal/text"
	"nmtx/internal/text/codec"
)

// The built-in sample, and the settings that learn it quickly.
const (
	samplePairs  = 8000
	sampleDim    = 96
	sampleLayers = 1
	sampleRate   = 0.01
)

// maxHeldOut is the most pairs held out for validation; a small corpus gives up one in twenty.
const maxHeldOut = 1000

// corpus holds the training and the validation pairs.
type corpus struct {
	source, target side
	factors        []side  // a label for each token of source
	train, valid   []int32 // numbers of pairs
	fingerprint    string
}

// corpusReader adds pairs to a corpus.
type corpusReader struct {
	corpus
	options *Options
	codec   *codec.Codec
	digest  hash.Hash
}

func readCorpus(ctx context.Context, o *Options) (*corpus, error) {
	r := &corpusReader{options: o, digest: sha256.New()}
	r.factors = make([]side, len(o.Factors))
	var labels, validLabels []string
	for _, f := range o.Factors {
		labels, validLabels = append(labels, f.Labels), append(validLabels, f.ValidLabels)
		_, _ = fmt.Fprintln(r.digest, f.Name) // a hash takes every write
	}
	var err error
	if r.codec, err = codec.New(textSettings(o.Model, o.MaxLength, nil)); err != nil {
		return nil, err
	}
	switch {
	case o.usesSample():
		r.readSample()
	case o.Corpus != "":
		r.train, err = r.readTable(ctx, "training", o.Corpus)
	default:
		r.train, err = r.readFiles(ctx, "training", o.Source, o.Target, labels)
	}
	switch {
	case err != nil:
		return nil, err
	case o.ValidCorpus != "":
		r.valid, err = r.readTable(ctx, "validation", o.ValidCorpus)
	case o.ValidSource != "":
		r.valid, err = r.readFiles(ctx, "validation", o.ValidSource, o.ValidTarget, validLabels)
	default:
		err = r.holdOut()
	}
	r.fingerprint = fmt.Sprintf("%x", r.digest.Sum(fmt.Append(nil, len(r.train))))
	return &r.corpus, err
}

// tally counts what became of the pairs of one set.
type tally struct {
	kept        []int32
	blank, long int
	// lacking counts the rows of a table without one of the languages.
	lacking        int
	source, target text.Spacing
}

// finish reports on a set, and returns its pairs. The names are those of its two sides.
func (r *corpusReader) finish(t *tally, role, sourceName, targetName string) ([]int32, error) {
	o := r.options
	dropped := fmt.Sprintf("dropped %d with a blank side and %d over %d tokens", t.blank, t.long, o.MaxLength)
	if t.lacking > 0 {
		dropped += fmt.Sprintf(", and %d that lack a language", t.lacking)
	}
	if len(t.kept) == 0 {
		return nil, fmt.Errorf("%s and %s leave no pair: %s", sourceName, targetName, dropped)
	}
	if err := cmp.Or(t.source.Check(sourceName), t.target.Check(targetName)); err != nil && o.BPE == 0 {
		return nil, fmt.Errorf("%w; see --src-lang and --tgt-lang, or let --bpe learn subwords", err)
	}
	o.notef("%s pairs: kept %d, %s", role, len(t.kept), dropped)
	return t.kept, nil
}

func (r *corpusReader) add(t *tally, source, target []string, labels [][]string) {
	t.source.Add(source)
	t.target.Add(target)
	switch {
	case len(source) == 0 || len(target) == 0:
		t.blank++
	case max(len(source), len(target)) > r.options.MaxLength:
		t.long++
	default:
		t.kept = append(t.kept, int32(len(r.source.ends)))
		r.source.add(source)
		r.target.add(target)
		fmt.Fprintf(r.digest, "%s\n%s\n", strings.Join(source, " "), strings.Join(target, " "))
		for i := range labels {
			r.factors[i].add(labels[i])
			fmt.Fprintf(r.digest, "%s\n", strings.Join(labels[i], " "))
		}
	}
}

func (r *corpusReader) readSample() {
	var t tally
	for _, pair := range sample.Pairs(samplePairs, 1) {
		source, target := r.codec.Words(pair.English, pair.French)
		r.add(&t, source, target, nil)
	}
	r.train = t.kept
	r.options.notef("no --src and --tgt: using the built-in sample, %d generated English-French pairs", len(t.kept))
}

// holdOut ignores the seed, so that runs on one corpus can be compared.
func (r *corpusReader) holdOut() error {
	if len(r.train) < 2 {
		return errors.New("the corpus has fewer than two pairs, so none can be held out; give more, or --valid-src and --valid-tgt")
	}
	rand.New(rand.NewPCG(0, 0)).Shuffle(len(r.train), func(i, j int) { r.train[i], r.train[j] = r.train[j], r.train[i] })
	n := min(max(len(r.train)/20, 1), maxHeldOut)
	r.valid, r.train = r.train[:n], r.train[n:]
	slices.Sort(r.valid)
	slices.Sort(r.train)
	r.options.notef("no --valid-src and --valid-tgt: holding out %d of the pairs for validation", n)
	return nil
}
