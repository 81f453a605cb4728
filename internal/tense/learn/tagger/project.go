package tagger

import (
	"slices"

	"nmtx/internal/tense/learn/conllu"
	"nmtx/internal/tense/verbs"
	"nmtx/internal/token"
)

// matchWords returns, for each word, the index of the treebank's word at the same position in the text. The words must
// come from the tokenizer's tokens of s.Text(). A word that covers several of the treebank's, as "au" or "well-known"
// does, gets the first of them whose head lies outside it.
func matchWords(words []verbs.Word, s conllu.Sentence, tokenizer *token.Tokenizer) []int {
	spans := wordSpans(s, tokenizer)
	match := make([]int, len(words))
	offset, first := 0, 0
	for i, w := range words {
		// The word overlaps the treebank's words from first to last.
		for first+1 < len(spans) && spans[first].end <= offset {
			first++
		}
		offset += len(w.Form)
		last := first
		for last+1 < len(spans) && spans[last+1].start < offset {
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

// span is a range of bytes in a sentence's tokens, written with no spaces between them.
type span struct{ start, end int }

// wordSpans returns the span of each of the treebank's words.
func wordSpans(s conllu.Sentence, tokenizer *token.Tokenizer) []span {
	length := func(form string) (n int) {
		for _, token := range tokenizer.Tokenize(form) {
			n += len(token)
		}
		return n
	}
	spans := make([]span, len(s.Words))
	offset := 0
	for _, token := range s.Tokens {
		whole := span{offset, offset + length(token.Form)}
		for i := token.First; i < token.End; i++ {
			spans[i] = span{offset, offset + length(s.Words[i].Form)}
			offset = spans[i].end
		}
		if offset != whole.end { // the words do not spell the token, as "à le" does not spell "au"
			for i := token.First; i < token.End; i++ {
				spans[i] = whole
			}
		}
		offset = whole.end
	}
	return spans
}

// project carries a treebank's annotation over to the words that Tag would see in the same text,
// and returns the label of each.
func project(lang string, s conllu.Sentence, tokenizer *token.Tokenizer) ([]verbs.Word, []verbs.Label) {
	words := verbs.Split(lang, tokenizer.Tokenize(s.Text()))
	match := matchWords(words, s, tokenizer)
	// owner has, for each of the treebank's words, the word that stands for it, or -1.
	// That is the first of its pieces that is more than punctuation.
	owner := slices.Repeat([]int{-1}, len(s.Words))
	isSymbol := func(i int) bool { return verbs.IsSymbol(words[i].Form) }
	for i, j := range match {
		if owner[j] < 0 || isSymbol(owner[j]) && !isSymbol(i) {
			owner[j] = i
		}
	}
	labels := make([]verbs.Label, len(words))
	for i, j := range match {
		w, annotated := &words[i], s.Words[j]
		labels[i] = labelOf(lang, annotated)
		w.Lemma = annotated.Lemma
		if verbs.Key(w.Form) != verbs.Key(annotated.Form) && !verbs.IsVerb(annotated.UPOS) {
			w.Lemma = w.Form
		}
		if owner[j] != i { // a further piece of a word that the tokenizer divides
			w.Head, w.Relation = owner[j], "dep"
			if verbs.IsVerb(annotated.UPOS) {
				labels[i] = verbs.Label{POS: "X"}
			}
			continue
		}
		head := annotated.Head
		for head >= 0 && owner[head] < 0 {
			head = s.Words[head].Head
		}
		w.Head, w.Relation = -1, annotated.Relation
		if head >= 0 {
			w.Head = owner[head]
		}
	}
	return words, labels
}
