package tagger

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"nmtx/internal/tense/learn/conllu"
	"nmtx/internal/tense/learn/gold"
	"nmtx/internal/tense/names"
	"nmtx/internal/tense/verbs"
	"nmtx/internal/token"
)

// EvaluateOptions says what the tagger is given. The zero value gives it each sentence's raw text.
type EvaluateOptions struct {
	Lowercase bool // the text in lower case
	Annotated bool // the treebank's own tags and tree, so that only the rules that find phrases are tested
	// Mistakes, unless it is nil, gets a line for each phrase that was missed or is wrong.
	Mistakes io.Writer
}

// Count counts the treebank's phrases (Gold), the tagger's (Found), and those of the tagger's that have the main
// verb, the tense and the voice of a gold phrase (Right).
type Count struct{ Gold, Found, Right int }

// F1 is in percent.
func (c Count) F1() float64 { return percent(2*c.Right, c.Gold+c.Found) }

func percent(part, whole int) float64 { return 100 * float64(part) / float64(max(whole, 1)) }

// Report holds the counts of a whole treebank.
type Report struct {
	Lang  string
	All   Count
	Parts map[string]Count // by tense, and by voice
	Exact int              // the right phrases whose words are exactly those of the gold phrase

	// Words counts the tagger's words, and the others count those that agree with the treebank in that respect.
	Words, RightPOS, RightLemma, RightHead int
}

// Evaluate tags each sentence of the treebank, and compares the result with the treebank's annotation.
func Evaluate(
	ctx context.Context, tagger *verbs.Tagger, treebank []conllu.Sentence, o EvaluateOptions,
) (*Report, error) {
	r := &Report{Lang: tagger.Lang, Parts: map[string]Count{}}
	tokenizer, err := token.NewTokenizer("moses", r.Lang)
	if err != nil {
		return nil, err
	}
	for _, s := range treebank {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		var found verbs.Sentence
		var match []int // for each of the tagger's words, the index of the treebank's
		switch {
		case o.Annotated:
			found = Read(tagger, s)
			for _, w := range found.Words {
				match = append(match, w.Token)
			}
		case o.Lowercase:
			found = tagger.Tag(tokenizer.Tokenize(strings.ToLower(s.Text())))
		default:
			found = tagger.Tag(tokenizer.Tokenize(s.Text()))
		}
		if match == nil {
			match = matchWords(found.Words, s, tokenizer)
		}
		r.addWords(s, found.Words, match)
		r.addPhrases(s, found.Phrases, match, o.Mistakes)
	}
	if r.All.Gold == 0 {
		return nil, errNoFiniteVerb
	}
	return r, nil
}

func (r *Report) addWords(s conllu.Sentence, words []verbs.Word, match []int) {
	for i, w := range words {
		want, head := s.Words[match[i]], conllu.Root
		if w.Head >= 0 {
			head = match[w.Head]
		}
		r.Words++
		r.RightPOS += countIf(w.POS == want.UPOS)
		r.RightLemma += countIf(strings.EqualFold(w.Lemma, want.Lemma))
		r.RightHead += countIf(head == want.Head)
	}
}

func countIf(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (r *Report) addPhrases(s conllu.Sentence, found []verbs.Phrase, match []int, mistakes io.Writer) {
	report := func(kind string, p gold.Phrase) {
		if mistakes != nil {
			fmt.Fprintf(mistakes, "%s %s %s: %s\n", kind, p.Tense, p.Voice, inContext(s, p))
		}
	}
	missed := gold.Phrases(r.Lang, s)
	for _, p := range missed {
		r.add(p, Count{Gold: 1})
	}
	for _, f := range found {
		p := gold.Phrase{Main: match[f.Main], Tense: f.Tense, Voice: f.Voice}
		for _, i := range f.Words {
			p.Words = append(p.Words, match[i])
		}
		at := slices.IndexFunc(missed, func(g gold.Phrase) bool {
			return g.Main == p.Main && g.Tense == p.Tense && g.Voice == p.Voice
		})
		r.add(p, Count{Found: 1, Right: countIf(at >= 0)})
		if at < 0 {
			report("wrong", p)
			continue
		}
		r.Exact += countIf(slices.Equal(p.Words, missed[at].Words))
		missed = slices.Delete(missed, at, at+1)
	}
	for _, p := range missed {
		report("missed", p)
	}
}

// add adds c to the total, and to the counts of the phrase's tense and voice.
func (r *Report) add(p gold.Phrase, c Count) {
	r.All = r.All.plus(c)
	r.Parts[p.Tense] = r.Parts[p.Tense].plus(c)
	r.Parts[p.Voice] = r.Parts[p.Voice].plus(c)
}

func (c Count) plus(other Count) Count {
	return Count{Gold: c.Gold + other.Gold, Found: c.Found + other.Found, Right: c.Right + other.Right}
}

// inContext shows a phrase's words in brackets, among their neighbours.
func inContext(s conllu.Sentence, p gold.Phrase) string {
	const neighbours = 6
	var forms []string
	for i := max(0, p.Words[0]-neighbours); i < min(len(s.Words), p.Main+1+neighbours); i++ {
		form := s.Words[i].Form
		if slices.Contains(p.Words, i) {
			form = "[" + form + "]"
		}
		forms = append(forms, form)
	}
	return strings.Join(forms, " ")
}

// Write prints the report as a table.
func (r *Report) Write(out io.Writer) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	row := func(name string, c Count) {
		if c == (Count{}) {
			fmt.Fprintf(w, "%s\t0\t0\t-\t-\t-\n", name)
			return
		}
		precision, recall := percent(c.Right, c.Found), percent(c.Right, c.Gold)
		fmt.Fprintf(w, "%s\t%d\t%d\t%.1f\t%.1f\t%.1f\n", name, c.Gold, c.Found, precision, recall, c.F1())
	}
	fmt.Fprintln(w, "phrases\tgold\tfound\tprecision\trecall\tF1")
	for _, name := range append(verbs.Tenses(r.Lang), names.Active, names.Passive) {
		row(name, r.Parts[name])
	}
	row("all", r.All)
	fmt.Fprintf(w, "\nexact boundaries: %.1f%% of the right phrases, %.1f%% of the gold ones\n",
		percent(r.Exact, r.All.Right), percent(r.Exact, r.All.Gold))
	fmt.Fprintf(w, "words: %d; right part of speech %.1f%%, lemma %.1f%%, head %.1f%%\n",
		r.Words, percent(r.RightPOS, r.Words), percent(r.RightLemma, r.Words), percent(r.RightHead, r.Words))
	return w.Flush()
}
