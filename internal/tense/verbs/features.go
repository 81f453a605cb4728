package verbs

import (
	"nmtx/internal/tense/verbs/parser"
	"nmtx/internal/tense/verbs/perceptron"
)

// fieldWidths has the length of the network's embedding for each value that appendFields gives a word.
var fieldWidths = []int{
	32, // the word
	16, // its lemma as a verb
	16, // its last three characters
	8,  // its last two
	16, // the set of its tags in the treebank
	16, // the commonest of those
	8,  // the forms of a verb that it can be
	8,  // its shape
	8,  // its last character, and its agreement with the pronouns around it
}

// appendFields appends the network's input: a hash for each field of each token, [tokens, fields].
func (ts tokens) appendFields(values []uint32, french bool) []uint32 {
	for i := range ts {
		t, agreement := &ts[i], uint64(0)
		if french {
			agreement = ts.agreement(i)
		}
		for _, value := range [...]uint64{
			t.word, t.lemma, t.suffix[2], t.suffix[1], t.class,
			t.top, t.forms, t.shape, perceptron.Join(t.suffix[0], agreement),
		} {
			values = append(values, uint32(value^value>>32))
		}
	}
	return values
}

// appendTree gives the parser its view of the labelled tokens.
func (ts tokens) appendTree(tree []parser.Word) []parser.Word {
	for i := range ts {
		tree = append(tree, parser.Word{Form: ts[i].word, Tag: ts[i].label.id, POS: ts[i].label.pos})
	}
	return tree
}
