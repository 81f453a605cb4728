package verbpair

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"nmtx/internal/tense/verbs"
)

// Lexicon counts how often each English verb was paired with each French verb. It knows no tenses,
// so it cannot favour a translation for having the expected one. The zero value is empty.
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

// How Match weighs its evidence.
const (
	unknownDice    = 0.002 // what two verbs score that were never paired
	cognateDice    = 0.1   // added for verbs that start alike
	distanceWeight = 6.0   // for each sentence length between two phrases
	sameRankBonus  = 1.5   // for the same place among equally many phrases
	leastScore     = -6.0
)

// band is how many phrases from its expected place a partner is looked for, which keeps a long line's time linear.
const band = 20

// maxEntryBytes keeps out long tokens that were taken for verbs, so that a stored lexicon has a known size.
const maxEntryBytes = 48

// Add adds to a count.
func (l *Lexicon) Add(e Entry) {
	if l.counts == nil {
		l.counts, l.english, l.french = map[[2]string]int{}, map[string]int{}, map[string]int{}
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

// Match pairs phrases one to one without word links, the likeliest first: verbs that translate
// each other, at like places in their sentences.
func (l *Lexicon) Match(english, french verbs.Sentence) Pair {
	type candidate struct {
		i, j  int
		score float64
	}
	var candidates []candidate
	n, m := len(english.Phrases), len(french.Phrases)
	for i, e := range english.Phrases {
		lemmas := englishVerbs(english, e)
		for j := max(i*m/n-band, 0); j < min(i*m/n+band, m); j++ {
			score := math.Log(l.likeness(lemmas, frenchVerb(french, j))) - distanceWeight*math.Abs(place(english, i)-place(french, j))
			if n == m && i == j {
				score += sameRankBonus
			}
			if score >= leastScore || n == 1 && m == 1 {
				candidates = append(candidates, candidate{i, j, score})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	p, taken := Pair{english, french, slices.Repeat([]int{None}, n)}, make([]bool, m)
	for _, c := range candidates {
		if p.Partners[c.i] == None && !taken[c.j] {
			p.Partners[c.i], taken[c.j] = c.j, true
		}
	}
	return p
}

// likeness is the best Dice coefficient of the French verb with one of the English ones.
func (l *Lexicon) likeness(english []string, french string) float64 {
	best := 0.0
	for _, verb := range english {
		dice := 2 * float64(l.counts[[2]string{verb, french}]) / float64(l.english[verb]+l.french[french]+1)
		if len(verb) >= 4 && strings.HasPrefix(french, verb[:4]) {
			dice += cognateDice
		}
		best = max(best, dice)
	}
	return best + unknownDice
}

// place is where a phrase starts, from 0 to 1. In a short sentence, a word's shift means little.
func place(s verbs.Sentence, phrase int) float64 {
	return float64(s.Phrases[phrase].Words[0]+2) / float64(len(s.Words)+8)
}
