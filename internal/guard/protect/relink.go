package protect

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"nmtx/internal/token"
)

// relink corrects the links of a sentence's target words of over shortWord letters, before tags are placed by those
// links. A link is only the source token that got the most attention, so where a translation swaps two words, both
// often point to the same source word. A target word that starts like exactly one source word, a cognate, is linked to
// that word. isTagged[i] says that a short pair of tags encloses byte i of Text.
func (p *Passage) relink(tokens []targetToken, sentence token.Span, isTagged []bool) {
	sources := longWords(p.Text, sentence)
	claims := make([][]*targetToken, len(sources)) // the target words that are linked to each source word
	var unclaimed []*targetToken                   // those that are linked to a short word or to punctuation
	cognates := cognateIndex(p.Text, sources, tokens)
	for i := range tokens {
		t := &tokens[i]
		if t.kind != wordToken || utf8.RuneCountInString(t.text) <= shortWord || isShort(t.text) {
			continue
		}
		source, isCognate := cognates[stem(t.text)]
		if isCognate {
			t.linkTo(sources[source])
			claims[source] = slices.Insert(claims[source], 0, t)
		} else if source = mostLinked(t.links, sources); source >= 0 {
			claims[source] = append(claims[source], t)
		} else {
			unclaimed = append(unclaimed, t)
		}
	}
	for i, source := range sources {
		if len(claims[i]) > 0 || !isTagged[source.Start] || hasShortTranslation(source, tokens) {
			continue
		}
		// No target word attended to this tagged source word. It takes a spare one: a target word that shares a
		// neighbouring source word with another, or that is linked to a short word nearby.
		spare := unclaimed
		for _, neighbour := range claims[max(i-1, 0):min(i+2, len(claims))] {
			if len(neighbour) > 1 {
				spare = append(slices.Clip(spare), neighbour...)
			}
		}
		if t := nearestSpare(spare, source, cognates); t != nil {
			t.linkTo(source)
			isTaken := func(other *targetToken) bool { return other == t }
			unclaimed = slices.DeleteFunc(unclaimed, isTaken)
			for j := max(i-1, 0); j < min(i+2, len(claims)); j++ {
				claims[j] = slices.DeleteFunc(claims[j], isTaken)
			}
		}
	}
}

func (t *targetToken) linkTo(source token.Span) {
	t.links = slices.Repeat([]int{source.Start}, len(t.links))
}

// hasShortTranslation reports whether a short target word attended to a source word of up to five letters. Such a
// source word may be a pronoun or an auxiliary, whose whole translation is that short word.
func hasShortTranslation(source token.Span, tokens []targetToken) bool {
	return source.Len() <= len("there") && slices.ContainsFunc(tokens, func(t targetToken) bool {
		return t.kind == wordToken && !longerFunctionWords[t.text] && share(t.links, source) >= 0.5
	})
}

// nearestSpare returns the spare target word whose links come closest to a source word, ignoring cognates. It returns
// nil if no link comes within 16 bytes, which is a word or two.
func nearestSpare(spare []*targetToken, source token.Span, cognates map[string]int) (nearest *targetToken) {
	least := 16.0 // bytes
	for _, t := range spare {
		sum := 0
		for _, link := range t.links {
			sum += max(source.Start-link, link-source.End, 0)
		}
		_, isCognate := cognates[stem(t.text)]
		distance := float64(sum) / float64(len(t.links))
		isRival := func(other *targetToken) bool { return other != t && other.links[0] == t.links[0] }
		if !slices.ContainsFunc(spare, isRival) {
			distance += 6 // it may well be the translation of the short word that it attended to
		}
		// Of two words that attended to a neighbour alike, the order is the reverse of the source's.
		if !isCognate && (distance < least || distance == least && t.links[0] > source.Start) {
			nearest, least = t, distance
		}
	}
	return nearest
}

// shortTags marks the bytes of Text that a pair of tags around a word or two encloses. Longer pairs enclose enough
// words that were attended to.
func (p *Passage) shortTags() []bool {
	const longest = 24 // bytes
	isTagged := make([]bool, len(p.Text))
	for _, t := range p.tags {
		for i := t.Start; i < t.End && t.Len() <= longest; i++ {
			isTagged[i] = true
		}
	}
	return isTagged
}

// longWords returns the words of over shortWord letters in a span of text.
func longWords(text string, span token.Span) []token.Span {
	var words []token.Span
	for at := span.Start; at < span.End; {
		start := span.End - len(strings.TrimLeftFunc(text[at:span.End], func(r rune) bool { return !inWord(r) }))
		at = span.End - len(strings.TrimLeftFunc(text[start:span.End], inWord))
		if utf8.RuneCountInString(text[start:at]) > shortWord {
			words = append(words, token.Span{Start: start, End: at})
		}
	}
	return words
}

// mostLinked returns the index of the word that at least half of the links point into, or -1.
func mostLinked(links []int, words []token.Span) int {
	for _, link := range []int{links[0], links[len(links)/2]} {
		i, _ := slices.BinarySearchFunc(words, link, func(w token.Span, at int) int { return cmp.Compare(w.End-1, at) })
		if i < len(words) && share(links, words[i]) >= 0.5 {
			return i
		}
	}
	return -1
}

// stem returns the first letters of a word, in lower case and without accents. It leaves out the e that Iberian
// languages put before an s and a consonant, as in especial.
func stem(word string) string {
	const length = 4
	if word = strings.ToLower(word); len(word) > 2 && word[:2] == "es" && strings.ContainsRune("cpt", rune(word[2])) {
		word = word[1:]
	}
	var letters []rune
	for _, r := range norm.NFD.String(word) {
		if !unicode.IsMark(r) && len(letters) < length {
			letters = append(letters, r)
		}
	}
	return string(letters)
}

// cognateIndex maps each stem that exactly one source word and one target word have to the index of the source word.
func cognateIndex(text string, sources []token.Span, tokens []targetToken) map[string]int {
	index, inSource, inTarget := map[string]int{}, map[string]int{}, map[string]int{}
	for i, source := range sources {
		index[stem(source.In(text))] = i
		inSource[stem(source.In(text))]++
	}
	for _, t := range tokens {
		if t.kind == wordToken {
			inTarget[stem(t.text)]++
		}
	}
	for key := range index {
		if inSource[key] != 1 || inTarget[key] != 1 {
			delete(index, key)
		}
	}
	return index
}
