package corpus

import (
	"slices"

	"nmtx/models"
)

// Copy is a further training pair, which has the source of another.
type Copy struct {
	// Original is the number of that other pair.
	Original int32
	// Labels replaces the original's labels of the model's last factors. Each has an id for each source word.
	Labels [][]int32
	// Target has ids in the model's vocabulary.
	Target []int32
}

// pair returns the copy as tokens. places has the index of the word of each of the original's source tokens, or is
// nil if the tokens are the words.
func (c Copy) pair(original models.Pair, places []int) models.Pair {
	factors := slices.Clone(original.Factors[:len(original.Factors)-len(c.Labels)])
	for _, ofWords := range c.Labels {
		factors = append(factors, repeatForTokens(ofWords, places))
	}
	return models.Pair{Source: original.Source, Target: c.Target, Factors: factors}
}

// addCopies turns Copies into training pairs, after all other pairs. It needs Factors and wordOfToken.
func (c *Corpus) addCopies() {
	c.copiesOf = map[int32][]int32{}
	for _, copied := range c.Copies {
		original := models.Pair{Source: c.Source.Sentence(copied.Original)}
		for _, labels := range c.Factors {
			original.Factors = append(original.Factors, labels.Sentence(copied.Original))
		}
		var places []int
		if c.wordOfToken != nil {
			for _, place := range c.Source.Aligned(c.wordOfToken, nil).Sentence(copied.Original) {
				places = append(places, int(place))
			}
		}
		pair := copied.pair(original, places)

		c.Train = append(c.Train, c.Source.Len())
		c.copiesOf[copied.Original] = append(c.copiesOf[copied.Original], c.Source.Len())
		c.Source.addIDs(pair.Source)
		c.Target.addIDs(pair.Target)
		for i, labels := range c.Factors {
			labels.addIDs(pair.Factors[i])
		}
	}
	c.Copies = nil
}

// repeatForTokens returns the label of each token, given that of each word. places is as in Copy.pair.
func repeatForTokens(ofWords []int32, places []int) []int32 {
	if places == nil {
		return ofWords
	}
	labels := make([]int32, len(places))
	for i, place := range places {
		labels[i] = ofWords[place]
	}
	return labels
}
