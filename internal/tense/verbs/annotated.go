package verbs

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
