package score

import (
	"fmt"
	"math"
	"strings"
	"unicode"

	"github.com/kljensen/snowball/english"
	"github.com/kljensen/snowball/french"

	"nmtx/internal/field"
	"nmtx/internal/language"
	"nmtx/internal/lines"
)

// A stage is a way in which two words can match.
type stage int

const (
	exact stage = iota
	stem
	synonym
	stageCount
)

// meteorParameters holds the parameters of METEOR 1.5's ranking task for one language.
type meteorParameters struct {
	alpha       float64 // the weight of recall against precision
	beta, gamma float64 // the shape and the size of the fragmentation penalty
	delta       float64 // the weight of content words against function words
	weights     [stageCount]float64
	stem        func(word string, stemStopWords bool) string
}

var languages = map[string]meteorParameters{
	"en": {
		alpha: 0.85, beta: 0.2, gamma: 0.6, delta: 0.75,
		weights: [stageCount]float64{exact: 1, stem: 0.6, synonym: 0.8},
		stem:    english.Stem,
	},
	"fr": {
		alpha: 0.9, beta: 1.4, gamma: 0.6, delta: 0.65,
		weights: [stageCount]float64{exact: 1, stem: 0.2},
		stem:    french.Stem,
	},
}

// meteor is METEOR 1.5 (Denkowski and Lavie 2014) with no normalization and no paraphrases.
// It is not safe for concurrent use.
type meteor struct {
	meteorParameters
	code          string
	functionWords map[string]bool
	wordNet       *wordNet // nil without the synonym stage
	words         map[string]*word
}

// A word is a token with all that matching needs to know of it.
type word struct {
	stem    string
	synsets []int
	class   int // content or function
}

const (
	content = iota
	function
)

// A line's counts are its chunks, then a side for the hypothesis and one for the reference.
// A side holds, for each class of word, the matches of each stage and then the unmatched words.
const (
	unmatched = int(stageCount)
	classSize = unmatched + 1
	sideSize  = 2 * classSize
)

func sides(counts []int) (hyp, ref []int) { return counts[1 : 1+sideSize], counts[1+sideSize:] }

// newMeteor returns nil if METEOR is not defined for the options' language.
func newMeteor(o Options) (*meteor, error) {
	code := language.Primary(o.Lang)
	lang, ok := languages[code]
	switch {
	case o.WordNet != "" && code != "en":
		return nil, field.Errorf("%s: WordNet serves English METEOR only; pass %s en, or drop %s",
			o.WordNet, langField, wordNetField)
	case o.FunctionWords != "" && !ok:
		return nil, field.Errorf("%s: function words serve METEOR only; pass %s en or %[2]s fr",
			o.FunctionWords, langField)
	case !ok:
		return nil, nil
	}
	m := &meteor{meteorParameters: lang, code: code, words: map[string]*word{}}
	var err error
	if o.FunctionWords != "" {
		m.functionWords, err = readFunctionWords(o.FunctionWords, o.Encoding)
		if err != nil {
			return nil, err
		}
	}
	if o.WordNet != "" {
		m.wordNet, err = readWordNet(o.WordNet)
		if err != nil {
			return nil, err
		}
	}
	return m, nil
}

func readFunctionWords(path, encoding string) (map[string]bool, error) {
	lines, err := lines.ReadLines(path, encoding)
	if err != nil {
		return nil, err
	}
	words := map[string]bool{}
	for i, line := range lines {
		switch f := fields(line); len(f) {
		case 0:
		case 1:
			words[strings.ToLower(f[0])] = true
		default:
			return nil, fmt.Errorf("%s:%d: %d words on one line; list one function word a line", path, i+1, len(f))
		}
	}
	if len(words) == 0 {
		return nil, fmt.Errorf("%s: the file is empty; list one function word a line", path)
	}
	return words, nil
}

// maxMeteorWords is the longest line that METEOR takes. The search copies a bit for each word of the hypothesis
// at each word of the reference. Up to this length that costs no more than the rest, which is linear.
const maxMeteorWords = 50_000

// checkLengths refuses the first line that is too long. A nil meteor takes any.
func (m *meteor) checkLengths(texts []Text) error {
	if m == nil {
		return nil
	}
	for _, t := range texts {
		for i, line := range t.Lines {
			if len(line) <= maxMeteorWords {
				continue
			}
			if words := len(fields(line)); words > maxMeteorWords {
				return field.Errorf("%s:%d: the line has %d words, and METEOR takes up to %d; "+
					"put one sentence on each line, or drop %s", t.Name, i+1, words, maxMeteorWords, langField)
			}
		}
	}
	return nil
}

func (m *meteor) stages() []string {
	if m.wordNet == nil {
		return []string{"exact", "stem"}
	}
	return []string{"exact", "stem", "synonym"}
}

func (m *meteor) signature() string {
	return fmt.Sprintf("version:1.5|lang:%s|norm:no|stages:%s|function-words:%d",
		m.code, strings.Join(m.stages(), "+"), len(m.functionWords))
}

// lookUp returns the words of a line. Equal tokens give the same pointer.
func (m *meteor) lookUp(line string) []*word {
	var words []*word
	for _, token := range fields(line) {
		w := m.words[token]
		if w == nil {
			w = &word{stem: withCaseOf(token, m.stem(token, true))}
			if m.functionWords[strings.ToLower(token)] {
				w.class = function
			}
			if m.wordNet != nil {
				w.synsets = m.wordNet.synsetsOf(token)
			}
			m.words[token] = w
		}
		words = append(words, w)
	}
	return words
}

// withCaseOf copies a word's capitals onto its stem, since these stemmers write lower case and Meteor's keep the case.
func withCaseOf(word, stem string) string {
	w, s := []rune(word), []rune(stem)
	for i := range min(len(w), len(s)) {
		if unicode.IsUpper(w[i]) {
			s[i] = w[i]
		}
	}
	return string(s)
}

func (m *meteor) count(refLine, hypLine string) []int {
	ref, hyp := m.lookUp(refLine), m.lookUp(hypLine)
	counts := make([]int, 1+2*sideSize)
	hypSide, refSide := sides(counts)
	for _, w := range hyp {
		hypSide[w.class*classSize+unmatched]++
	}
	for _, w := range ref {
		refSide[w.class*classSize+unmatched]++
	}
	match := func(side []int, w *word, s stage) {
		side[w.class*classSize+unmatched]--
		side[w.class*classSize+int(s)]++
	}
	links, chunks := align(ref, hyp)
	for _, l := range links {
		match(hypSide, hyp[l.hyp], l.stage)
		match(refSide, ref[l.ref], l.stage)
	}
	// One chunk that covers both lines is no fragmentation.
	whole := chunks == 1 && len(links) == len(ref) && len(links) == len(hyp)
	if !whole {
		counts[0] = chunks
	}
	return counts
}

func (m *meteor) score(sum []int) float64 {
	hypSide, refSide := sides(sum)
	precision, matches := m.matchedShare(hypSide)
	recall, _ := m.matchedShare(refSide)
	if matches == 0 {
		return 0
	}
	fMean := precision * recall / (m.alpha*precision + (1-m.alpha)*recall)
	fragmentation := float64(sum[0]) / float64(matches) // chunks for each match
	penalty := m.gamma * math.Pow(fragmentation, m.beta)
	return fMean * (1 - penalty)
}

// matchedShare returns the weighted share of a side's words that match, and their number.
func (m *meteor) matchedShare(side []int) (share float64, matches int) {
	var matched, length float64
	for class, classWeight := range [...]float64{content: m.delta, function: 1 - m.delta} {
		for s, n := range side[class*classSize:][:classSize] {
			length += classWeight * float64(n)
			if s != unmatched {
				matched += classWeight * m.weights[s] * float64(n)
				matches += n
			}
		}
	}
	return matched / length, matches
}
