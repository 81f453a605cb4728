package comparecmd

import (
	"slices"

	"nmtx/models/vocab"
)

const (
	maxExamples = 40
	// Longer sentences are hard to read side by side, and costly to align.
	maxExampleWords = 100
)

// example is one sentence as every row translates it, as in the paper's Table 5.
type example struct {
	Line      int
	Source    string
	Reference []word
	Outputs   []output
}

type output struct {
	Title string
	Words []word
}

// word is marked if it is outside the vocabulary, or stands in for one that is.
type word struct {
	Text   string
	Marked bool
}

// examples takes the first lines whose reference has a word outside the vocabulary and for which the
// baseline writes <unk>, whatever the other rows make of them. If there are none, it takes the first lines.
func (c *comparison) examples() (all []example) {
	rare := func(w string) bool { return c.known != nil && c.known.ID(w) == vocab.Unknown }
	for _, anyLine := range []bool{false, true} {
		for i, wanted := range c.wanted {
			telling := slices.ContainsFunc(wanted, rare) && slices.Contains(c.rows[baselineRow].words[i], "<unk>")
			if len(all) == maxExamples || len(wanted) == 0 || len(wanted) > maxExampleWords || !telling && !anyLine {
				continue
			}
			e := example{Line: i + 1, Source: c.sources[i]}
			for _, w := range wanted {
				e.Reference = append(e.Reference, word{w, rare(w)})
			}
			for _, r := range c.rows {
				e.Outputs = append(e.Outputs, output{r.Title, markStandIns(r.words[i], e.Reference)})
			}
			all = append(all, e)
		}
		if len(all) > 0 {
			break
		}
	}
	return all
}

// markStandIns aligns a translation with its reference by edit distance, and marks the words that
// fall opposite marked ones. Of equal alignments it prefers one that gives each of those a word, and <unk> first.
func markStandIns(translation []string, reference []word) []word {
	const edit = 1000
	swap := func(i, j int) int {
		switch {
		case translation[i] == reference[j].Text:
			return 0
		case reference[j].Marked && translation[i] == "<unk>":
			return edit - 2
		case reference[j].Marked:
			return edit - 1
		}
		return edit
	}
	cost := make([][]int, len(translation)+1)
	for i := range cost {
		cost[i] = make([]int, len(reference)+1)
		for j := range cost[i] {
			if cost[i][j] = edit * (i + j); i > 0 && j > 0 {
				cost[i][j] = min(cost[i-1][j-1]+swap(i-1, j-1), cost[i-1][j]+edit, cost[i][j-1]+edit)
			}
		}
	}
	words := make([]word, len(translation))
	for i, j := len(translation), len(reference); i > 0; {
		words[i-1].Text = translation[i-1]
		switch {
		case j > 0 && cost[i][j] == cost[i-1][j-1]+swap(i-1, j-1):
			words[i-1].Marked, i, j = reference[j-1].Marked, i-1, j-1
		case cost[i][j] == cost[i-1][j]+edit:
			i--
		default:
			j--
		}
	}
	return words
}
