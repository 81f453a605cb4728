package corpus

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
	"nmtx/internal/token"
	"nmtx/internal/token/codec"
	"nmtx/models"
)

// samplePairs is the size of the built-in sample.
const samplePairs = 8000

// Without validation files, one pair in heldOutOneIn is held out, up to maxHeldOut.
const (
	heldOutOneIn = 20
	maxHeldOut   = 1000
)

// Options says what to read.
type Options struct {
	// Train with no path is the built-in sample. Valid with no path holds out some training pairs.
	Train, Valid Files
	// FactorNames names the label files of both.
	FactorNames []string
	Table       Table
	// Encoding is that of all the files. Empty: UTF-8.
	Encoding string
	// Text says how lines become words, and how many a sentence may have. Its Merges are not used.
	Text models.Text
	// KeepLines keeps the text of the pairs, for CutPieces or for scoring.
	// Pieces says that CutPieces will follow, so that a script without spaces needs no segmenter.
	KeepLines, Pieces bool
	// Note is told what the user should know. It must not be nil.
	Note func(message string)
	// Resumed is the Checksum of the corpus of a run that is to be resumed, or "".
	Resumed string

	// firstRules reads tables as the first release did.
	firstRules bool
}

// Files names a set of pairs: either Source and Target, a sentence a line, or one Table of both languages.
type Files struct {
	Source, Target string
	// Labels has a file for each factor, which goes line by line with Source.
	Labels []string
	Table  string
}

// Read reads the pairs as words. It drops those that have a blank side or are too long.
//
// The first release took other pairs from some tables. Where only its rules give the corpus of the Resumed run,
// Read follows them.
func Read(ctx context.Context, o Options) (*Corpus, error) {
	c, err := readOnce(ctx, o)
	hasTable := o.Train.Table != "" || o.Valid.Table != ""
	if o.Resumed == "" || !hasTable || err == nil && c.Checksum == o.Resumed || !o.canReadAgain() {
		return c, err
	}
	first := o.quiet()
	first.firstRules = true
	earlier, earlierErr := readOnce(ctx, first)
	if earlierErr != nil || earlier.Checksum != o.Resumed {
		return c, cmp.Or(err, ctx.Err())
	}
	o.Note(fmt.Sprintf("warning: an earlier nmtx started this run and misread some of the table; "+
		"the run goes on with the %d training pairs that it had; "+
		"to use the right ones, give it as --init, with another --run", len(earlier.Train)))
	return earlier, nil
}

// canReadAgain is false if one of the files is a pipe.
func (o Options) canReadAgain() bool { return o.Train.Pipe() == "" && o.Valid.Pipe() == "" }

func readOnce(ctx context.Context, o Options) (*Corpus, error) {
	r, err := newReader(o)
	if err != nil {
		return nil, err
	}
	c := r.corpus
	if o.Train.given() {
		c.Train, err = r.readSet(ctx, "training", o.Train)
	} else {
		c.Train = r.readSample()
	}
	if err != nil {
		return nil, err
	}
	if err := r.readValidation(ctx); err != nil {
		return nil, err
	}
	trainingPairs := fmt.Append(nil, len(c.Train))
	c.Checksum = fmt.Sprintf("%x", r.digest.Sum(trainingPairs))
	return c, nil
}

func (f Files) given() bool { return f.Source != "" || f.Table != "" }

// reader adds pairs to a corpus.
type reader struct {
	options Options
	corpus  *Corpus
	codec   *codec.Codec
	// digest takes in the factors' names and every kept pair. Stored runs hold its sum, so its input is fixed.
	digest hash.Hash
}

func newReader(o Options) (*reader, error) {
	tokenizer, err := codec.New(o.Text)
	if err != nil {
		return nil, err
	}
	source, target := new(Side), new(Side)
	c := &Corpus{SourceWords: source, TargetWords: target, Source: source, Target: target}
	digest := sha256.New()
	for _, name := range o.FactorNames {
		c.WordLabels = append(c.WordLabels, new(Side))
		fmt.Fprintln(digest, name)
	}
	return &reader{options: o, corpus: c, codec: tokenizer, digest: digest}, nil
}

func (r *reader) notef(format string, args ...any) { r.options.Note(fmt.Sprintf(format, args...)) }

// readSet returns the numbers of the pairs that it has added. role names the set in messages.
func (r *reader) readSet(ctx context.Context, role string, files Files) ([]int32, error) {
	if files.Table != "" {
		return r.readTable(ctx, role, files.Table)
	}
	return r.readLines(ctx, role, files)
}

// readValidation follows the training pairs, of which it may hold some out.
func (r *reader) readValidation(ctx context.Context) (err error) {
	if !r.options.Valid.given() {
		return r.holdOut()
	}
	r.corpus.Valid, err = r.readSet(ctx, "validation", r.options.Valid)
	return err
}

// tally counts what became of the pairs of one set.
type tally struct {
	kept           []int32
	blank, tooLong int
	// lacking counts the rows of a table without one of the languages.
	lacking int
	// damaged counts those that refer to a character that is not allowed.
	damaged                      int
	sourceSpacing, targetSpacing token.Spacing
}

// linePair is a sentence and its translation, with their words.
type linePair struct {
	sourceLine, targetLine string
	source, target         []string
}

func (r *reader) tokenize(sourceLine, targetLine string) linePair {
	source, target := r.codec.Words(sourceLine, targetLine)
	return linePair{sourceLine, targetLine, source, target}
}

// add keeps or drops a pair of sentences. labels has those of the source's words, for each factor.
func (r *reader) add(t *tally, pair linePair, labels [][]string) {
	source, target := pair.source, pair.target
	t.sourceSpacing.Add(source)
	t.targetSpacing.Add(target)
	if len(source) == 0 || len(target) == 0 {
		t.blank++
		return
	}
	if max(len(source), len(target)) > r.options.Text.MaxLength {
		t.tooLong++
		return
	}
	t.kept = append(t.kept, r.corpus.SourceWords.Len())
	r.addTo(r.corpus.SourceWords, source)
	r.addTo(r.corpus.TargetWords, target)
	for i := range labels {
		r.addTo(r.corpus.WordLabels[i], labels[i])
	}
	if r.options.KeepLines {
		r.corpus.SourceLines = r.keepLine(r.corpus.SourceLines, pair.sourceLine)
		r.corpus.TargetLines = r.keepLine(r.corpus.TargetLines, pair.targetLine)
	}
}

// keepLine appends a line. Pieces are cut from the text itself, so with them it counts for the checksum.
func (r *reader) keepLine(lines []string, line string) []string {
	line = strings.Clone(strings.TrimSpace(line))
	if r.options.Pieces {
		fmt.Fprintln(r.digest, line)
	}
	return append(lines, line)
}

func (r *reader) addTo(side *Side, sentence []string) {
	side.add(sentence)
	fmt.Fprintln(r.digest, strings.Join(sentence, " "))
}

// report tells what became of a set, or refuses it. The names are those of its two sides.
func (r *reader) report(t *tally, role, sourceName, targetName string) error {
	settings := r.options.Text
	dropped := fmt.Sprintf("dropped %d with a blank side and %d over %d tokens", t.blank, t.tooLong, settings.MaxLength)
	if t.lacking > 0 {
		dropped += fmt.Sprintf(", and %d that lack a language", t.lacking)
	}
	if t.damaged > 0 {
		dropped += fmt.Sprintf(", and %d with an invalid character", t.damaged)
	}
	if len(t.kept) == 0 {
		return fmt.Errorf("%s and %s leave no pair: %s", sourceName, targetName, dropped)
	}
	unspaced := cmp.Or(t.sourceSpacing.Check(sourceName), t.targetSpacing.Check(targetName))
	if unspaced != nil && !settings.Subwords && !r.options.Pieces {
		return fmt.Errorf("%w; see --src-lang and --tgt-lang, or let --bpe or --preset auto learn subwords", unspaced)
	}
	r.notef("%s pairs: kept %d, %s", role, len(t.kept), dropped)
	return nil
}

func (r *reader) readSample() []int32 {
	var t tally
	for _, pair := range sample.Pairs(samplePairs, 1) {
		r.add(&t, r.tokenize(pair.English, pair.French), nil)
	}
	r.notef("no --src and --tgt: using the built-in sample, %d generated English-French pairs", len(t.kept))
	return t.kept
}

// holdOut moves some training pairs to validation. It takes no seed, so that runs on one corpus can be compared.
func (r *reader) holdOut() error {
	pairs := r.corpus.Train
	if len(pairs) < 2 {
		return errors.New("the corpus has fewer than two pairs, so none can be held out; " +
			"give more, or --valid-src and --valid-tgt")
	}
	shuffle(pairs, rand.New(rand.NewPCG(0, 0)))
	n := min(max(len(pairs)/heldOutOneIn, 1), maxHeldOut)
	r.corpus.Valid = pairs[:n]
	r.corpus.Train = pairs[n:]
	slices.Sort(r.corpus.Valid)
	slices.Sort(r.corpus.Train)
	r.notef("no --valid-src and --valid-tgt: holding out %d of the pairs for validation", n)
	return nil
}
