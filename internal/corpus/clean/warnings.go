package clean

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"nmtx/internal/corpus"
	"nmtx/internal/language"
)

// checkedPairs is the most pairs whose text Warnings looks at.
const checkedPairs = 2000

// The share of the pairs from which a fault is worth a warning. Sound corpora have a little of each.
const (
	worryingOverlap    = 0.02
	worryingDuplicates = 0.1
	worryingFaults     = 0.05
	worryingRatios     = 0.1
)

// leastFaults keeps a few pairs of a small corpus from causing a warning.
const leastFaults = 5

// faults lists what Warnings looks for in its sample, with what it says of such pairs.
var faults = []struct {
	reason   Reason
	worrying float64
	text     string
}{
	{Copy, worryingFaults, "have the same text on both sides"},
	{Swapped, worryingFaults, "have their sides swapped"},
	{Language, worryingFaults, "have a side in another language than the rest"},
	{Ratio, worryingRatios, "have one side far too long for the other"},
}

// Warnings describes what is wrong with much of a corpus that has just been read, and changes nothing.
// It hashes every pair, and looks at the text of a sample.
func Warnings(c *corpus.Corpus, o corpus.Options) (warnings []string) {
	duplicates, overlap := countRepeats(c)
	if overlap > 0 && isShare(overlap, len(c.Valid), worryingOverlap) {
		warnings = append(warnings, fmt.Sprintf("%d of the %d validation pairs are also training pairs, "+
			"so validation will flatter the model; nmtx clean drops duplicates, and can exclude a validation set",
			overlap, len(c.Valid)))
	}
	if duplicates >= leastFaults && isShare(duplicates, len(c.Train), worryingDuplicates) {
		warnings = append(warnings, fmt.Sprintf("%d of the %d training pairs are duplicates; nmtx clean drops them",
			duplicates, len(c.Train)))
	}
	sample := sampleOf(c)
	warnings = append(warnings, misnamedLanguages(sample, o)...)
	counts := countFaults(sample)
	for _, fault := range faults {
		if n := counts[fault.reason]; n >= leastFaults && isShare(n, len(sample), fault.worrying) {
			warnings = append(warnings, fmt.Sprintf("%d of %d training pairs looked at %s; nmtx clean drops them",
				n, len(sample), fault.text))
		}
	}
	return warnings
}

func isShare(part, whole int, share float64) bool { return float64(part) >= share*float64(whole) }

// Languages returns the codes of the languages of a corpus's two sides. They are those of o, except that a side that
// plainly is in another language gets the code of that language, if it can be identified.
func Languages(c *corpus.Corpus, o corpus.Options) [2]string {
	codes := [2]string{o.Text.SourceLang, o.Text.TargetLang}
	for side, found := range identifySides(sampleOf(c)) {
		if found.language != unknownLanguage && found.contradicts(codes[side]) {
			codes[side] = language.Primary(found.language.Iso6393())
		}
	}
	return codes
}

// countRepeats counts the training pairs that repeat an earlier one, and the validation pairs that repeat any of those.
func countRepeats(c *corpus.Corpus) (duplicates, overlap int) {
	seen := make(map[hash]struct{}, len(c.Train))
	for _, pair := range c.Train {
		seen[idHash(c, pair)] = struct{}{}
	}
	for _, pair := range c.Valid {
		if _, ok := seen[idHash(c, pair)]; ok {
			overlap++
		}
	}
	return len(c.Train) - len(seen), overlap
}

func idHash(c *corpus.Corpus, pair int32) hash {
	h := emptyHash
	for _, side := range []*corpus.Side{c.SourceWords, c.TargetWords} {
		ids := side.Sentence(pair)
		h = h.addNumber(int32(len(ids)))
		for _, id := range ids {
			h = h.addNumber(id)
		}
	}
	return h
}

// sampleOf spells one training pair from each of checkedPairs equal parts of the corpus.
func sampleOf(c *corpus.Corpus) []sides {
	random := rand.New(rand.NewPCG(0, 0))
	sample := make([]sides, min(len(c.Train), checkedPairs))
	for i := range sample {
		from := i * len(c.Train) / len(sample)
		to := (i + 1) * len(c.Train) / len(sample)
		pair := c.Train[from+random.IntN(to-from)]
		sample[i] = sides{strings.Join(c.SourceWords.Spell(pair), " "), strings.Join(c.TargetWords.Spell(pair), " ")}
	}
	return sample
}

func countFaults(sample []sides) (counts Counts) {
	var others []sides
	for _, pair := range sample {
		if looseHash(pair[0]) == looseHash(pair[1]) && !pair.isName() {
			counts[Copy]++
		} else {
			others = append(others, pair)
		}
	}
	profile := learnProfile(others)
	for _, pair := range others {
		counts[profile.judge(pair, func(Reason) bool { return true })]++
	}
	return counts
}
