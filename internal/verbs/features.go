package verbs

import "nmtx/internal/verbs/perceptron"

// reach is how many words any search in a sentence may cover, which keeps the time linear.
const reach = 40

// history sums up the labels to the left of a word.
type history struct {
	previous, earlier *token // the last two words that are not adverbs
	verb, finite      *token // the last verb, and the last finite one
	opener            *token // the word that opened the clause
	beforeNoun        *token // the word before the noun phrase that has just been read
	clause            uint64 // in this clause: 1 a subject could have passed, 2 a finite verb has
	waiting           uint64 // the auxiliary that has had no verb yet
	open              uint64 // how many clauses have begun and lack a finite verb
}

func newHistory() history {
	return history{previous: &blank, earlier: &blank, verb: &blank, finite: &blank, opener: &blank, beforeNoun: &blank, open: 1}
}

func (h *history) add(t *token) {
	l := t.label
	switch {
	case l.verb:
		if h.verb, h.waiting = t, 0; l.POS == "AUX" {
			h.waiting = perceptron.Join(l.id, bit(h.clause&1 == 0))
		}
		if l.finite {
			h.finite, h.clause, h.open = t, h.clause|2, max(h.open, 1)-1
		}
	case opensClause(l):
		h.opener, h.clause, h.waiting, h.open = t, 0, 0, min(h.open+1, 3)
	case l.POS == "CCONJ" || t.key == "," || t.key == ":" || t.key == ";" || t.key == "-":
		h.opener, h.clause = t, 0
	case l.POS == "NOUN" || l.POS == "PROPN" || l.POS == "PRON":
		h.clause |= 1
	}
	switch l.POS {
	case "NOUN", "PROPN", "PRON", "DET", "ADJ", "NUM", "ADV":
	default:
		h.beforeNoun = t
	}
	if !isAdverb(t) {
		h.previous, h.earlier = t, h.previous
	}
}

func opensClause(l *label) bool {
	return l.POS == "SCONJ" || l.Mood == relative || l.Tag != "" && l.Tag[0] == 'W'
}

func isAdverb(t *token) bool {
	return t.label.POS == "ADV" && t.label.Tag != "WRB" || t.label.Tag == "RB"
}

// describe adds the features of the first pass, which knows the labels on the left only.
func (ts tokens) describe(f *perceptron.Features, i int, h *history, french bool) {
	t, p, pp, n, nn := &ts[i], ts.at(i-1), ts.at(i-2), ts.at(i+1), ts.at(i+2)
	kind := perceptron.Join(t.class, t.forms)
	f.Add(t.word)
	f.Add(t.class, uint64(t.entry.Seen))
	f.Add(uint64(t.entry.Top), uint64(t.entry.Seen))
	f.Add(t.forms, bit(t.word == 0))
	f.Add(t.suffix[0])
	f.Add(t.suffix[1])
	f.Add(t.suffix[2])
	f.Add(t.suffix[3])
	f.Add(t.prefix)
	f.Add(t.shape, bit(i == 0), bit(t.word == 0))
	f.Add(p.shape, t.shape, n.shape)
	f.Add(p.label.id, pp.label.id)
	f.Add(p.label.id, kind)
	f.Add(p.label.id, t.word)
	f.Add(p.word)
	f.Add(p.word, t.forms)
	f.Add(pp.word)
	f.Add(n.word)
	f.Add(n.word, t.word)
	f.Add(n.class, kind)
	f.Add(n.forms, n.suffix[1])
	f.Add(p.label.pos, uint64(n.entry.Top))
	f.Add(n.class, nn.class)
	f.Add(h.previous.label.id, t.forms)
	f.Add(h.waiting, h.previous.label.pos, t.forms)
	f.Add(h.clause, h.opener.label.pos, t.forms)
	f.Add(h.verb.label.tag, h.previous.label.pos, t.forms)
	if french {
		f.Add(ts.agreement(i), bit(t.listed))
	}
}

// describeVerb adds the features of the second pass, which also has the first one's labels on the right.
func (ts tokens) describeVerb(f *perceptron.Features, i int, h *history) {
	t, p, n, nn := &ts[i], ts.at(i-1), ts.at(i+1), ts.at(i+2)
	after := i + 1
	for after < i+reach && isAdverb(ts.at(after)) {
		after++
	}
	next := ts.at(after)
	verb, toVerb, toFinite := ts.ahead(i)
	f.Add(t.lemma)
	f.Add(n.label.id, t.forms)
	f.Add(n.label.id, nn.label.id)
	f.Add(p.label.id, n.label.id, t.forms)
	f.Add(n.word, t.forms)
	f.Add(p.word, t.word)
	f.Add(t.lemma, next.label.pos)
	f.Add(t.lemma, next.word)
	f.Add(h.previous.word, t.forms)
	f.Add(h.previous.label.id, h.earlier.label.id, t.forms)
	f.Add(h.previous.label.id, h.earlier.word)
	f.Add(h.previous.suffix[0], h.previous.label.pos, t.forms)
	f.Add(h.beforeNoun.label.id, h.previous.label.tag, t.forms)
	f.Add(h.beforeNoun.word, h.previous.label.pos, t.forms)
	f.Add(h.verb.lemma, h.previous.label.pos, t.forms)
	f.Add(h.finite.label.tag, h.opener.word, h.clause, t.forms)
	f.Add(h.open, h.previous.label.pos, t.forms)
	f.Add(h.open, toFinite, t.forms)
	f.Add(h.clause, toFinite, next.label.pos, t.forms)
	f.Add(verb.label.tag, toVerb, t.forms)
	f.Add(verb.label.tag, toVerb, t.word)
	f.Add(ts[len(ts)-1].word, bit(h.finite == &blank), h.previous.label.pos, t.forms)
}

// ahead returns the next verb, and codes for what stands between word i and it, and the next finite verb.
func (ts tokens) ahead(i int) (verb *token, toVerb, toFinite uint64) {
	const noun, comma, conjunction, clause, found = 1, 2, 4, 8, 16
	verb = &blank
	var between uint64
	for j := i + 1; j < min(len(ts), i+reach); j++ {
		l := ts[j].label
		if l.verb && verb == &blank {
			verb, toVerb = &ts[j], between
		}
		switch {
		case l.finite:
			return verb, toVerb, between | found
		case opensClause(l):
			between |= clause
		case l.POS == "CCONJ":
			between |= conjunction
		case l.POS == "PUNCT":
			between |= comma
		case l.POS == "NOUN" || l.POS == "PROPN" || l.POS == "PRON":
			between |= noun
		}
	}
	return verb, toVerb, 0
}
