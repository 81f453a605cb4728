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
	// Index the words of the hypothesis by what each stage compares.
	byWord := make(map[*word]*occurrences, len(hyp))
	var distinct []*occurrences
	for j, w := range hyp {
		if byWord[w] == nil {
			byWord[w] = &occurrences{word: w}
			distinct = append(distinct, byWord[w])
		}
		byWord[w].positions = append(byWord[w].positions, j)
	}
	byStem, bySynset := make(map[string][]*occurrences, len(hyp)), map[int][]*occurrences{}
	bit := 0
	for _, o := range distinct {
		o.firstBit = bit
		bit += len(o.positions)
		byStem[o.word.stem] = append(byStem[o.word.stem], o)
		for _, synset := range o.word.synsets {
			bySynset[synset] = append(bySynset[synset], o)
		}
	}

	options := make(map[*word][]option, len(ref))
	for _, w := range ref {
		if _, known := options[w]; !known {
			options[w] = optionsOf(w, byWord[w], byStem[w.stem], bySynset)
		}
		for _, o := range options[w] {
			o.rivals++
		}
	}
	return options
}

func optionsOf(w *word, same *occurrences, sameStem []*occurrences, bySynset map[int][]*occurrences) []option {
	var options []option
	if same != nil {
		options = append(options, option{same, exact})
	}
	for _, o := range sameStem {
		if o.word != w {
			options = append(options, option{o, stem})
		}
	}
	for _, synset := range w.synsets {
		for _, o := range bySynset[synset] {
			if o.word != w && !slices.Contains(options, option{o, synonym}) {
				options = append(options, option{o, synonym})
			}
		}
	}
	return options
}
