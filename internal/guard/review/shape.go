package review

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxPeriod is the longest phrase, in tokens, whose repetition is looked for.
const maxPeriod = 40

// Repeats reports whether a translation repeats a phrase back to back, while its source has no comparable repetition.
// Both are given as token ids.
func Repeats(source, target []int32) bool {
	const fewest = 3 // so that "very very" and "de la de la" pass
	repeated := repeatedTokens(target)
	if repeated < fewest {
		return false
	}
	inSource := repeatedTokens(source)
	return inSource == 0 || repeated > 4*inSource+8
}

// repeatedTokens returns the length of the longest stretch that copies, at least once in full, the phrase before it.
func repeatedTokens(ids []int32) int {
	longest := 0
	for period := 1; period <= min(len(ids)/2, maxPeriod); period++ {
		run := 0
		for i := period; i < len(ids); i++ {
			run++
			if ids[i] != ids[i-period] {
				run = 0
			} else if run >= period {
				longest = max(longest, run)
			}
		}
	}
	return longest
}

// Width measures the length of tokens so that a text and its translation are about equal in any script. It counts
// letters and digits, and counts a character that stands for a syllable or a word as several.
func Width(tokens ...string) int {
	width := 0
	for _, r := range strings.Join(tokens, "") {
		switch {
		case r < utf8.RuneSelf:
			if r >= '0' && r <= '9' || r|0x20 >= 'a' && r|0x20 <= 'z' {
				width++
			}
		case r >= '\u3000' && unicode.Is(unicode.Han, r):
			width += 3
		case r >= '\u3000' && unicode.Is(unicode.Hangul, r):
			width += 2
		case unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r):
			width++
		}
	}
	return width
}

// BreaksOff reports whether a source ends like a sentence while its translation stops in mid-sentence, given the last
// token of each.
func BreaksOff(lastSource, lastTarget string) bool {
	source, _ := utf8.DecodeLastRuneInString(strings.TrimSpace(lastSource))
	target, _ := utf8.DecodeLastRuneInString(strings.TrimSpace(lastTarget))
	// Thai and Lao end a sentence without punctuation.
	isLetter := unicode.IsLetter(target) && !unicode.In(target, unicode.Thai, unicode.Lao)
	return strings.ContainsRune(`.!?。"”`, source) && (isLetter || strings.ContainsRune(",;'’-▁", target))
}

// Length returns Short or Long if the Width of a translation is far from that of its source, and otherwise 0.
func Length(source, target int) Flags {
	const slack = 12 // the translation of a word or two may have any length above zero
	switch {
	case 10*target+5*slack < 6*source, target == 0 && source > 0:
		return Short
	case target > 2*(source+slack):
		return Long
	}
	return 0
}
