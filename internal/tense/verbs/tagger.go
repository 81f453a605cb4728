package verbs

import (
	"math"
	"sync"

	"nmtx/internal/kernel"
	"nmtx/internal/tense/verbs/lstm"
	"nmtx/internal/tense/verbs/parser"
)

// Tagger analyses the text of one language. It is safe for concurrent use.
type Tagger struct {
	header
	network *lstm.Model
	parser  parser.Parser
	stored  []byte
}

// workspace is the memory that one call needs and does not return.
type workspace struct {
	tokens tokens
	values []uint32
	memory lstm.State
	tree   []parser.Word
	state  parser.State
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
		w.tokens = t.observe(w.tokens[:0], t.Lexicon, words, cased)
		t.label(w)
		t.correctLabels(w.tokens)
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

// label gives each token the network's best label among those that the word allows.
func (t *Tagger) label(w *workspace) {
	french := t.Lang == "fr"
	w.values = w.tokens.appendFields(w.values[:0], french)
	logits := t.network.Score(&w.memory, w.values)
	for i := range w.tokens {
		row := kernel.Row(logits, i)
		if french {
			w.tokens.constrain(i, t.Labels, row)
		}
		best, most := 0, float32(math.Inf(-1))
		for class, logit := range row {
			if logit > most {
				best, most = class, logit
			}
		}
		w.tokens[i].label = &t.Labels[best]
	}
}

// correctLabels applies rules for what the treebanks have too few examples of. Training does not see them.
func (t *Tagger) correctLabels(ts tokens) {
	if t.Lang == "fr" {
		t.findCommands(ts)
	} else {
		t.findContractedHas(ts)
	}
}

// own returns the tagger's copy of a label, by which the lexicon finds lemmas, or l itself if it has none.
func (t *Tagger) own(l *label) *label {
	for i := range t.Labels {
		if t.Labels[i].id == l.id {
			return &t.Labels[i]
		}
	}
	return l
}

// annotate parses the labelled tokens, and writes all that was found into the words.
func (t *Tagger) annotate(w *workspace, words []Word) {
	w.tree = w.tokens.appendTree(w.tree[:0])
	t.parser.Parse(&w.state, w.tree)
	for i := range words {
		word, token := &words[i], &w.tokens[i]
		word.POS, word.Tag = token.label.POS, token.label.Tag
		word.Lemma = t.lemmaOf(token, word.Form)
		if token.label.verb {
			word.Mood = token.label.Mood
		}
		word.Head = w.tree[i].Head
		word.Relation = t.Relations[w.tree[i].Relation]
		if word.Head < 0 {
			word.Relation = "root"
		}
	}
}

// lemmaOf returns the lemma of a labelled token, from its label, the lexicon or the conjugations.
func (t *Tagger) lemmaOf(token *wordInfo, form string) string {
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
