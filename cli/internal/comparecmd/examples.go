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

// word is marked if the reader should look at it, as the report's About says.
type word struct {
	Text   string
	Marked bool
}

// unknownWord is what a model writes for a word outside its vocabulary.
const unknownWord = "<unk>"

// rareWordExamples takes the first lines whose reference has a word outside the vocabulary and for which the
// baseline writes <unk>, whatever the other rows make of them. If there are none, it takes the first lines.
func (c *comparison) rareWordExamples() []example {
	showsRareWord := func(line int) bool {
		return slices.ContainsFunc(c.referenceWords[line], c.isRare) &&
			slices.Contains(c.rows[baselineRow].translations[line], unknownWord)
	}
	if examples := c.firstExamples(showsRareWord, c.markRareWords); len(examples) > 0 {
		return examples
	}
	return c.firstExamples(func(line int) bool { return len(c.referenceWords[line]) > 0 }, c.markRareWords)
}

func (c *comparison) isRare(word string) bool {
	return c.vocabulary != nil && c.vocabulary.ID(word) == vocab.Unknown
}

// markRareWords marks the rare words of a line's reference, and the words aligned to them in each row's translation.
func (c *comparison) markRareWords(line int) (reference []word, outputs []output) {
	for _, w := range c.referenceWords[line] {
		reference = append(reference, word{Text: w, Marked: c.isRare(w)})
	}
	for _, r := range c.rows {
		outputs = append(outputs, output{r.Title, markStandIns(r.translations[line], reference)})
	}
	return reference, outputs
}

// firstExamples makes examples of the first chosen lines. mark returns a line's reference and translations.
func (c *comparison) firstExamples(chosen func(line int) bool, mark func(line int) ([]word, []output)) []example {
	var examples []example
	for line, words := range c.referenceWords {
		if len(examples) < maxExamples && len(words) <= maxExampleWords && chosen(line) {
			reference, outputs := mark(line)
			examples = append(examples, example{line + 1, c.sources[line], reference, outputs})
		}
	}
	return examples
}

// editCost is the cost of an insertion, a deletion or a substitution. It is large, so that the small
// discounts of substitutionCost only break ties.
const editCost = 1000

// substitutionCost prefers to put a word opposite a marked one, and <unk> most of all.
func substitutionCost(written string, reference word) int {
	switch {
	case written == reference.Text:
		return 0
	case reference.Marked && written == unknownWord:
		return editCost - 2
	case reference.Marked:
		return editCost - 1
	}
	return editCost
}

// markStandIns aligns a translation with its reference by edit distance, and marks the words that
// fall opposite marked ones.
func markStandIns(translation []string, reference []word) []word {
	// cost[i][j] is the distance between the first i words of the translation and the first j of the reference.
	cost := make([][]int, len(translation)+1)
	bySubstitution := func(i, j int) int {
		return cost[i-1][j-1] + substitutionCost(translation[i-1], reference[j-1])
	}
	for i := range cost {
		cost[i] = make([]int, len(reference)+1)
		for j := range cost[i] {
			if i == 0 || j == 0 {
				cost[i][j] = editCost * (i + j)
			} else {
				cost[i][j] = min(bySubstitution(i, j), cost[i-1][j]+editCost, cost[i][j-1]+editCost)
			}
		}
	}

	words := unmarked(translation)
	// Follow the cheapest alignment back from the ends.
	for i, j := len(translation), len(reference); i > 0; {
		switch {
		case j > 0 && cost[i][j] == bySubstitution(i, j):
			words[i-1].Marked = reference[j-1].Marked
			i--
			j--
		case cost[i][j] == cost[i-1][j]+editCost:
			i--
		default:
			j--
		}
	}
	return words
}

func unmarked(sentence []string) []word {
	words := make([]word, len(sentence))
	for i, text := range sentence {
		words[i].Text = text
	}
	return words
}
