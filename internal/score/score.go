package score

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"nmtx/internal/field"
)

// DefaultResamples is the number of bootstrap draws unless Options says otherwise.
const DefaultResamples = 1000

// Auto is the Options.Tokenizer with which Against suits the text. It gives the scores of 13a, except where those
// mislead: it takes zh for Chinese and char for other text without spaces, keeps <unk> whole, and composes accents if
// only some of the texts write them as separate characters. The signatures say what it has done.
const Auto = "auto"

const maxResamples = 1_000_000

// Options choose the metrics. The zero value gives sacreBLEU's default BLEU and chrF.
type Options struct {
	Tokenizer     string // BLEU's tokenizer, "13a", "zh", "char", "none" or Auto; "" is 13a
	WholeUnk      bool   // 13a and zh keep <unk> as one token; false cuts it in three, as sacreBLEU does
	Lang          string // "en" and "fr" add METEOR; "" leaves it out
	WordNet       string // WordNet's database folder, for English synonyms; "" is no synonym stage
	FunctionWords string // a file of METEOR's function words; "" makes every word a content word
	Encoding      string // of the text files; "" is UTF-8
	Resamples     int    // bootstrap draws when there are several hypotheses; 0 is DefaultResamples
	Seed          uint64 // of the draws
	// Spell spells the fields that warnings name.
	Spell field.Speller
}

// The fields of Options that messages name.
const langField, tokenizerField, wordNetField field.Name = "Lang", "Tokenizer", "WordNet"

// A Text is a reference or a system's translations, with the name that messages give it.
type Text struct {
	Name  string
	Lines []string
}

// Lines is Against for one reference.
func Lines(ctx context.Context, ref Text, hyps []Text, o Options) (*Report, error) {
	return Against(ctx, []Text{ref}, hyps, o)
}

// Against scores each of hyps against refs, which are one or more translations of the same text.
// If there are several hyps, it adds intervals, and tests each against the first.
func Against(ctx context.Context, refs, hyps []Text, o Options) (*Report, error) {
	if err := checkTexts(refs, hyps); err != nil {
		return nil, err
	}
	if o.Resamples < 0 || o.Resamples > maxResamples {
		return nil, field.Errorf("%s is %d; pass 1 to %d", field.Name("Resamples"), o.Resamples, maxResamples)
	}
	o.Resamples = cmp.Or(o.Resamples, DefaultResamples)
	normalized := ""
	if o.Tokenizer == Auto {
		o.Tokenizer = tokenizerFor(refs[0])
		o.WholeUnk = o.WholeUnk || slices.ContainsFunc(hyps, func(t Text) bool { return countUnk(t) > 0 })
		refDecomposed := decomposed(refs[0])
		if slices.ContainsFunc(slices.Concat(refs, hyps), func(t Text) bool { return decomposed(t) != refDecomposed }) {
			refs, hyps, normalized = composed(refs), composed(hyps), "|unicode:nfc"
		}
	}
	split, tokenizerName, err := tokenizer(o)
	if err != nil {
		return nil, err
	}
	met, err := newMeteor(o)
	if err != nil {
		return nil, err
	}
	if err := met.checkLengths(slices.Concat(refs, hyps)); err != nil {
		return nil, err
	}

	r := &Report{Lines: len(refs[0].Lines), Warnings: warnings(refs, hyps, o, met != nil)}
	for _, hyp := range hyps {
		r.Systems = append(r.Systems, System{Name: hyp.Name, Unk: countUnk(hyp)})
	}
	if len(hyps) > 1 {
		r.Resamples = o.Resamples
		r.Seed = o.Seed
	}
	nrefs := fmt.Sprintf("nrefs:%d|", len(refs))
	bleuSignature := nrefs + "case:mixed|eff:no|tok:" + tokenizerName + "|smooth:exp"
	metrics := []metric{bleu{split}, chrf{}}
	r.Metrics = []Metric{
		{Name: "BLEU", Decimals: 2, Signature: bleuSignature},
		{Name: "chrF", Decimals: 2, Signature: nrefs + chrfSignature},
	}
	if met != nil {
		heading := Metric{Name: "METEOR", Decimals: 4, Signature: met.signature(), Stages: met.stages()}
		if len(refs) > 1 {
			heading.Signature = nrefs + heading.Signature
		}
		metrics, r.Metrics = append(metrics, met), append(r.Metrics, heading)
	}
	for i, m := range metrics {
		r.Metrics[i].Signature += normalized
		if r.Metrics[i].Scores, err = measure(ctx, m, refs, hyps, o); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// BLEU returns the BLEU of hyps alone. Of the options, Tokenizer and WholeUnk apply.
func BLEU(ctx context.Context, refs, hyps []string, o Options) (float64, error) {
	references := []Text{{"the reference", refs}}
	systems := []Text{{"the translation", hyps}}
	if err := checkTexts(references, systems); err != nil {
		return 0, err
	}
	split, _, err := tokenizer(o)
	if err != nil {
		return 0, err
	}
	scores, err := measure(ctx, bleu{split}, references, systems, o)
	if err != nil {
		return 0, err
	}
	return scores[0].Value, nil
}

// measure returns one metric's score for each of hyps.
func measure(ctx context.Context, m metric, refs, hyps []Text, o Options) ([]Score, error) {
	counts := make([]lineCounts, len(hyps))
	for i, hyp := range hyps {
		var err error
		counts[i], err = countLines(ctx, m, refs, hyp.Lines)
		if err != nil {
			return nil, err
		}
	}
	return scoreSystems(ctx, m.score, counts, o.Resamples, o.Seed)
}

func checkTexts(refs, hyps []Text) error {
	if len(hyps) == 0 {
		return errors.New("there is no translation to score")
	}
	for _, ref := range refs {
		if strings.TrimSpace(strings.Join(ref.Lines, "")) == "" {
			return fmt.Errorf("%s is empty; it needs one reference translation a line", ref.Name)
		}
	}
	ref := refs[0]
	for _, other := range slices.Concat(refs[1:], hyps) {
		if len(other.Lines) == 0 {
			return fmt.Errorf("%s is empty; it needs one translation for each line of %s", other.Name, ref.Name)
		}
		if len(other.Lines) != len(ref.Lines) {
			return fmt.Errorf("%s has %s but %s has %s; they must match line for line",
				ref.Name, lineCount(ref), other.Name, lineCount(other))
		}
	}
	return nil
}

func lineCount(t Text) string {
	if len(t.Lines) == 1 {
		return "1 line"
	}
	return fmt.Sprintf("%d lines", len(t.Lines))
}

func countUnk(t Text) int {
	n := 0
	for _, line := range t.Lines {
		n += strings.Count(line, unk)
	}
	return n
}

// composed returns copies of the texts in Unicode NFC.
func composed(texts []Text) (copies []Text) {
	for _, t := range texts {
		lines := make([]string, len(t.Lines))
		for i, line := range t.Lines {
			lines[i] = norm.NFC.String(line)
		}
		copies = append(copies, Text{t.Name, lines})
	}
	return copies
}
