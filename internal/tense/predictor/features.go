package predictor

import (
	"math/bits"
	"slices"
	"strconv"

	"nmtx/internal/tense/verbs"
)

// nearClauses is how many clauses on each side of a phrase its features describe.
const nearClauses = 4

// extractor lists the features of one phrase.
type extractor struct {
	*sentence
	clause   clause
	index    int    // of the clause
	verb     string // the lemma of its main verb
	group    Group  // the group that features are being added to
	features []uint64
}

// Features returns the sorted features of each phrase of a sentence. before holds the preceding sentences, the nearest
// last.
func Features(analysis verbs.Sentence, before []verbs.Sentence) [][]uint64 {
	s := newSentence(analysis)
	all := make([][]uint64, len(s.clauses))
	for i, c := range s.clauses {
		x := &extractor{sentence: s, clause: c, index: i, verb: s.lemmas[c.Main], features: make([]uint64, 0, 160)}
		for group, addGroup := range []func(){
			TenseGroup:      x.englishTense,
			VerbGroup:       x.verbForms,
			OtherVerbsGroup: x.otherVerbs,
			PositionGroup:   x.position,
			TagsGroup:       x.tags,
			SyntaxGroup:     x.syntax,
			MarkersGroup:    x.temporalMarkers,
			OrderingGroup:   x.ordering,
			RolesGroup:      x.roles,
			WordsGroup:      x.words,
			ContextGroup:    func() { x.context(before) },
		} {
			x.group = Group(group)
			addGroup()
		}
		slices.Sort(x.features)
		all[i] = slices.Compact(x.features)
	}
	return all
}

// add adds the feature whose name is made of the given parts, as an FNV-1a hash.
func (x *extractor) add(parts ...string) {
	const offset, prime = 14695981039346656037, 1099511628211
	hash := uint64(offset)
	for _, part := range parts {
		for i := range len(part) {
			hash = (hash ^ uint64(part[i])) * prime
		}
		hash = (hash ^ 0xff) * prime // no UTF-8 text has this byte, so it keeps the parts apart
	}
	folded := (hash ^ hash>>hashBits) & (1<<hashBits - 1)
	x.features = append(x.features, uint64(x.group)<<hashBits|folded)
}

// addCrossed adds the conjunction of a feature with the phrase's English tense, since a linear model cannot learn such
// interactions.
func (x *extractor) addCrossed(parts ...string) { x.add(append([]string{x.clause.kind}, parts...)...) }

// addBoth adds a feature both alone and in conjunction with the English tense.
func (x *extractor) addBoth(parts ...string) {
	x.add(parts...)
	x.addCrossed(parts...)
}

func side(i, centre int) string {
	if i < centre {
		return "left"
	}
	return "right"
}

// magnitude buckets a count logarithmically: 0, 1, 2-3, 4-7 and so on.
func magnitude(n int) string { return strconv.Itoa(bits.Len(uint(n))) }
