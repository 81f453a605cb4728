package catalog

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"nmtx/internal/language"
)

// Pair is a direction of translation, as two language tags.
type Pair struct {
	Source string `json:"source"`
	Target string `json:"target"`
}

// String spells the pair as ParsePair reads it: en-pt.
func (p Pair) String() string { return p.Source + "-" + p.Target }

// ParsePair reads two language tags that a hyphen joins: en-pt, en-pt-BR, zh-Hant-en.
func ParsePair(name string) (Pair, error) {
	var found []Pair
	for i, c := range name {
		if c != '-' {
			continue
		}
		_, isSource := language.Parse(name[:i])
		if _, isTarget := language.Parse(name[i+1:]); isSource && isTarget {
			found = append(found, Pair{name[:i], name[i+1:]})
		}
	}
	// A dot makes it a file's name, though a POSIX locale may have one too.
	if len(found) == 0 || strings.Contains(name, ".") {
		return Pair{}, fmt.Errorf("%.40q is not a pair of language codes, such as en-pt or zh-Hant-en", name)
	}
	// A region can also be a language, as BR is Breton in pt-BR-fr. A language is written in lower case.
	startsLower := func(p Pair) bool { return unicode.IsLower(rune(p.Target[0])) }
	return found[max(slices.IndexFunc(found, startsLower), 0)].canonical(), nil
}

func (p Pair) canonical() Pair {
	return Pair{language.Canonical(p.Source), language.Canonical(p.Target)}
}

// fileName joins the tags with a character that no canonical tag has.
func (p Pair) fileName() string { return p.Source + "_" + p.Target }

var safeFileName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9-]{0,34}_[A-Za-z][A-Za-z0-9-]{0,34}$`)

// isFileName reports whether fileName is safe to use. The tags of a model or of a catalogue can be any text.
func (p Pair) isFileName() bool { return safeFileName.MatchString(p.fileName()) }

// fit says how well a model for p serves the wanted pair: the higher, the better, and 0 for not at all.
func (p Pair) fit(wanted Pair) int {
	return language.Fit(wanted.Source, p.Source) * language.Fit(wanted.Target, p.Target)
}

// pivot is the language through which a pair without a model of its own is translated.
const pivot = "en"

// legs returns the pairs that lead through English, or nil if one of the languages is English or both are the same.
func (p Pair) legs() []Pair {
	if language.Fit(p.Source, pivot) > 0 || language.Fit(p.Target, pivot) > 0 || p.isOneLanguage() {
		return nil
	}
	return []Pair{{p.Source, pivot}, {pivot, p.Target}}
}

func (p Pair) isOneLanguage() bool { return language.Fit(p.Source, p.Target) > 0 }

// Choose returns the models that translate a pair: one, or else two that lead through English, or else none.
func Choose(models []Model, pair Pair) []Model {
	if m, ok := best(models, pair); ok {
		return []Model{m}
	}
	var route []Model
	for _, leg := range pair.legs() {
		m, ok := best(models, leg)
		if !ok {
			return nil
		}
		route = append(route, m)
	}
	return route
}

// best returns the first of the models whose languages fit a pair best. The user's own models come before the fetched
// ones, unless they are for another region than the one that is asked for.
func best(models []Model, pair Pair) (m Model, ok bool) {
	const ownBonus = 1 << 16 // more than any fit
	highest := 0
	for _, candidate := range models {
		score := candidate.fit(pair)
		otherRegion := regionsDiffer(pair.Source, candidate.Source) || regionsDiffer(pair.Target, candidate.Target)
		if score > 0 && candidate.Own && !otherRegion {
			score += ownBonus
		}
		if score > highest {
			m, highest = candidate, score
		}
	}
	return m, highest > 0
}

// regionsDiffer reports whether two tags both name a region, and not the same one.
func regionsDiffer(a, b string) bool {
	tagA, _ := language.Parse(a)
	tagB, _ := language.Parse(b)
	_, _, regionA := tagA.Raw()
	_, _, regionB := tagB.Raw()
	const none = "ZZ"
	return regionA != regionB && regionA.String() != none && regionB.String() != none
}
