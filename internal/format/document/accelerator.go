package document

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"nmtx/internal/format/markup"
)

// An accelerator is the key that chooses a menu item or a button. A marker comes before it: _File, or E&xit.
type accelerator struct {
	marker string // "" if there is none
	key    rune
}

const maxLabelBytes = 80

var (
	// labelWord is a word that has a marker: its letters before, the marker, and its letters after.
	labelWord = regexp.MustCompile(`(?:^|[\s(“"/-])([\pL'’]*)([_&])(\pL[\pL'’]*)(?:$|[\s:.,…?!)”"/-])`)
	// sureLabel is a whole message that can only be a label.
	sureLabel = regexp.MustCompile(`^(?:\p{Lu}[\pL ]* )?([_&])\p{Lu}\p{Ll}[\pL ]*[.…:]*$`)
	// appendedKey is how Chinese and Japanese show an accelerator.
	appendedKey = regexp.MustCompile(`\s*\([_&]\w\)`)
	labelField  = regexp.MustCompile(`\S+`)
)

// labels tells accelerators from names such as user_id and R&D, by what the whole catalogue holds.
type labels struct {
	markers map[string]bool // those that some sure label has
	words   map[string]bool // all words of the messages, in lower case
}

func findLabels(messages []string) labels {
	l := labels{markers: map[string]bool{}, words: map[string]bool{}}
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

// strip returns a message without the marker of its accelerator, if it has one.
func (l labels) strip(message string) (string, accelerator) {
	if len(l.markers) == 0 || len(message) > maxLabelBytes || strings.Contains(message, "\n") {
		return message, accelerator{}
	}
	match := labelWord.FindStringSubmatch(message)
	if match == nil {
		return message, accelerator{}
	}
	before, marker, after := match[1], match[2], match[3]
	capitalized := before != "" && !startsLower(before) && startsLower(after)
	isWord := before == "" || capitalized || l.words[strings.ToLower(before+after)]
	if !l.markers[marker] || strings.Count(message, marker) > 1 || !isWord {
		return message, accelerator{}
	}
	key, _ := utf8.DecodeRuneInString(after)
	return strings.Replace(message, marker, "", 1), accelerator{marker, unicode.ToLower(key)}
}

// remove returns a person's translation without its accelerator.
func (a accelerator) remove(translation string) string {
	if a.marker == "" {
		return translation
	}
	return strings.Replace(appendedKey.ReplaceAllString(translation, ""), a.marker, "", 1)
}

// insert puts the marker into a translation: before the same key, at best at the start of a word, or else
// before the first letter that has a key of its own. If there is none, it appends the key in brackets.
func (a accelerator) insert(t markup.Text) markup.Text {
	if a.marker == "" {
		return t
	}
	t = t.MapPlain(func(s string) string { return strings.ReplaceAll(s, a.marker, a.marker+a.marker) })
	masked := withMarksMasked(t)
	best, bestRank := -1, 0
	for _, field := range labelField.FindAllStringIndex(masked, -1) {
		word := masked[field[0]:field[1]]
		if strings.ContainsAny(word, markMask+"%{}<>$=@&_\\") { // a placeholder or a tag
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
	halves := excerpts(t, []extent{{0, best}, {best, len(t.String)}})
	return joinTexts(halves, inserted)
}

// rank says how good a key r is, from 0 for none.
func (a accelerator) rank(r rune, startsWord bool) int {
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
