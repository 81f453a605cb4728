package corpus

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"hash"
	"strings"

	"nmtx/internal/corpus/sample"
	"nmtx/internal/field"
	"nmtx/internal/token"
	"nmtx/internal/token/codec"
	"nmtx/models"
)

// samplePairs is the size of the built-in sample.
const samplePairs = 8000

// typographyPairs is how many pairs of a set its typography is learned from.
const typographyPairs = 10_000

// Options says what to read.
type Options struct {
	// Train and Valid name the two sets of pairs. If Train has no path, it is the built-in sample. If Valid has none,
	// some training pairs are held out.
	Train, Valid Files
	// FactorNames names the factors, in the order of Files.Labels.
	FactorNames []string
	Table       Table
	// Encoding is that of all the files. Empty: UTF-8.
	Encoding string
	// Text says how lines become words, and how many a sentence may have. Its Merges are not used.
	Text models.Text
	// KeepLines keeps the text of the pairs, for CutPieces or for scoring.
	// Pieces says that CutPieces will follow, so that a script without spaces needs no segmenter.
	KeepLines, Pieces bool
	// Legacy reads as runs that were begun in format versions 1 and 2 did, so that they resume with the same data:
	// without plural PO entries, without stand-ins, and with validation pairs that training may have too, and that
	// are drawn from the first corpus alone.
	Legacy bool
	// Whole and Named are as in table.Options, for a translation memory.
	Whole, Named bool
	// Note is told what the user should know. It must not be nil.
	Note func(message string)
	// Spell spells the fields that notes name.
	Spell field.Speller
}

// Files names a set of pairs: either Source and Target, which have a sentence a line or the same keys, or one Table of
// both languages.
type Files struct {
	Source, Target string
	// Labels has a file for each factor, which goes line by line with Source.
	Labels []string
	Table  string
	// MoreTables are read after Table, as parts of the same set. Those that hold one language each are paired by
	// their names.
	MoreTables []string
}

// Read reads the pairs as words. It drops those that have a blank side or are too long.
func Read(ctx context.Context, o Options) (*Corpus, error) {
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
	if o.Valid.given() {
		if c.Valid, err = r.readSet(ctx, "validation", o.Valid); err == nil {
			r.dropSeen()
		}
	} else {
		err = r.holdOut([]stratum{{pairs: c.Train, weight: 1}})
	}
	if err != nil {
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
	masker  masker
	// digest hashes the factors' names and every kept pair. Stored runs hold the sum, so its input must not change.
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
	return &reader{options: o, corpus: c, codec: tokenizer, masker: newMasker(o), digest: digest}, nil
}

func (r *reader) notef(format string, args ...any) { r.options.Note(fmt.Sprintf(format, args...)) }

// readSet adds the pairs of some files, and returns their numbers. role names the set in messages.
func (r *reader) readSet(ctx context.Context, role string, files Files) ([]int32, error) {
	var t tally
	o := r.options
	o.Train = files
	err := EachPair(ctx, o, func(pair Pair) error { return r.add(&t, files, pair) })
	if err != nil {
		return nil, err
	}
	return t.kept, r.report(&t, role, files)
}

// tally lists the kept pairs of the training or the validation set, and counts the dropped ones by cause.
type tally struct {
	kept           []int32
	blank, tooLong int
	// lacking counts the rows of a table without one of the languages.
	lacking int
	// damaged counts the rows with an escape or reference for an invalid character.
	damaged                      int
	sourceSpacing, targetSpacing token.Spacing
}

// add tokenizes a pair from the given files, and either adds it to the corpus or counts it as dropped.
func (r *reader) add(t *tally, files Files, pair Pair) error {
	switch {
	case pair.Lacking:
		t.lacking++
		return nil
	case pair.Damaged:
		t.damaged++
		return nil
	}
	raw := pair
	pair.Source, pair.Target = r.masker.mask(pair.Source, pair.Target)
	source, target := r.codec.Words(pair.Source, pair.Target)
	labels, err := files.labelsOf(pair, len(source))
	if err != nil {
		return err
	}
	t.sourceSpacing.Add(source)
	t.targetSpacing.Add(target)
	if len(source) == 0 || len(target) == 0 {
		t.blank++
		return nil
	}
	if max(len(source), len(target)) > r.options.Text.MaxLength {
		t.tooLong++
		return nil
	}
	t.kept = append(t.kept, r.corpus.SourceWords.Len())
	c := r.corpus
	sides, sentences := append([]*Side{c.SourceWords, c.TargetWords}, c.WordLabels...), [][]string{source, target}
	for i, sentence := range append(sentences, labels...) {
		sides[i].add(sentence)
		if r.masker.protector == nil { // masked words depend on package protect, which may change
			fmt.Fprintln(r.digest, strings.Join(sentence, " "))
		}
	}
	if r.options.KeepLines {
		c.SourceLines = append(c.SourceLines, strings.Clone(strings.TrimSpace(pair.Source)))
		c.TargetLines = append(c.TargetLines, strings.Clone(strings.TrimSpace(pair.Target)))
	}
	if r.options.Pieces { // pieces are cut from the text itself
		fmt.Fprintf(r.digest, "%s\n%s\n", strings.TrimSpace(raw.Source), strings.TrimSpace(raw.Target))
	}
	if len(t.kept) <= typographyPairs {
		c.Typography.Add(raw.Target)
	}
	return nil
}

// report tells how many pairs of a set were kept and dropped. It refuses a set that cannot be trained on.
func (r *reader) report(t *tally, role string, files Files) error {
	sourceName, targetName := files.Source, files.Target
	if files.Table != "" {
		sourceName, targetName = "the source side of "+files.String(), "the target side of "+files.String()
	}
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
		return field.Errorf("%w; see %s and %s, or let %s or %s learn subwords",
			unspaced, field.Name("SourceLang"), field.Name("TargetLang"), field.Name("BPE"), field.Name("Pieces"))
	}
	r.notef("%s pairs: kept %d, %s", role, len(t.kept), dropped)
	if files.Table != "" {
		// The first pair shows the user whether the right columns were taken.
		source := strings.Join(r.corpus.SourceWords.Spell(t.kept[0]), " ")
		target := strings.Join(r.corpus.TargetWords.Spell(t.kept[0]), " ")
		r.notef("the first is %.60q and %.60q", source, target)
	}
	return nil
}

func (r *reader) readSample() []int32 {
	var t tally
	for _, pair := range sample.Pairs(samplePairs, 1) {
		_ = r.add(&t, Files{}, Pair{Source: pair.English, Target: pair.French}) // only labels can fail
	}
	r.notef("no corpus: using the built-in sample, %d generated English-French pairs", len(t.kept))
	return t.kept
}
