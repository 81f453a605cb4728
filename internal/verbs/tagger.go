package verbs

import (
	"slices"
	"sync"

	"nmtx/internal/verbs/parser"
	"nmtx/internal/verbs/perceptron"
)

// Tagger analyses the text of one language. It is safe for concurrent use.
type Tagger struct {
	header
	first, second *perceptron.Model // the two passes
	parser        parser.Parser
	stored        []byte
}

// workspace is the memory that one call needs and does not return.
type workspace struct {
	tokens   tokens
	features perceptron.Features
	scores   perceptron.Scores
	doubtful []int   // the words that the second pass looks at,
	saved    []int32 // and their scores in the first
	tree     []parser.Word
	state    parser.State
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// Language returns "en" or "fr".
func (t *Tagger) Language() string { return t.Lang }

// Tag analyses one line, as the Moses tokenizer divides it. Each sentence in the line has its own root.
func (t *Tagger) Tag(tokens []string) Sentence {
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	s := Sentence{Words: split(t.Lang, tokens)}
	cased := hasCapital(s.Words)
	for start, end := 0, 0; start < len(s.Words); start = end {
		end = sentenceEnd(s.Words, start, cased)
		words := s.Words[start:end]
		w.tokens = t.Lexicon.observe(w.tokens[:0], t.Lang, words, cased)
		t.firstPass(w)
		t.secondPass(w)
		t.annotate(w, words)
		for _, p := range findPhrases(t.Lang, analysis{words: words, tokens: w.tokens}) {
			for i := range p.Words {
				p.Words[i] += start
			}
			p.Main += start
			s.Phrases = append(s.Phrases, p)
		}
		for i := range words {
			if words[i].Head >= 0 {
				words[i].Head += start
			}
		}
	}
	return s
}

// firstPass labels the words from left to right, and notes those that might be verbs.
func (t *Tagger) firstPass(w *workspace) {
	w.doubtful, w.saved = w.doubtful[:0], w.saved[:0]
	h, n := newHistory(), len(t.Labels)
	for i := range w.tokens {
		token := &w.tokens[i]
		if token.entry.Flags&certain != 0 {
			token.label = &t.Labels[token.entry.Top]
		} else {
			w.features = w.features[:0]
			w.tokens.describe(&w.features, i, &h, t.Lang == "fr")
			clear(w.scores[:n])
			t.first.Score(w.features, &w.scores)
			if t.Lang == "fr" {
				w.tokens.constrain(i, t.Labels, &w.scores)
			}
			if token.label = &t.Labels[w.scores.Best(n)]; t.mightBeVerb(token, &w.scores) {
				w.doubtful, w.saved = append(w.doubtful, i), append(w.saved, w.scores[:n]...)
			}
		}
		h.add(token)
	}
}

func (t *Tagger) mightBeVerb(token *token, scores *perceptron.Scores) bool {
	const near = 25 * perceptron.Unit
	if token.label.verb || token.entry.Flags&verbForm != 0 {
		return true
	}
	least := slices.Max(scores[:len(t.Labels)]) - near
	for class := range t.Labels {
		if scores[class] > least && t.Labels[class].verb {
			return true
		}
	}
	return false
}

// secondPass labels the doubtful words again, by the votes of both passes.
func (t *Tagger) secondPass(w *workspace) {
	n := len(t.Labels)
	w.revisit(t.Lang == "fr", func(k int) *label {
		for class, score := range w.saved[k*n:][:n] {
			w.scores[class] = score / 2
		}
		t.second.Score(w.features, &w.scores)
		return &t.Labels[w.scores.Best(n)]
	})
}

// revisit puts the second pass's features of each doubtful word in w.features, and gives it the label that choose returns.
func (w *workspace) revisit(french bool, choose func(k int) *label) {
	h, read := newHistory(), 0
	for k, i := range w.doubtful {
		for ; read < i; read++ {
			h.add(&w.tokens[read])
		}
		w.features = w.features[:0]
		w.tokens.describe(&w.features, i, &h, french)
		w.tokens.describeVerb(&w.features, i, &h)
		w.tokens[i].label = choose(k)
	}
}

// annotate parses the labelled tokens, and writes all that was found into the words.
func (t *Tagger) annotate(w *workspace, words []Word) {
	w.tree = w.tokens.appendTree(w.tree[:0])
	t.parser.Parse(&w.state, w.tree)
	for i := range words {
		word, token := &words[i], &w.tokens[i]
		word.POS, word.Tag, word.Lemma = token.label.POS, token.label.Tag, t.lemmaOf(token, word.Form)
		if token.label.verb {
			word.Mood = token.label.Mood
		}
		word.Head, word.Relation = w.tree[i].Head, t.Relations[w.tree[i].Relation]
		if word.Head < 0 {
			word.Relation = "root"
		}
	}
}

func (ts tokens) appendTree(tree []parser.Word) []parser.Word {
	for i := range ts {
		tree = append(tree, parser.Word{Form: ts[i].word, Tag: ts[i].label.id, POS: ts[i].label.pos})
	}
	return tree
}

func (t *Tagger) lemmaOf(token *token, form string) string {
	l := token.label
	switch {
	case l.Lemma != "":
		return l.Lemma
	case l.POS == "PROPN" || l.POS == "NUM" || l.POS == "PUNCT":
		return form
	case l.verb && t.Lang == "fr" && token.listed:
		return token.stem
	}
	for _, known := range token.entry.Lemmas {
		if &t.Labels[known.Label] == l {
			return known.Lemma
		}
	}
	switch {
	case l.Tag == "VB" || l.Tag == "VBP" || l.Tag == "MD":
		return token.key
	case l.verb || l.Tag == "NNS":
		return token.stem + token.ending
	}
	return token.key
}
