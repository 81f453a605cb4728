package memory

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"nmtx/internal/format/markup"
	"nmtx/internal/format/printf"
)

// fit takes the translation of the label old, and returns one of the label wanted, which has the same pattern.
// It returns false unless it is sure that the result is as right as the translation was. marked is Query.Marked.
func (g grammar) fit(translation string, old, wanted label, marked bool) (markup.Text, bool) {
	if gapsOf(old.body.String) != gapsOf(wanted.body.String) {
		if gapsOf(wanted.body.String) != "" {
			return markup.Text{}, false // the wanted lines or columns have no known places in the translation
		}
		translation = markup.CollapseSpace(translation)
	}
	translation, ok := g.fitEnding(strings.TrimSpace(translation), old, wanted)
	if !ok {
		return markup.Text{}, false
	}
	fitted, ok := g.fitSlots(wanted.before+translation+wanted.after, old, wanted)
	if !ok || markup.Check(wanted.body, fitted) != nil || marked && !sameCodes(wanted.body, fitted) {
		return markup.Text{}, false
	}
	return wanted.accelerator.Refit(fitted, old.accelerator)
}

var gap = regexp.MustCompile(` *[\x00-\x1f][\x00- ]*`)

// gapsOf describes the line breaks and tabs of a text, each by the number of words before it.
func gapsOf(s string) string {
	var gaps strings.Builder
	at := 0
	for _, span := range gap.FindAllStringIndex(s, -1) {
		gaps.WriteString(strconv.Itoa(len(strings.Fields(s[at:span[0]]))) + s[span[0]:span[1]])
		at = span[1]
	}
	return gaps.String()
}

// fitSlots puts the wanted slots in the places that the old ones have in a translation.
func (g grammar) fitSlots(translation string, old, wanted label) (markup.Text, bool) {
	var numbersDiffer, codesDiffer bool
	for i, s := range wanted.slots {
		switch was := old.slots[i]; {
		case s.Part == was.Part:
		case was.kind != number:
			codesDiffer = true
		case !g.canReplaceNumber(was.String, s.String) || hourSuffix.MatchString(old.body.String[was.end():]):
			return markup.Text{}, false
		default:
			numbersDiffer = true
		}
	}
	var b markup.Builder
	var order []int // the indices of the old slots, in the order of the translation
	at, links := 0, newLinker(old.slots)
	for _, s := range slotsOf(plain(translation)) {
		if s.kind == number && !numbersDiffer || s.kind != number && !codesDiffer {
			continue
		}
		i, found := links.next(s)
		if !found || s.kind == number && (hasSuffix(translation[s.end():]) || isAmbiguous(i, old, wanted)) {
			return markup.Text{}, false
		}
		b.Plain(translation[at:s.start])
		b.Add(wanted.slots[i].Part)
		at, order = s.end(), append(order, i)
	}
	b.Plain(translation[at:])
	// Each slot that differs is placed once, and unnumbered directives, which take arguments by their order, in order.
	var directives []int
	placed := make([]int, len(old.slots))
	for _, i := range order {
		placed[i]++
		if s := wanted.slots[i]; s.Kind == markup.Plain && unnumbered.MatchString(s.String) {
			directives = append(directives, i)
		}
	}
	for i, s := range wanted.slots {
		if placed[i] != 1 && s.Part != old.slots[i].Part {
			return markup.Text{}, false
		}
	}
	return b.Text(), slices.IsSorted(directives)
}

var (
	// hourSuffix follows an hour that another language may write as another number.
	hourSuffix = regexp.MustCompile(`(?i)^(?::\d\d)*\s?[ap]\.?m\b`)
	// hasSuffix reports whether the text after a number starts with an ending that depends on it, as Turkish 5'te does.
	hasSuffix  = regexp.MustCompile(`^(?:['’:.-]\pL|\p{Hangul})`).MatchString
	unnumbered = regexp.MustCompile(`^(?:` + printf.Positional + `|\{(?:[:!][^{}]*)?\})$`)
	numbered   = regexp.MustCompile(`^%(\d+)\$`)
)

// isAmbiguous reports whether the old slot i has an equal twin that must become something else. A translation does not
// show which of the two stands where.
func isAmbiguous(i int, old, wanted label) bool {
	for j, twin := range old.slots {
		if twin.String == old.slots[i].String && wanted.slots[j].String != wanted.slots[i].String {
			return true
		}
	}
	return false
}

// A linker finds, for each slot of a translation in turn, the slot of the source that it stands for.
type linker struct {
	// unused holds the indices of the source's slots that have not been found yet, by their bytes.
	unused map[string][]int
	// arguments holds the indices of the source's unnumbered directives.
	arguments []int
}

func newLinker(source []slot) linker {
	l := linker{unused: map[string][]int{}}
	for i, s := range source {
		l.unused[s.String] = append(l.unused[s.String], i)
		if s.kind == placeholder && unnumbered.MatchString(s.String) {
			l.arguments = append(l.arguments, i)
		}
	}
	return l
}

func (l linker) next(s slot) (index int, found bool) {
	if indices := l.unused[s.String]; len(indices) > 0 {
		l.unused[s.String] = indices[1:]
		return indices[0], true
	}
	// A translator who changes the order of %s and %d writes %2$d and %1$s.
	if match := numbered.FindStringSubmatch(s.String); match != nil {
		if n, err := strconv.Atoi(match[1]); err == nil && 1 <= n && n <= len(l.arguments) {
			return l.arguments[n-1], true
		}
	}
	return 0, false
}
