package verbs

import (
	"nmtx/internal/tense/verbs/lstm"
	"nmtx/internal/tense/verbs/parser"
	"nmtx/internal/tense/verbs/perceptron"
)

// FieldWidths holds the embedding width of each input feature of a word, in the order of appendFields.
var FieldWidths = []int{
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

// appendFields appends the network's input: a hash for each field of each word, [words, fields].
func (ts wordInfos) appendFields(values []uint32, french bool) []uint32 {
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

// appendTree appends the parser's input: the hashes of each labelled word's form and tags.
func (ts wordInfos) appendTree(tree []parser.Word) []parser.Word {
	for i := range ts {
		tree = append(tree, parser.Word{Form: ts[i].word, Tag: ts[i].label.id, POS: ts[i].label.pos})
	}
	return tree
}

// NetworkInput returns what the network reads of a sentence under a given lexicon, [words, fields]. It is for training.
func (h *Header) NetworkInput(l Lexicon, words []Word) []uint32 {
	return h.appendInfos(nil, l, words, hasCapital(words)).appendFields(nil, h.Lang == "fr")
}

// ParserInput returns what the parser reads of a sentence once a given network has labelled it. It is for training.
func (h *Header) ParserInput(network *lstm.Model, l Lexicon, words []Word) []parser.Word {
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	w.infos = h.appendInfos(w.infos[:0], l, words, hasCapital(words))
	h.label(network, w)
	return w.infos.appendTree(nil)
}
