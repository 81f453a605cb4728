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
	Header
	network *lstm.Model
	parser  parser.Parser
	stored  []byte
}

// workspace is the scratch memory of one call to Tag.
type workspace struct {
	infos  wordInfos
	values []uint32
	memory lstm.State
	tree   []parser.Word
	state  parser.State
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// Tag analyses one line, as the Moses tokenizer divides it. Each sentence in the line has its own root.
func (t *Tagger) Tag(tokens []string) Sentence {
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	s := Sentence{Words: Split(t.Lang, tokens)}
	cased := hasCapital(s.Words)
	for start, end := 0, 0; start < len(s.Words); start = end {
		end = sentenceEnd(s.Words, start, cased)
		words := s.Words[start:end]
		w.infos = t.appendInfos(w.infos[:0], t.Lexicon, words, cased)
		t.label(t.network, w)
		t.correctLabels(w.infos)
		t.annotate(w, words)
		for _, p := range findPhrases(t.Lang, analysis{words: words, infos: w.infos}) {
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

// label gives each word the network's best label among those that the word allows.
func (h *Header) label(network *lstm.Model, w *workspace) {
	french := h.Lang == "fr"
	w.values = w.infos.appendFields(w.values[:0], french)
	logits := network.Score(&w.memory, w.values)
	for i := range w.infos {
		row := kernel.Row(logits, i)
		if french {
			w.infos.constrain(i, h.Labels, row)
		}
		best, most := 0, float32(math.Inf(-1))
		for class, logit := range row {
			if logit > most {
				best, most = class, logit
			}
		}
		w.infos[i].label = &h.Labels[best]
	}
}

// correctLabels corrects the network's labels by rule, for constructions that are too rare in the treebanks to learn.
// Training does not apply these rules.
func (t *Tagger) correctLabels(ts wordInfos) {
	if t.Lang == "fr" {
		t.findImperatives(ts)
	} else {
		t.findContractedHas(ts)
	}
}

// intern returns the element of t.Labels that equals l, or l itself if there is none. lemmaOf compares labels by
// address.
func (t *Tagger) intern(l *Label) *Label {
	for i := range t.Labels {
		if t.Labels[i].id == l.id {
			return &t.Labels[i]
		}
	}
	return l
}

// annotate parses the labelled words, and fills in the tags, lemma, head and relation of each.
func (t *Tagger) annotate(w *workspace, words []Word) {
	w.tree = w.infos.appendTree(w.tree[:0])
	t.parser.Parse(&w.state, w.tree)
	for i := range words {
		word, info := &words[i], &w.infos[i]
		word.POS, word.Tag = info.label.POS, info.label.Tag
		word.Lemma = t.lemmaOf(info, word.Form)
		if info.label.verb {
			word.Mood = info.label.Mood
		}
		word.Head = w.tree[i].Head
		word.Relation = t.Relations[w.tree[i].Relation]
		if word.Head < 0 {
			word.Relation = "root"
		}
	}
}

// lemmaOf returns the lemma of a labelled word, from its label, the lexicon or the conjugations.
func (t *Tagger) lemmaOf(info *wordInfo, form string) string {
	l := info.label
	switch {
	case l.Lemma != "":
		return l.Lemma
	case l.POS == "PROPN" || l.POS == "NUM" || l.POS == "PUNCT":
		return form
	case l.verb && t.Lang == "fr" && info.listed:
		return info.stem
	}
	for _, known := range info.entry.Lemmas {
		if &t.Labels[known.Label] == l {
			return known.Lemma
		}
	}
	switch {
	case l.Tag == "VB" || l.Tag == "VBP" || l.Tag == "MD":
		return info.key
	case l.verb || l.Tag == "NNS":
		return info.stem + info.ending
	}
	return info.key
}

// FindPhrases finds the phrases of a sentence that another parser has tagged and parsed. It fills in missing lemmas.
func (t *Tagger) FindPhrases(words []Word) Sentence {
	infos := t.appendInfos(nil, t.Lexicon, words, true)
	for i := range words {
		if w := &words[i]; w.Lemma == "" {
			w.Lemma = t.likelyLemma(&infos[i], w)
		}
	}
	return Sentence{words, findPhrases(t.Lang, analysis{words: words, infos: infos, preparsed: true})}
}

// likelyLemma guesses the lemma of a word whose LEMMA column is empty, since the rules know auxiliaries by their
// lemmas.
func (t *Tagger) likelyLemma(info *wordInfo, w *Word) string {
	info.label = &t.Labels[info.entry.Top]
	if info.label.verb != IsVerb(w.POS) || info.entry.Seen == NeverSeen {
		info.label = &Label{POS: w.POS, Tag: w.Tag, verb: IsVerb(w.POS)}
		if info.key == "'s" && info.label.verb {
			return "be"
		}
	}
	return t.lemmaOf(info, w.Form)
}
