package verbs

import (
	"nmtx/internal/tense/conllu"
	"nmtx/internal/text"
)

// Match returns for each word the index of the treebank's word at the same place in the text. The words
// must come from the tokenizer's tokens of s.Text(). One that covers several, as "au" or "well-known" does,
// gets the first of those whose head lies outside it.
func Match(words []Word, s conllu.Sentence, tokenizer *text.Tokenizer) []int {
	length := func(form string) (n int) {
		for _, token := range tokenizer.Tokenize(form) {
			n += len(token)
		}
		return n
	}
	type span struct{ start, end int }
	spans, at := make([]span, len(s.Words)), 0
	for _, token := range s.Tokens {
		whole, end := span{at, at + length(token.Form)}, at
		for i := token.First; i < token.End; i++ {
			spans[i] = span{end, end + length(s.Words[i].Form)}
			end = spans[i].end
		}
		for i := token.First; end != whole.end && i < token.End; i++ { // the words do not spell the token
			spans[i] = whole
		}
		at = whole.end
	}

	match, start, first := make([]int, len(words)), 0, 0
	for i, w := range words {
		for first+1 < len(spans) && spans[first].end <= start {
			first++
		}
		start += len(w.Form)
		last := first
		for last+1 < len(spans) && spans[last+1].start < start {
			last++
		}
		match[i] = first
		for j := last; j >= first; j-- {
			if head := s.Words[j].Head; (head < first || head > last) && s.Words[j].UPOS != "PUNCT" {
				match[i] = j
			}
		}
	}
	return match
}

// project carries a treebank's annotation over to the words that Tag would see in the same text,
// and returns the label of each.
func project(lang string, s conllu.Sentence, tokenizer *text.Tokenizer) ([]Word, []label) {
	words := split(lang, tokenizer.Tokenize(s.Text()))
	match := Match(words, s, tokenizer)
	owner := make([]int, len(s.Words)) // 1 + the word that stands for each of the treebank's
	for i, j := range match {
		if owner[j] == 0 || shapeOf(words[owner[j]-1].Form) == symbol && shapeOf(words[i].Form) != symbol {
			owner[j] = i + 1
		}
	}
	labels := make([]label, len(words))
	for i, j := range match {
		w, annotated := &words[i], s.Words[j]
		if w.Lemma, labels[i] = annotated.Lemma, labelOf(lang, annotated); keyOf(w.Form) != keyOf(annotated.Form) && !isVerb(annotated.UPOS) {
			w.Lemma = w.Form
		}
		if owner[j] != i+1 { // a further piece of a word that the tokenizer divides
			w.Head, w.Relation = owner[j]-1, "dep"
			if isVerb(annotated.UPOS) {
				labels[i] = label{POS: "X"}
			}
			continue
		}
		head := annotated.Head
		for head >= 0 && owner[head] == 0 {
			head = s.Words[head].Head
		}
		if w.Head, w.Relation = -1, annotated.Relation; head >= 0 {
			w.Head = owner[head] - 1
		}
	}
	return words, labels
}
