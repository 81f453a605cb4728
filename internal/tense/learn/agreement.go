package learn

import (
	"nmtx/internal/tense/predictor"
	"nmtx/internal/tense/verbpair"
)

// Agreement compares the phrase pairs that a model's lexicon finds (Model.Match) with those that word links give.
// Shares are percentages.
type Agreement struct {
	Phrases    int     `json:"phrases"`     // finite English phrases
	Linked     int     `json:"linked"`      // those that word links pair
	Matched    int     `json:"matched"`     // those that Match pairs
	SameTense  float64 `json:"same_tense"`  // of the linked ones, the share to which Match gives the same tense
	Missed     float64 `json:"missed"`      // of the linked ones, the share that Match leaves alone
	SameAnswer float64 `json:"same_answer"` // of all, the share with the same tense, or with none from both
}

// Agree measures how well the model's lexicon finds the partners that word links gave to these pairs.
func Agree(m *predictor.Model, pairs []verbpair.Pair) Agreement {
	var a Agreement
	var same, missed, neither int
	for _, p := range pairs {
		match := m.Match(p.English, p.French)
		for i := range p.Partners {
			linked, matched := p.FrenchTense(i), match.FrenchTense(i)
			a.Phrases++
			a.Linked += countIf(linked != "")
			a.Matched += countIf(matched != "")
			switch {
			case linked == "" && matched == "":
				neither++
			case linked == matched:
				same++
			case matched == "":
				missed++
			}
		}
	}
	a.SameTense = percent(same, a.Linked)
	a.Missed = percent(missed, a.Linked)
	a.SameAnswer = percent(same+neither, a.Phrases)
	return a
}
