package align

// The priors, each as a number of links that were never seen.
const (
	stemPrior = 0.002 // from a stem to stems at random, for each stem that the other language has
	twinPrior = 1     // from a stem to the same stem in the other language
	wordPrior = 10    // from a word to where its stem leads
)

// A lexicon says how well words translate each other. It gives t(f|e)/p(f) in place of t(f|e): every
// alignment explains each word once, so the posteriors are the same, and a stem's ratio can stand in
// for that of its words.
type lexicon struct {
	source, target language
	twin           []int32 // by source stem: the target stem of the same spelling, or -1
	stems, words   table
}

// language is what the lexicon knows of one side.
type language struct {
	stemOf                 []int32
	wordRarity, stemRarity []float64 // 1/p
	stemPrior              float64
}

func newLexicon(c *Corpus) *lexicon {
	l := &lexicon{source: newLanguage(&c.source, &c.target), target: newLanguage(&c.target, &c.source), twin: make([]int32, len(c.source.stems))}
	for spelling, id := range c.source.stems {
		twin, ok := c.target.stems[spelling]
		if !ok {
			twin = -1
		}
		l.twin[id] = twin
	}
	l.learn(l.newCounts())
	return l
}

func newLanguage(s, other *side) language {
	words, stems, tokens := make([]float64, len(s.words)), make([]float64, len(s.stems)), 0.0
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
	return language{stemOf: s.stemOf, wordRarity: words, stemRarity: stems, stemPrior: stemPrior * float64(len(other.stems))}
}

// counts are what one pass expects of the lexicon.
type counts struct{ stems, words tally }

func (l *lexicon) newCounts() counts {
	return counts{make(tally, len(l.source.stemRarity)), make(tally, len(l.source.wordRarity))}
}

func (l *lexicon) learn(c counts) {
	l.stems, l.words = c.stems.finish(len(l.target.stemRarity)), c.words.finish(len(l.target.wordRarity))
}

// term is a word of the sentence at hand, with all that its row or column of ratios needs.
type term struct {
	word, stem             int32
	wordRarity, stemRarity float64
	wordScale, stemScale   float64 // 1/(its links and the prior's)
	stemPrior              float64
}

func (l *language) term(word int32, wordLinks, stemLinks []fixed) term {
	stem := l.stemOf[word]
	return term{
		word, stem, l.wordRarity[word], l.stemRarity[stem],
		1 / (wordLinks[word].float() + wordPrior), 1 / (stemLinks[stem].float() + l.stemPrior), l.stemPrior,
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
		stems, words, twin, out := l.stems.rows[e.stem], l.words.rows[word], l.twin[e.stem], backward.row(i)
		for j := range w.terms {
			f := &w.terms[j]
			stemLinks, wordLinks := float64(stems.find(f.stem).count), 0.0
			if stemLinks > 0 {
				wordLinks = float64(words.find(f.word).count)
			}
			if f.stem == twin {
				stemLinks += twinPrior
			}
			forward.cells[j*len(p.source)+i] = e.ratio(f, wordLinks, stemLinks)
			out[j] = f.ratio(&e, wordLinks, stemLinks)
		}
	}
}

// ratio returns t(f|e)/p(f). A word with few links leans on its stem, and a stem with few on chance.
func (e *term) ratio(f *term, wordLinks, stemLinks float64) float64 {
	byStem := (stemLinks*f.stemRarity + e.stemPrior) * e.stemScale
	return (wordLinks*f.wordRarity + wordPrior*byStem) * e.wordScale
}
