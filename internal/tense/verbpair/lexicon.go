package verbpair

import (
	"cmp"
	"slices"
	"strings"

	"nmtx/internal/tense/verbs"
)

// Lexicon counts how often each English verb was paired with each French verb. It holds lemmas only, so that matching
// does not favour a translation for having the expected tense. The zero value is empty.
type Lexicon struct {
	counts          map[[2]string]int
	english, french map[string]int // the sums of counts
}

// Entry is one count of a Lexicon.
type Entry struct {
	English string `json:"en"`
	French  string `json:"fr"`
	Count   int    `json:"n"`
}

// maxEntryBytes keeps out long tokens that were taken for verbs, so that a stored lexicon has a known size.
const maxEntryBytes = 48

// Add adds to a count.
func (l *Lexicon) Add(e Entry) {
	if l.counts == nil {
		l.counts = map[[2]string]int{}
		l.english = map[string]int{}
		l.french = map[string]int{}
	}
	l.counts[[2]string{e.English, e.French}] += e.Count
	l.english[e.English] += e.Count
	l.french[e.French] += e.Count
}

// Count adds the paired phrases of p.
func (l *Lexicon) Count(p Pair) {
	for i, j := range p.Partners {
		if j == None {
			continue
		}
		for _, english := range englishVerbs(p.English, p.English.Phrases[i]) {
			if french := frenchVerb(p.French, j); len(english)+len(french) <= maxEntryBytes {
				l.Add(Entry{strings.Clone(english), strings.Clone(french), 1})
			}
		}
	}
}

// Entries returns at most limit entries, the commonest first.
func (l *Lexicon) Entries(limit int) []Entry {
	entries := make([]Entry, 0, len(l.counts))
	for key, count := range l.counts {
		entries = append(entries, Entry{key[0], key[1], count})
	}
	slices.SortFunc(entries, func(a, b Entry) int {
		return cmp.Or(b.Count-a.Count, cmp.Compare(a.English, b.English), cmp.Compare(a.French, b.French))
	})
	return entries[:min(limit, len(entries))]
}

// englishVerbs returns the main verb's lemma, and the modal that French would make the finite verb.
func englishVerbs(s verbs.Sentence, phrase verbs.Phrase) []string {
	lemmas := []string{strings.ToLower(s.Words[phrase.Main].Lemma)}
	if first := s.Words[phrase.Words[0]]; first.Tag == "MD" && phrase.Words[0] != phrase.Main {
		if modal := strings.ToLower(first.Lemma); modal != "will" && modal != "would" && modal != "shall" {
			lemmas = append(lemmas, modal)
		}
	}
	return lemmas
}

func frenchVerb(s verbs.Sentence, phrase int) string {
	return strings.ToLower(s.Words[s.Phrases[phrase].Main].Lemma)
}
