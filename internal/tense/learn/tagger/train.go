// Package tagger trains and scores the taggers of package verbs on Universal Dependencies treebanks, and finds the
// verb phrases of CoNLL-U from another parser.
package tagger

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"nmtx/internal/tense/learn/conllu"
	"nmtx/internal/tense/verbs"
	"nmtx/internal/tense/verbs/lstm"
	"nmtx/internal/tense/verbs/parser"
	"nmtx/internal/token"
)

// errNoFiniteVerb means that a treebank has no tenses to learn from or to score against.
var errNoFiniteVerb = errors.New(
	"the treebank has no finite verb; it needs VerbForm, Mood and Tense in its FEATS column")

const (
	lexiconFolds   = 10   // see withHeldOutLexicons
	rareLabelRatio = 2000 // a label is too rare to learn if the commonest label is over this many times as frequent
	lowercaseEvery = 8    // one sentence in this many is also learned in lower case
)

// example is a sentence of a treebank, divided into words as the tagger would divide its text.
type example struct {
	words   []verbs.Word
	labels  []uint8       // each word's index in Header.Labels
	lexicon verbs.Lexicon // built without this sentence
}

// learner fills in the header of the tagger that it trains.
type learner struct{ verbs.Header }

// Train learns a tagger from a treebank with tags, lemmas and trees, and stores the credit with it.
// The same treebank gives the same bytes on the same kernel path.
func Train(ctx context.Context, lang string, treebank []conllu.Sentence, credit string) (*verbs.Tagger, error) {
	t := &learner{verbs.Header{Lang: lang, Credit: credit}}
	examples, err := t.prepare(treebank)
	if err != nil {
		return nil, err
	}
	t.Lexicon = newLexicon(examples, t.Labels)
	examples = t.withHeldOutLexicons(examples)
	sequences := make([]sequence, len(examples))
	for i, e := range examples {
		sequences[i] = sequence{t.NetworkInput(e.lexicon, e.words), e.labels, t.relationsOf(e)}
	}
	weights, err := trainNetwork(ctx, sequences, len(t.Labels), len(t.Relations))
	if err != nil {
		return nil, err
	}
	network, err := lstm.Decode(weights)
	if err != nil {
		return nil, err
	}
	// The parser learns from the labels that the network predicts, since those are what it gets in use.
	trees := make([][]parser.Word, len(examples))
	for i, e := range examples {
		trees[i] = t.ParserInput(network, e.lexicon, e.words)
		for j, w := range e.words {
			trees[i][j].Head, trees[i][j].Relation = w.Head, int(sequences[i].relations[j])
		}
	}
	moves, relations, err := trainParser(ctx, trees, len(t.Relations))
	if err != nil {
		return nil, err
	}
	return verbs.New(t.Header, weights, moves, relations)
}

// prepare lists the labels and relations, and returns an example for each sentence.
func (t *learner) prepare(treebank []conllu.Sentence) ([]example, error) {
	if err := verbs.CheckLanguage(t.Lang); err != nil {
		return nil, err
	}
	tokenizer, err := token.NewTokenizer("moses", t.Lang)
	if err != nil {
		return nil, err
	}
	examples := make([]example, len(treebank))
	labels := make([][]verbs.Label, len(treebank))
	counts := map[verbs.Label]int{}
	relations := map[string]bool{}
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
	isFinite := func(l verbs.Label) bool { return verbs.IsFinite(&verbs.Word{Tag: l.Tag, Mood: l.Mood}) }
	if !slices.ContainsFunc(t.Labels, isFinite) {
		return nil, errNoFiniteVerb
	}
	if err := t.Prepare(); err != nil {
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
func (t *learner) listLabels(counts map[verbs.Label]int) map[verbs.Label]uint8 {
	all := slices.SortedFunc(maps.Keys(counts), func(a, b verbs.Label) int {
		if counts[a] != counts[b] {
			return counts[b] - counts[a]
		}
		return strings.Compare(a.Name(), b.Name())
	})
	classes := map[verbs.Label]uint8{}
	for _, l := range all {
		class := -1
		if rareLabelRatio*counts[l] < counts[all[0]] {
			class = t.similarLabel(l)
		}
		if class < 0 {
			class = len(t.Labels)
			t.Labels = append(t.Labels, l)
		}
		classes[l] = uint8(class)
	}
	return classes
}

// similarLabel returns the first listed label with l's tag and mood, or else with its part of speech, or -1.
func (t *learner) similarLabel(l verbs.Label) int {
	sameTag := func(k verbs.Label) bool { return l.Tag != "" && k.Tag == l.Tag && k.Mood == l.Mood }
	if class := slices.IndexFunc(t.Labels, sameTag); class >= 0 {
		return class
	}
	return slices.IndexFunc(t.Labels, func(k verbs.Label) bool { return k.POS == l.POS })
}

// withHeldOutLexicons gives each example a lexicon that was built without its fold, so that it has as many unknown
// words as new text does. A fold is a run of sentences, which keeps documents together. It also adds lower-case copies.
func (t *learner) withHeldOutLexicons(examples []example) (all []example) {
	for k := range lexiconFolds {
		start, end := k*len(examples)/lexiconFolds, (k+1)*len(examples)/lexiconFolds
		lexicon := newLexicon(slices.Concat(examples[:start], examples[end:]), t.Labels)
		for i, e := range examples[start:end] {
			e.lexicon = lexicon
			all = append(all, e)
			if i%lowercaseEvery == 0 {
				e.words = slices.Clone(e.words)
				for j := range e.words {
					e.words[j].Form = strings.ToLower(e.words[j].Form)
				}
				all = append(all, e)
			}
		}
	}
	return all
}

// relationsOf returns the index in Header.Relations of each word's dependency relation.
func (t *learner) relationsOf(e example) []uint8 {
	relations := make([]uint8, len(e.words))
	for i, w := range e.words {
		index, _ := slices.BinarySearch(t.Relations, w.Relation)
		relations[i] = uint8(index)
	}
	return relations
}
