package verbs

import "nmtx/internal/tense/conllu"

// Read finds the phrases of a sentence that another parser has analysed, by its tags and its tree.
// If a verb's form is not given, as in the output of a tokenizer, the tagger analyses the words itself.
// A Word's Token is its index in s.Words.
func (t *Tagger) Read(s conllu.Sentence) Sentence {
	words := make([]Word, len(s.Words))
	for i, w := range s.Words {
		words[i] = wordOf(t.Lang, w)
		words[i].Token = i
	}
	if !isTagged(words) {
		forms := make([]string, len(words))
		for i, w := range words {
			forms[i] = w.Form
		}
		return t.Tag(forms)
	}
	tokens := t.observe(nil, t.Lexicon, words, true)
	for i := range words {
		if w := &words[i]; w.Lemma == "" {
			w.Lemma = t.likelyLemma(&tokens[i], w)
		}
	}
	return Sentence{words, findPhrases(t.Lang, analysis{words: words, tokens: tokens, trusted: true})}
}

// isTagged reports whether every word has a part of speech and, if there are verbs, some verb has its form.
func isTagged(words []Word) bool {
	hasVerb, hasForm := false, false
	for _, w := range words {
		if w.POS == "" {
			return false
		}
		if isVerb(w.POS) {
			hasVerb = true
			hasForm = hasForm || w.Tag != ""
		}
	}
	return !hasVerb || hasForm
}

// likelyLemma stands in for an empty LEMMA column, since the rules know the auxiliaries by their lemmas.
func (t *Tagger) likelyLemma(token *wordInfo, w *Word) string {
	token.label = &t.Labels[token.entry.Top]
	if token.label.verb != isVerb(w.POS) || token.entry.Seen == neverSeen {
		token.label = &label{POS: w.POS, Tag: w.Tag, verb: isVerb(w.POS)}
		if token.key == "'s" && token.label.verb {
			return "be"
		}
	}
	return t.lemmaOf(token, w.Form)
}
