package score

import "slices"

// occurrences holds the positions of one word in the hypothesis.
type occurrences struct {
	word      *word
	positions []int // ascending
	// firstBit stands for positions[0] in an alignment's bitset, and the following bits for the other positions.
	firstBit int
	rivals   int // how many possible links reach each of the positions
}

// An option is a word of the hypothesis that a word of the reference matches at a stage.
type option struct {
	*occurrences
	stage stage
}

// findOptions returns the options of each distinct word of ref. Equal words match at the exact stage only.
func findOptions(ref, hyp []*word) map[*word][]option {
	index := indexHypothesis(hyp)
	options := make(map[*word][]option, len(ref))
	for _, w := range ref {
		if _, known := options[w]; !known {
			options[w] = index.optionsOf(w)
		}
		for _, o := range options[w] {
			o.rivals++
		}
	}
	return options
}

// A hypothesisIndex finds the words of a hypothesis by what each stage compares.
type hypothesisIndex struct {
	byWord   map[*word]*occurrences
	byStem   map[string][]*occurrences
	bySynset map[int][]*occurrences
}

func indexHypothesis(hyp []*word) hypothesisIndex {
	index := hypothesisIndex{
		byWord:   make(map[*word]*occurrences, len(hyp)),
		byStem:   make(map[string][]*occurrences, len(hyp)),
		bySynset: map[int][]*occurrences{},
	}
	var distinct []*occurrences
	for j, w := range hyp {
		if index.byWord[w] == nil {
			index.byWord[w] = &occurrences{word: w}
			distinct = append(distinct, index.byWord[w])
		}
		index.byWord[w].positions = append(index.byWord[w].positions, j)
	}
	bit := 0
	for _, o := range distinct {
		o.firstBit = bit
		bit += len(o.positions)
		index.byStem[o.word.stem] = append(index.byStem[o.word.stem], o)
		for _, synset := range o.word.synsets {
			index.bySynset[synset] = append(index.bySynset[synset], o)
		}
	}
	return index
}

func (index hypothesisIndex) optionsOf(w *word) []option {
	var options []option
	if same := index.byWord[w]; same != nil {
		options = append(options, option{same, exact})
	}
	for _, o := range index.byStem[w.stem] {
		if o.word != w {
			options = append(options, option{o, stem})
		}
	}
	for _, synset := range w.synsets {
		for _, o := range index.bySynset[synset] {
			if o.word != w && !slices.Contains(options, option{o, synonym}) {
				options = append(options, option{o, synonym})
			}
		}
	}
	return options
}
