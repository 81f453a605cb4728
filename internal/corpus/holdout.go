package corpus

import (
	"math/rand/v2"
	"slices"
	"strings"

	"nmtx/internal/field"
)

// Without validation files, one pair in heldOutOneIn is held out, up to maxHeldOut in all.
const (
	heldOutOneIn = 20
	maxHeldOut   = 1000
)

// stratum is the pairs of one corpus. weight is proportional to that corpus's share of an epoch.
type stratum struct {
	pairs  []int32
	weight float64
}

// sourceKey is equal for sources that differ only in case and spacing.
func sourceKey(words []string) string { return strings.ToLower(strings.Join(words, " ")) }

func (c *Corpus) sourceKeyOf(pair int32) string { return sourceKey(c.SourceWords.Spell(pair)) }

// dropSeen removes from training the pairs that have the source of a pair of the validation files. If that is over
// one in maxSeenOneIn, the user is taken to validate on the training pairs on purpose, and none is removed.
func (r *reader) dropSeen() {
	const maxSeenOneIn = 5
	c := r.corpus
	heldOut := map[string]bool{}
	for _, pair := range c.Valid {
		heldOut[c.sourceKeyOf(pair)] = true
	}
	unseen := slices.DeleteFunc(slices.Clone(c.Train), func(pair int32) bool { return heldOut[c.sourceKeyOf(pair)] })
	seen := len(c.Train) - len(unseen)
	if r.options.Legacy || seen*maxSeenOneIn > len(c.Train) {
		return
	}
	c.Train, c.heldOut = unseen, heldOut
	if seen > 0 {
		r.notef("dropped %d training pairs whose source is also in the validation files", seen)
	}
}

// holdOut moves some pairs of each corpus from training to validation. No training pair is left with the source of a
// validation pair, unless the corpus has too few distinct sources for that. holdOut takes no seed, so that runs on
// one corpus can be compared.
func (r *reader) holdOut(strata []stratum) error {
	c := r.corpus
	if r.options.Legacy {
		strata = strata[:1]
	}
	if len(c.Train) < 2 {
		return field.Errorf("the corpus has fewer than two pairs, so none can be held out; give more, or %s and %s",
			field.Name("ValidSource"), field.Name("ValidTarget"))
	}
	copies := map[string]int{}
	for _, pair := range c.Train {
		copies[c.sourceKeyOf(pair)]++
	}
	separates := !r.options.Legacy && len(copies) >= heldOutOneIn
	var total float64
	for _, s := range strata {
		total += s.weight
	}
	c.heldOut = map[string]bool{}
	for i, s := range strata {
		pairs := slices.Clone(s.pairs)
		shuffle(pairs, rand.New(rand.NewPCG(0, 0)))
		wanted := min(len(pairs)/heldOutOneIn, int(maxHeldOut*(s.weight/total)))
		if i == 0 {
			wanted = max(wanted, 1)
		}
		if !separates {
			c.Valid = append(c.Valid, pairs[:wanted]...)
			continue
		}
		// Sources with few copies are taken first, since training loses all their copies.
		for limit, lost := 1, 0; lost < wanted && limit < 2*len(c.Train); limit *= 2 {
			for _, pair := range pairs {
				if key := c.sourceKeyOf(pair); copies[key] <= limit && !c.heldOut[key] {
					c.heldOut[key] = true
					c.Valid = append(c.Valid, pair)
					if lost += copies[key]; lost >= wanted {
						break
					}
				}
			}
		}
	}
	slices.Sort(c.Valid)
	c.Train = slices.DeleteFunc(c.Train, func(pair int32) bool {
		_, isValid := slices.BinarySearch(c.Valid, pair)
		return isValid || separates && c.heldOut[c.sourceKeyOf(pair)]
	})
	r.notef("no validation files: holding out %d of the pairs for validation", len(c.Valid))
	return nil
}
