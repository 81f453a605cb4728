package align

// The priors, each as a pseudo-count of links.
const (
	stemPrior    = 0.002 // between a stem and each stem of the other language
	cognatePrior = 1     // between two stems with the same spelling
	wordPrior    = 10    // the weight of its stem's distribution in that of a word
)

// A lexicon says how well words translate each other. It gives t(f|e)/p(f) instead of t(f|e): every
// alignment explains each word once, so the posteriors are the same, and a stem's ratio can stand in
// for that of its words.
type lexicon struct {
	source, target language
	cognate        []int32 // by source stem: the target stem of the same spelling, or -1
	stems, words   table
}

// language is what the lexicon knows of one side.
type language struct {
	stemOf                           []int32
	wordInverseFreq, stemInverseFreq []float64 // 1/(the unigram probability), by word and by stem
	stemPrior                        float64
}

func newLexicon(c *Corpus) *lexicon {
	l := &lexicon{
		source:  newLanguage(&c.source, &c.target),
		target:  newLanguage(&c.target, &c.source),
		cognate: make([]int32, len(c.source.stems)),
	}
	for spelling, id := range c.source.stems {
		cognate, ok := c.target.stems[spelling]
		if !ok {
			cognate = -1
		}
		l.cognate[id] = cognate
	}
	l.learn(l.newCounts())
	return l
}

func newLanguage(s, other *side) language {
	words := make([]float64, len(s.words))
	stems := make([]float64, len(s.stems))
	tokens := 0.0
	for _, sentence := range s.sentences {
		for _, word := range sentence {
			tokens++
			words[word]++
			stems[s.stemOf[word]]++
		}
	}
	for _, counts := range [][]float64{words, stems} {
		for i, count := range counts {
			counts[i] = tokens / count
		}
	}
	return language{
		stemOf:          s.stemOf,
		wordInverseFreq: words,
		stemInverseFreq: stems,
		stemPrior:       stemPrior * float64(len(other.stems)),
	}
}

// counts holds the expected link counts of one E-step, by stem and by word.
type counts struct{ stems, words tally }

func (l *lexicon) newCounts() counts {
	return counts{make(tally, len(l.source.stemInverseFreq)), make(tally, len(l.source.wordInverseFreq))}
}

func (l *lexicon) learn(c counts) {
	l.stems = c.stems.finish(len(l.target.stemInverseFreq))
	l.words = c.words.finish(len(l.target.wordInverseFreq))
}

// term holds a word of the current sentence, with the values that its row or column of ratios needs.
type term struct {
	word, stem                       int32
	wordInverseFreq, stemInverseFreq float64
	wordScale, stemScale             float64 // 1/(the word's or the stem's expected links, plus the prior)
	stemPrior                        float64
}

func (l *language) term(word int32, wordLinks, stemLinks []fixed) term {
	stem := l.stemOf[word]
	return term{
		word:            word,
		stem:            stem,
		wordInverseFreq: l.wordInverseFreq[word],
		stemInverseFreq: l.stemInverseFreq[stem],
		wordScale:       1 / (wordLinks[word].float() + wordPrior),
		stemScale:       1 / (stemLinks[stem].float() + l.stemPrior),
		stemPrior:       l.stemPrior,
	}
}

// fill sets the emissions of both directions for a pair.
func (l *lexicon) fill(w *workspace, p pair) {
	forward, backward := &w.forward, &w.backward
	forward.shape(len(p.target), len(p.source))
	backward.shape(len(p.source), len(p.target))
	w.terms = w.terms[:0]
	for _, word := range p.target {
		w.terms = append(w.terms, l.target.term(word, l.words.target, l.stems.target))
	}
	for i, word := range p.source {
		e := l.source.term(word, l.words.source, l.stems.source)
		stems := l.stems.rows[e.stem]
		words := l.words.rows[word]
		cognate := l.cognate[e.stem]
		backwardRow := backward.row(i)
		for j := range w.terms {
			f := &w.terms[j]
			stemLinks := float64(stems.find(f.stem).count)
			wordLinks := 0.0
			if stemLinks > 0 {
				wordLinks = float64(words.find(f.word).count)
			}
			if f.stem == cognate {
				stemLinks += cognatePrior
			}
			forward.cells[j*len(p.source)+i] = e.ratio(f, wordLinks, stemLinks)
			backwardRow[j] = f.ratio(&e, wordLinks, stemLinks)
		}
	}
}

// ratio returns t(f|e)/p(f). A word with few links backs off to its stem, and a stem with few to the ratio 1.
func (e *term) ratio(f *term, wordLinks, stemLinks float64) float64 {
	byStem := (stemLinks*f.stemInverseFreq + e.stemPrior) * e.stemScale
	return (wordLinks*f.wordInverseFreq + wordPrior*byStem) * e.wordScale
}
