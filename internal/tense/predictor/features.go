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

// extract returns the features of each phrase. before holds the sentences before it, the nearest last.
func extract(analysis verbs.Sentence, before []verbs.Sentence) [][]uint64 {
	s := newSentence(analysis)
	all := make([][]uint64, len(s.clauses))
	for i, c := range s.clauses {
		x := &extractor{sentence: s, clause: c, index: i, verb: s.lemmas[c.Main], features: make([]uint64, 0, 160)}
		for group, addGroup := range []func(){
			tenseGroup:      x.englishTense,
			verbGroup:       x.verbForms,
			otherVerbsGroup: x.otherVerbs,
			positionGroup:   x.position,
			tagsGroup:       x.tags,
			syntaxGroup:     x.syntax,
			markersGroup:    x.temporalMarkers,
			orderingGroup:   x.ordering,
			rolesGroup:      x.roles,
			wordsGroup:      x.words,
			contextGroup:    func() { x.context(before) },
		} {
			x.group = Group(group)
			addGroup()
		}
		slices.Sort(x.features)
		all[i] = slices.Compact(x.features)
	}
	return all
}

// add adds the feature that has these parts. The hash is FNV-1a.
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

// cross adds a feature that counts only for this English tense, since a linear model cannot learn that itself.
func (x *extractor) cross(parts ...string) { x.add(append([]string{x.clause.kind}, parts...)...) }

// both adds a feature alone and crossed.
func (x *extractor) both(parts ...string) {
	x.add(parts...)
	x.cross(parts...)
}

func side(i, centre int) string {
	if i < centre {
		return "left"
	}
	return "right"
}

// magnitude sorts counts into 0, 1, 2-3, 4-7 and so on.
func magnitude(n int) string { return strconv.Itoa(bits.Len(uint(n))) }
