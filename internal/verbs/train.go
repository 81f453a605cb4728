package verbs

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"nmtx/internal/conllu"
	"nmtx/internal/text"
	"nmtx/internal/verbs/parser"
	"nmtx/internal/verbs/perceptron"
)

const (
	lexiconFolds, taggerFolds = 10, 3
	firstEpochs, secondEpochs = 7, 10
	margin                    = 20
	leastWeight               = perceptron.Unit
	lowerEvery                = 8 // one sentence in so many is also learned in lower case
)

// example is a sentence of a treebank as the tagger sees it.
type example struct {
	words    []Word
	labels   []uint8
	tokens   tokens
	doubtful []int
}

// Train learns a tagger from a treebank with tags, lemmas and trees. The same treebank gives the same bytes.
// The credit is stored with it.
//
// Each stage learns from what the one before makes of text that it has not seen, as it will in use.
func Train(ctx context.Context, lang string, treebank []conllu.Sentence, credit string) (*Tagger, error) {
	t := &Tagger{header: header{Lang: lang, Credit: credit}}
	examples, err := t.prepare(treebank)
	if err != nil {
		return nil, err
	}
	t.Lexicon = newLexicon(examples, t.Labels)
	examples = t.observeHeldOut(examples)
	first, err := t.learnFirst(ctx, examples, firstEpochs)
	if err != nil {
		return nil, err
	}
	if err := t.tagHeldOut(ctx, examples); err != nil {
		return nil, err
	}
	second, err := t.learnSecond(ctx, examples)
	if err != nil {
		return nil, err
	}
	moves, names, err := parser.Train(ctx, t.trees(examples), len(t.Relations))
	if err != nil {
		return nil, err
	}
	data, err := pack(t.header, first, second, moves, names)
	if err != nil {
		return nil, err
	}
	return Load(data)
}

// prepare lists the labels and relations, and returns an example for each sentence.
func (t *Tagger) prepare(treebank []conllu.Sentence) ([]example, error) {
	if err := CheckLanguage(t.Lang); err != nil {
		return nil, err
	}
	tokenizer, err := text.NewTokenizer("moses", t.Lang)
	if err != nil {
		return nil, err
	}
	examples, labels := make([]example, len(treebank)), make([][]label, len(treebank))
	counts, relations := map[label]int{}, set{}
	for i, s := range treebank {
		if slices.ContainsFunc(s.Words, func(w conllu.Word) bool { return w.UPOS == "" || w.Head == conllu.Unparsed }) {
			return nil, fmt.Errorf("sentence %d, %.40q, has a word with no UPOS or no HEAD; training needs both", i+1, s.Text())
		}
		examples[i].words, labels[i] = project(t.Lang, s, tokenizer)
		for j, w := range examples[i].words {
			counts[labels[i][j]]++
			relations[w.Relation] = true
		}
	}
	classes := t.listLabels(counts)
	t.Relations = slices.Sorted(maps.Keys(relations))
	if !slices.ContainsFunc(t.Labels, func(l label) bool { return l.finite }) {
		return nil, errors.New("the treebank has no finite verb; it needs VerbForm, Mood and Tense in its FEATS column")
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
		if 2000*counts[l] < counts[all[0]] {
			if class = slices.IndexFunc(t.Labels, func(k label) bool { return k.Tag == l.Tag && k.Mood == l.Mood && l.Tag != "" }); class < 0 {
				class = slices.IndexFunc(t.Labels, func(k label) bool { return k.POS == l.POS })
			}
		}
		if class < 0 {
			class, t.Labels = len(t.Labels), append(t.Labels, l.prepared())
		}
		classes[l] = uint8(class)
	}
	return classes
}

// fold returns the k-th of n parts, and a copy of the others. Parts are whole runs, so that documents stay together.
func fold(examples []example, k, n int) (part, others []example) {
	start, end := k*len(examples)/n, (k+1)*len(examples)/n
	return examples[start:end], slices.Concat(examples[:start], examples[end:])
}

// observeHeldOut gives each example its tokens, by a lexicon made without it, and adds the lower-case copies.
func (t *Tagger) observeHeldOut(examples []example) (observed []example) {
	for k := range lexiconFolds {
		part, others := fold(examples, k, lexiconFolds)
		l := newLexicon(others, t.Labels)
		for i, e := range part {
			e.tokens = l.observe(nil, t.Lang, e.words, hasCapital(e.words))
			if observed = append(observed, e); i%lowerEvery == 0 {
				e.words = slices.Clone(e.words)
				for j := range e.words {
					e.words[j].Form = strings.ToLower(e.words[j].Form)
				}
				e.tokens = l.observe(nil, t.Lang, e.words, false)
				observed = append(observed, e)
			}
		}
	}
	return observed
}

// learn takes one step on w.features, and returns the label that the trainer chose.
func (t *Tagger) learn(trainer *perceptron.Trainer, w *workspace, right uint8) *label {
	f, n := trainer.Drop(w.features), len(t.Labels)
	clear(w.scores[:n])
	trainer.Score(f, &w.scores)
	trainer.Learn(f, &w.scores, int(right), w.scores.Rival(n, int(right)))
	return &t.Labels[w.scores.Best(n)]
}

func (t *Tagger) learnFirst(ctx context.Context, examples []example, epochs int) ([]byte, error) {
	trainer, w := perceptron.NewTrainer(margin), new(workspace)
	for range epochs {
		for _, k := range trainer.Order(len(examples)) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			e, h := examples[k], newHistory()
			for i := range e.tokens {
				token := &e.tokens[i]
				if token.label = &t.Labels[token.entry.Top]; token.entry.Flags&certain == 0 {
					w.features = w.features[:0]
					e.tokens.describe(&w.features, i, &h, t.Lang == "fr")
					token.label = t.learn(trainer, w, e.labels[i])
				}
				h.add(token)
			}
		}
	}
	return trainer.Encode(leastWeight), nil
}

// tagHeldOut labels each example's tokens by a first pass that was trained without it.
func (t *Tagger) tagHeldOut(ctx context.Context, examples []example) error {
	var models [taggerFolds]*perceptron.Model
	for k := range models {
		_, others := fold(examples, k, taggerFolds)
		weights, err := t.learnFirst(ctx, others, firstEpochs/2+1)
		if err != nil {
			return err
		}
		if models[k], err = perceptron.Decode(weights); err != nil {
			return err
		}
	}
	for k, model := range models {
		t.first = model
		part, _ := fold(examples, k, taggerFolds)
		w := new(workspace)
		for i := range part {
			w.tokens = part[i].tokens
			t.firstPass(w)
			part[i].doubtful = slices.Clone(w.doubtful)
		}
	}
	return nil
}

func (t *Tagger) learnSecond(ctx context.Context, examples []example) ([]byte, error) {
	trainer, w := perceptron.NewTrainer(2*margin), new(workspace)
	for range secondEpochs {
		for _, i := range trainer.Order(len(examples)) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			e := examples[i]
			w.tokens, w.doubtful = append(w.tokens[:0], e.tokens...), e.doubtful
			w.revisit(t.Lang == "fr", func(k int) *label { return t.learn(trainer, w, e.labels[e.doubtful[k]]) })
		}
	}
	return trainer.Encode(leastWeight), nil
}

func (t *Tagger) trees(examples []example) [][]parser.Word {
	trees := make([][]parser.Word, len(examples))
	for k, e := range examples {
		trees[k] = e.tokens.appendTree(nil)
		for i, w := range e.words {
			trees[k][i].Head = w.Head
			trees[k][i].Relation, _ = slices.BinarySearch(t.Relations, w.Relation)
		}
	}
	return trees
}
