package verbs

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"nmtx/internal/tense/conllu"
	"nmtx/internal/tense/verbs/lstm"
	"nmtx/internal/tense/verbs/parser"
	"nmtx/internal/token"
)

const (
	lexiconFolds = 10   // see observeHeldOut
	rareLabel    = 2000 // a label is too rare to learn if the commonest is more than so many times as frequent
	lowerEvery   = 8    // one sentence in so many is also learned in lower case
)

// ErrNoFiniteVerb means that a treebank can neither teach tenses nor test them.
var ErrNoFiniteVerb = errors.New(
	"the treebank has no finite verb; it needs VerbForm, Mood and Tense in its FEATS column")

// example is a sentence of a treebank as the tagger sees it.
type example struct {
	words  []Word
	labels []uint8
	tokens tokens
}

// Train learns a tagger from a treebank with tags, lemmas and trees, and stores the credit with it.
// The same treebank gives the same bytes on the same kernel path.
func Train(ctx context.Context, lang string, treebank []conllu.Sentence, credit string) (*Tagger, error) {
	t := &Tagger{header: header{Lang: lang, Credit: credit}}
	examples, err := t.prepare(treebank)
	if err != nil {
		return nil, err
	}
	t.Lexicon = newLexicon(examples, t.Labels)
	examples = t.observeHeldOut(examples)
	network, err := lstm.Train(ctx, t.sequences(examples), fieldWidths, len(t.Labels), len(t.Relations))
	if err != nil {
		return nil, err
	}
	t.network, err = lstm.Decode(network)
	if err != nil {
		return nil, err
	}
	moves, relations, err := parser.Train(ctx, t.trees(examples), len(t.Relations))
	if err != nil {
		return nil, err
	}
	head, err := json.Marshal(t.header)
	if err != nil {
		return nil, err
	}
	return Load(format.Pack(head, network, moves, relations))
}

// prepare lists the labels and relations, and returns an example for each sentence.
func (t *Tagger) prepare(treebank []conllu.Sentence) ([]example, error) {
	if err := CheckLanguage(t.Lang); err != nil {
		return nil, err
	}
	tokenizer, err := token.NewTokenizer("moses", t.Lang)
	if err != nil {
		return nil, err
	}
	examples := make([]example, len(treebank))
	labels := make([][]label, len(treebank))
	counts := map[label]int{}
	relations := set{}
	incomplete := func(w conllu.Word) bool { return w.UPOS == "" || w.Head == conllu.Unparsed }
	for i, s := range treebank {
		if slices.ContainsFunc(s.Words, incomplete) {
			return nil, fmt.Errorf("sentence %d, %.40q, has a word with no UPOS or no HEAD; training needs both",
				i+1, s.Text())
		}
		examples[i].words, labels[i] = project(t.Lang, s, tokenizer)
		if len(labels[i]) == 0 {
			return nil, fmt.Errorf("sentence %d has no visible character; remove it", i+1)
		}
		for j, w := range examples[i].words {
			counts[labels[i][j]]++
			relations[w.Relation] = true
		}
	}
	classes := t.listLabels(counts)
	t.Relations = slices.Sorted(maps.Keys(relations))
	if !slices.ContainsFunc(t.Labels, func(l label) bool { return l.finite }) {
		return nil, ErrNoFiniteVerb
	}
	if err := t.check(); err != nil {
		return nil, fmt.Errorf("the treebank cannot be learned: %w", err)
	}
	for i := range examples {
		for _, l := range labels[i] {
			examples[i].labels = append(examples[i].labels, classes[l])
		}
	}
	return examples, nil
}

// listLabels fills t.Labels, and gives a label that is too rare to learn the class of the most similar one.
func (t *Tagger) listLabels(counts map[label]int) map[label]uint8 {
	all := slices.SortedFunc(maps.Keys(counts), func(a, b label) int {
		if counts[a] != counts[b] {
			return counts[b] - counts[a]
		}
		return strings.Compare(a.name(), b.name())
	})
	classes := map[label]uint8{}
	for _, l := range all {
		class := -1
		if rareLabel*counts[l] < counts[all[0]] {
			class = t.similarLabel(l)
		}
		if class < 0 {
			class = len(t.Labels)
			t.Labels = append(t.Labels, l.prepared())
		}
		classes[l] = uint8(class)
	}
	return classes
}

// similarLabel returns the first listed label with l's tag and mood, or else with its part of speech, or -1.
func (t *Tagger) similarLabel(l label) int {
	sameTag := func(k label) bool { return l.Tag != "" && k.Tag == l.Tag && k.Mood == l.Mood }
	if class := slices.IndexFunc(t.Labels, sameTag); class >= 0 {
		return class
	}
	return slices.IndexFunc(t.Labels, func(k label) bool { return k.POS == l.POS })
}

// fold returns the k-th of n parts, and a copy of the others. Parts are whole runs, so that documents stay together.
func fold(examples []example, k, n int) (part, others []example) {
	start, end := k*len(examples)/n, (k+1)*len(examples)/n
	return examples[start:end], slices.Concat(examples[:start], examples[end:])
}

// observeHeldOut gives each example its tokens, by a lexicon made without it, so that its words are
// as often new as those of other text. It adds the lower-case copies.
func (t *Tagger) observeHeldOut(examples []example) (observed []example) {
	for k := range lexiconFolds {
		part, others := fold(examples, k, lexiconFolds)
		l := newLexicon(others, t.Labels)
		for i, e := range part {
			e.tokens = t.observe(nil, l, e.words, hasCapital(e.words))
			observed = append(observed, e)
			if i%lowerEvery == 0 {
				e.words = slices.Clone(e.words)
				for j := range e.words {
					e.words[j].Form = strings.ToLower(e.words[j].Form)
				}
				e.tokens = t.observe(nil, l, e.words, false)
				observed = append(observed, e)
			}
		}
	}
	return observed
}

// trees returns the parser's examples, with the labels that the network gives, as in use.
func (t *Tagger) trees(examples []example) [][]parser.Word {
	trees := make([][]parser.Word, len(examples))
	space := new(workspace)
	for k, e := range examples {
		space.tokens = e.tokens
		t.label(space)
		trees[k] = e.tokens.appendTree(nil)
		for i, w := range e.words {
			trees[k][i].Head = w.Head
			trees[k][i].Relation, _ = slices.BinarySearch(t.Relations, w.Relation)
		}
	}
	return trees
}

// sequences returns the network's examples, in which the relations are the second task.
func (t *Tagger) sequences(examples []example) []lstm.Sentence {
	sentences := make([]lstm.Sentence, len(examples))
	for k, e := range examples {
		sentences[k] = lstm.Sentence{Values: e.tokens.appendFields(nil, t.Lang == "fr"), Classes: e.labels}
		for _, w := range e.words {
			relation, _ := slices.BinarySearch(t.Relations, w.Relation)
			sentences[k].Auxiliary = append(sentences[k].Auxiliary, uint8(relation))
		}
	}
	return sentences
}
