package memory

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"nmtx/internal/format/markup"
	"nmtx/internal/token"
)

// A Correction is a model's translation of a new text, with changes that a person made to its translation of a near
// match.
type Correction struct {
	// Text is the changed translation of the new text, and Base is that of the near match with the same changes.
	Text, Base string
}

// Corrections is a three-way merge of words. base is a model's translation of a near match, approved is the memory's,
// and draft is the model's translation of the new text. Where approved differs from base in words that draft shares
// with base, the same change is made to draft. The result has the boldest merge first, and then more careful ones.
func Corrections(base, approved, draft string) []Correction {
	const maxWords = 200
	baseWords, approvedWords, draftWords := wordsOf(base), wordsOf(approved), wordsOf(draft)
	if max(len(baseWords), len(approvedWords), len(draftWords)) > maxWords {
		return nil
	}
	all, differences := diff(baseWords, approvedWords), diff(baseWords, draftWords)
	isBeside := func(h hunk) bool { return slices.ContainsFunc(differences, h.touches) }
	var corrections []Correction
	for _, isRisky := range []func(hunk) bool{func(hunk) bool { return false }, isBeside, hunk.isOneSided} {
		var changes, left []hunk
		for _, h := range all {
			// A word that is only added or dropped is likely to be about the match, unless it is moved or is an
			// article.
			isArticle := len(h.text()) <= maxArticle && h.start > 0 && !isBeside(h)
			isLoose := h.isOneSided() && !isArticle && !slices.ContainsFunc(all, h.tradesWords)
			// Numbers, stand-ins and punctuation belong to their own sentence.
			isOwn := strings.ContainsFunc(h.text(), isNotWord)
			if isLoose || isOwn || isRisky(h) || slices.ContainsFunc(differences, h.overlaps) {
				left = append(left, h)
			} else {
				changes = append(changes, h)
			}
		}
		// Half of a move would lose a word or double it.
		changes = slices.DeleteFunc(changes, func(h hunk) bool { return slices.ContainsFunc(left, h.tradesWords) })
		c := Correction{Text: apply(draftWords, changes, differences), Base: apply(baseWords, changes, nil)}
		if len(changes) > 0 && c.Text != "" && !slices.Contains(corrections, c) {
			corrections = append(corrections, c)
		}
	}
	return corrections
}

func isNotWord(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsMark(r) && r != ' ' && r != '-'
}

// maxArticle is the most bytes in a word that says nothing by itself.
const maxArticle = 2

// word matches a word or a punctuation mark, with the space before it.
var word = regexp.MustCompile(
	`[\s\p{Z}]*(?:[\p{Han}\p{Hiragana}\p{Katakana}]|[\pL\pM\pN]+(?:-[\pL\pM\pN]+)*|[^\s\p{Z}])`)

func wordsOf(text string) []string { return word.FindAllString(" "+strings.TrimSpace(text), -1) }

// A hunk replaces the words [start, end) of a text, which are old, by words.
type hunk struct {
	start, end int
	old, words []string
}

// overlaps reports whether two hunks change the same word, or insert at the same place.
func (h hunk) overlaps(other hunk) bool {
	return h.start < other.end && other.start < h.end || h.start == other.start && h.end == other.end
}

func (h hunk) touches(other hunk) bool { return h.start <= other.end && other.start <= h.end }

// isOneSided reports whether a hunk only inserts or only deletes.
func (h hunk) isOneSided() bool { return h.start == h.end || len(h.words) == 0 }

// text returns the words that a hunk deletes and inserts.
func (h hunk) text() string {
	return strings.TrimSpace(strings.Join(slices.Concat(h.old, h.words), ""))
}

// tradesWords reports whether one of two hunks inserts a word that the other deletes, in any inflection.
func (h hunk) tradesWords(other hunk) bool {
	share := func(a, b []string) bool {
		return slices.ContainsFunc(a, func(x string) bool {
			stem := stemOf(x)
			return len(stem) > maxArticle && slices.ContainsFunc(b, func(y string) bool { return stemOf(y) == stem })
		})
	}
	return h.start != other.start && (share(h.old, other.words) || share(h.words, other.old))
}

// keyOf returns a word without what makes no difference to a diff: its case, its space and the values of its digits.
func keyOf(word string) string {
	return digitRun.ReplaceAllString(strings.ToLower(strings.TrimSpace(word)), "0")
}

func stemOf(word string) string {
	const stemBytes = 6
	key := strings.ToLower(strings.TrimSpace(word))
	return key[:min(len(key), stemBytes)]
}

// diff returns the hunks that turn the words a into b.
func diff(a, b []string) (hunks []hunk) {
	keysOf := func(words []string) (keys []string) {
		for _, w := range words {
			keys = append(keys, keyOf(w))
		}
		return keys
	}
	x, y := keysOf(a), keysOf(b)
	common := commonLengths(x, y)
	for i, j := 0, 0; i < len(x) || j < len(y); i, j = i+1, j+1 {
		start, first := i, j
		for (i < len(x) || j < len(y)) && (i == len(x) || j == len(y) || x[i] != y[j]) {
			if j == len(y) || i < len(x) && common[i+1][j] >= common[i][j+1] {
				i++
			} else {
				j++
			}
		}
		if i > start || j > first {
			hunks = append(hunks, hunk{start, i, a[start:i], b[first:j]})
		}
	}
	return hunks
}

// apply makes changes to words. The changes count the words as they were before the hunks of earlier were made.
// The text goes on starting with a capital, or without one.
func apply(words []string, changes, earlier []hunk) string {
	changed := slices.Clone(words)
	for _, h := range slices.Backward(changes) {
		shift := 0
		for _, e := range earlier {
			if e.end <= h.start {
				shift += len(e.words) - (e.end - e.start)
			}
		}
		inserted := slices.Clone(h.words)
		// A capital that only started the approved translation does not go where the words had none.
		if h.start == 0 && h.end > 0 && len(inserted) > 0 && markup.StartsLower(strings.TrimSpace(words[shift])) {
			if lower := strings.ToLower(inserted[0]); inserted[0] == " "+token.Capitalize(lower[1:]) {
				inserted[0] = lower
			}
		}
		changed = slices.Replace(changed, h.start+shift, h.end+shift, inserted...)
	}
	text := strings.TrimSpace(strings.Join(changed, ""))
	if len(words) > 0 && unicode.IsUpper(token.RuneAt(words[0], 1)) {
		return token.Capitalize(text)
	}
	return text
}
