package message

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"nmtx/internal/format/markup"
)

// An Accelerator is the key that chooses a menu item or a button. A marker comes before it: _File, or E&xit.
type Accelerator struct {
	marker string // "" if there is none
	key    rune
}

const maxLabelBytes = 80

var (
	// labelWord matches a word with a marker, and captures the letters before it, the marker, and the letters after
	// it.
	labelWord = regexp.MustCompile(`(?:^|[\s(“"/-])([\pL'’]*)([_&])(\pL[\pL'’]*)(?:$|[\s:.,…?!)”"/-])`)
	// sureLabel matches a whole message that can only be the label of a menu item or button.
	sureLabel = regexp.MustCompile(`^(?:\p{Lu}[\pL ]* )?([_&])\p{Lu}\p{Ll}[\pL ]*[.…:]*$`)
	// appendedKey matches an accelerator as Chinese and Japanese write it: (_F) after the label.
	appendedKey = regexp.MustCompile(`\s*\([_&]\w\)`)
	labelField  = regexp.MustCompile(`\S+`)
)

// Accelerators tells accelerator markers from names such as user_id and R&D, by the evidence of all the messages in a
// file.
type Accelerators struct {
	markers map[string]bool // the markers that some match of sureLabel has
	words   map[string]bool // all words of the messages, in lower case
}

// FindAccelerators learns from all the source messages of a file, and from the markers that its format always has.
func FindAccelerators(messages []string, markers ...string) Accelerators {
	l := Accelerators{markers: map[string]bool{}, words: map[string]bool{}}
	for _, marker := range markers {
		l.markers[marker] = true
	}
	for _, message := range messages {
		if match := sureLabel.FindStringSubmatch(message); match != nil {
			l.markers[match[1]] = true
		}
	}
	if len(l.markers) == 0 {
		return l
	}
	for _, message := range messages {
		for word := range strings.FieldsFuncSeq(message, func(r rune) bool { return !unicode.IsLetter(r) }) {
			l.words[strings.ToLower(word)] = true
		}
	}
	return l
}

// Strip returns a message without the marker of its accelerator, if it has one.
func (l Accelerators) Strip(message string) (string, Accelerator) {
	if len(l.markers) == 0 || len(message) > maxLabelBytes || strings.Contains(message, "\n") {
		return message, Accelerator{}
	}
	match := labelWord.FindStringSubmatch(message)
	if match == nil {
		return message, Accelerator{}
	}
	before, marker, after := match[1], match[2], match[3]
	capitalized := before != "" && !markup.StartsLower(before) && markup.StartsLower(after)
	isWord := before == "" || capitalized || l.words[strings.ToLower(before+after)]
	if !l.markers[marker] || singles(message, marker) != 1 || !isWord {
		return message, Accelerator{}
	}
	key, _ := utf8.DecodeRuneInString(after)
	return withoutMarker(message, marker), Accelerator{marker, unicode.ToLower(key)}
}

// singles counts the markers in a text. Two ampersands are none, since that is how a label spells one.
func singles(text, marker string) int {
	return strings.Count(strings.ReplaceAll(text, "&&", ""), marker)
}

// withoutMarker removes the first marker that singles counts.
func withoutMarker(text, marker string) string {
	at := strings.Index(strings.ReplaceAll(text, "&&", "  "), marker)
	if at < 0 {
		return text
	}
	return text[:at] + text[at+len(marker):]
}

// escapesAmpersands reports whether a label, without its accelerator, spells each of its ampersands as two.
func (l Accelerators) escapesAmpersands(label string) bool {
	return l.markers["&"] && len(label) <= maxLabelBytes && strings.Contains(label, "&&") && singles(label, "&") == 0
}

// Remove returns a person's translation without its accelerator.
func (a Accelerator) Remove(translation string) string {
	if a.marker == "" {
		return translation
	}
	return withoutMarker(appendedKey.ReplaceAllString(translation, ""), a.marker)
}

// insert puts the marker into a translation: before the source's key, preferably at the start of a word, or else
// before the first letter that a keyboard has. If there is none, it appends the key in brackets.
func (a Accelerator) insert(t markup.Text) markup.Text {
	if a.marker == "" {
		return t
	}
	t = t.MapPlain(func(s string) string { return strings.ReplaceAll(s, a.marker, a.marker+a.marker) })
	masked := markup.Masked(t)
	best, bestRank := -1, 0
	for _, field := range labelField.FindAllStringIndex(masked, -1) {
		word := masked[field[0]:field[1]]
		if strings.ContainsAny(word, markup.Mask+"%{}<>$=@&_\\") { // a placeholder or a tag
			continue
		}
		for i, r := range word {
			if rank := a.rank(r, i == 0); rank > bestRank {
				best, bestRank = field[0]+i, rank
			}
		}
	}
	inserted := a.marker
	if best < 0 {
		best = len(strings.TrimRight(masked, " .…:："))
		inserted = "(" + a.marker + string(unicode.ToUpper(a.key)) + ")"
	}
	halves := markup.Excerpts(t, []markup.Span{{Start: 0, End: best}, {Start: best, End: len(t.String)}})
	return markup.Join(halves, inserted)
}

// rank scores r as the accelerator key of a translation. It is 0 if r cannot be one.
func (a Accelerator) rank(r rune, startsWord bool) int {
	switch {
	case unicode.ToLower(r) == a.key && startsWord:
		return 3
	case unicode.ToLower(r) == a.key:
		return 2
	case unicode.IsLetter(r) && r < utf8.RuneSelf, unicode.In(r, unicode.Cyrillic, unicode.Greek):
		return 1
	}
	return 0
}
