package clean

import (
	"math"
	"slices"
	"strings"
	"unicode"
)

// Each side's language is modelled by the byte n-grams of its words, which work for any script. They are counted in
// a hash table of 2^gramBits entries.
const (
	gramBytes = 4
	gramBits  = 19
)

const (
	// leastSeparation is the median lead, in nats per n-gram, below which both sides count as the same language.
	leastSeparation = 0.3
	// A sentence is in the other side's language if that side's model wins by half its usual lead, and by at least
	// leastEvidence nats in total.
	leastEvidence = 25
	// A sentence is odd if its fit is that many standard deviations below the usual one.
	oddDeviations = 2.5
)

// languages holds an n-gram model for each side of a corpus.
//
// Models learned from the corpus itself tell its two languages apart, whichever they are, even in a few words.
// They also find the sentences that look like neither, but many of those are only full of names or rare terms.
// So an odd sentence is dropped only if an identifier of known languages agrees.
type languages struct {
	// logShares has, for each side, the log relative frequency of each n-gram.
	logShares [2][]float32
	// usualFit and usualLead describe the evidence of each side's sentences in the sample.
	usualFit  [2]spread
	usualLead [2]float64
	identity  [2]identity
}

// evidence scores one sentence under the two sides' models.
type evidence struct {
	words []string
	grams int
	// fit is the mean log probability of the n-grams under their own side's model. lead is fit minus the same mean
	// under the other side's model.
	fit, lead float64
}

// learnLanguages learns twice: from all the pairs, and then from those that look right.
func learnLanguages(sample []sides) *languages {
	words := make([][2][]string, len(sample))
	for i, pair := range sample {
		words[i] = ownWords(pair)
	}
	l := &languages{identity: identifySides(sample)}
	l.learn(words)
	l.learn(slices.DeleteFunc(words, func(pair [2][]string) bool {
		source, target := l.weigh(0, pair[0]), l.weigh(1, pair[1])
		return source.lead+target.lead < 0 || l.isOdd(0, source) || l.isOdd(1, target)
	}))
	return l
}

// ownWords returns the words of each side that the other lacks. Shared ones, such as names, tell nothing.
func ownWords(pair sides) (own [2][]string) {
	all := [2][]string{wordsOf(pair[0]), wordsOf(pair[1])}
	for side, words := range all {
		for _, word := range words {
			if !strings.ContainsFunc(word, unicode.IsDigit) && !slices.Contains(all[1-side], word) {
				own[side] = append(own[side], word)
			}
		}
	}
	return own
}

// eachGram visits the hash of the n-gram that ends at each byte of each word, and at the word's end.
func eachGram(words []string, visit func(gram uint32)) {
	const fibonacciHash = 0x9e3779b1 // 2³² divided by the golden ratio
	for _, word := range words {
		var window uint32 // the last gramBytes bytes, with zeros outside the word
		for i := range len(word) + 1 {
			window <<= 32 / gramBytes
			if i < len(word) {
				window |= uint32(word[i])
			}
			visit(window * fibonacciHash >> (32 - gramBits))
		}
	}
}

func (l *languages) learn(pairs [][2][]string) {
	for side := range l.logShares {
		counts := make([]float32, 1<<gramBits)
		total := 1.0
		for _, pair := range pairs {
			eachGram(pair[side], func(gram uint32) {
				counts[gram]++
				total++
			})
		}
		// One is taken from each count, so that a sentence of the sample does not vouch for itself.
		unseen := float32(math.Log(0.5 / total))
		for gram, count := range counts {
			counts[gram] = unseen
			if count > 1 {
				counts[gram] = float32(math.Log((float64(count) - 0.5) / total))
			}
		}
		l.logShares[side] = counts
	}
	for side := range l.logShares {
		var fits, leads []float64
		for _, pair := range pairs {
			if e := l.weigh(side, pair[side]); e.grams > 0 {
				fits = append(fits, e.fit)
				leads = append(leads, e.lead)
			}
		}
		l.usualFit[side] = spreadOf(fits)
		l.usualLead[side] = median(leads)
	}
}

func (l *languages) weigh(side int, words []string) evidence {
	e := evidence{words: words}
	eachGram(words, func(gram uint32) {
		own := l.logShares[side][gram]
		e.grams++
		e.fit += float64(own)
		e.lead += float64(own - l.logShares[1-side][gram])
	})
	e.fit /= float64(max(e.grams, 1))
	e.lead /= float64(max(e.grams, 1))
	return e
}

func (l *languages) isOdd(side int, e evidence) bool {
	usual := l.usualFit[side]
	return e.grams > 0 && e.fit < usual.median-oddDeviations*usual.deviation
}

// isOtherSides reports whether the words are in the language of the other side.
func (l *languages) isOtherSides(side int, e evidence) bool {
	margin := l.usualLead[1-side]
	return margin > leastSeparation && -e.lead > margin/2 && -e.lead*float64(e.grams) > leastEvidence
}

// judge returns Swapped, Language or Kept.
func (l *languages) judge(pair sides) Reason {
	words := ownWords(pair)
	found := [2]evidence{l.weigh(0, words[0]), l.weigh(1, words[1])}
	for side, e := range found {
		if l.isOtherSides(side, e) && found[1-side].lead < 0 {
			return Swapped
		}
	}
	for side, e := range found {
		identity := l.identity[side]
		if l.isOtherSides(side, e) || identity.isAbsent(e.words) {
			return Language
		}
		if l.isOdd(side, e) && identity.rejects(strings.Join(e.words, " "), pair.isFragment()) {
			return Language
		}
	}
	return Kept
}
