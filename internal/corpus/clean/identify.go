package clean

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/abadojack/whatlanggo"
	"golang.org/x/text/language/display"

	"nmtx/internal/corpus"
	"nmtx/internal/field"
	"nmtx/internal/language"
)

// A side of a corpus is identified by the votes of up to mostPassages passages of passageBytes each,
// since the identifier is sure only of long texts.
const (
	passageBytes = 1000
	mostPassages = 15
)

// leastLetters is the shortest sentence whose language the identifier is asked for, and leastScriptLetters
// the shortest whose script counts.
const (
	leastLetters       = 16
	leastScriptLetters = 3
)

const unknownLanguage whatlanggo.Lang = -1

// identity is the majority script and language of a side. script is nil if none has a majority.
type identity struct {
	script   *unicode.RangeTable
	language whatlanggo.Lang
}

// scriptOf returns the commonest script of a text. Kana count as Han, since Japanese mixes them.
func scriptOf(text string) *unicode.RangeTable {
	script := whatlanggo.DetectScript(text)
	if script != nil && whatlanggo.Scripts[script] == "" { // kana, whose table is private and has no name
		return unicode.Han
	}
	return script
}

func identifySides(sample []sides) [2]identity {
	return [2]identity{identify(sample, 0), identify(sample, 1)}
}

func identify(sample []sides, side int) identity {
	scripts := map[*unicode.RangeTable]int{}
	languages := map[whatlanggo.Lang]int{}
	texts := passages(sample, side)
	for _, text := range texts {
		script := scriptOf(text)
		scripts[script]++
		if info := whatlanggo.Detect(text); info.IsReliable() && script != unicode.Han {
			languages[info.Lang]++
		}
	}
	found := identity{language: unknownLanguage}
	for script, votes := range scripts {
		if 2*votes > len(texts) {
			found.script = script
		}
	}
	for lang, votes := range languages {
		if 2*votes > len(texts) {
			found.language = lang
		}
	}
	return found
}

// passages joins sentences from all over the sample. No sentence is in two passages.
func passages(sample []sides, side int) (texts []string) {
	bytes := 0
	for _, pair := range sample {
		bytes += len(pair[side]) + 1
	}
	stride := min(bytes/passageBytes, len(sample))
	count := min(stride, mostPassages)
	for first := range count {
		var text strings.Builder
		for i := first * stride / count; i < len(sample); i += stride {
			text.WriteString(sample[i][side] + " ")
		}
		texts = append(texts, text.String())
	}
	return texts
}

// isAbsent reports whether some words have letters, but none of the side's script.
func (id identity) isAbsent(words []string) bool {
	letters := 0
	for _, word := range words {
		for _, r := range word {
			isKana := id.script == unicode.Han && unicode.In(r, unicode.Hiragana, unicode.Katakana)
			if id.script == nil || isKana || unicode.Is(id.script, r) {
				return false
			}
			letters++
		}
	}
	return letters >= leastScriptLetters
}

// rejects reports whether a sentence is in another script, or seems to be in another language. The identifier
// cannot tell related languages apart in a fragment, so of that only the script counts.
func (id identity) rejects(text string, isFragment bool) bool {
	letters := utf8.RuneCountInString(text)
	script := scriptOf(text)
	if id.script == nil || script == nil || letters < leastScriptLetters {
		return false
	}
	if script != id.script {
		return true
	}
	if id.language == unknownLanguage || letters < leastLetters || isFragment {
		return false
	}
	info := whatlanggo.Detect(text)
	if info.Lang == id.language || info.Confidence == 0 {
		return false
	}
	// Whichever of two close languages it is does not matter, only that it is not the side's.
	duel := whatlanggo.Options{Whitelist: map[whatlanggo.Lang]bool{id.language: true, info.Lang: true}}
	return whatlanggo.DetectWithOptions(text, duel).Confidence >= leastConfidence
}

// leastConfidence is that with which another language must beat the side's.
const leastConfidence = 0.2

// contradicts reports whether the side is plainly not in the language with the given code.
func (id identity) contradicts(code string) bool {
	if _, ok := language.Parse(code); !ok || id.script == nil {
		return false
	}
	if script := usualScript(code); script != nil && script != id.script {
		return true
	}
	named := identifierLanguage(code)
	return named != unknownLanguage && id.language != unknownLanguage && id.language != named
}

// usualScript returns the script in which a language is written, or nil.
func usualScript(code string) *unicode.RangeTable {
	switch language.Script(code) {
	case "Jpan", "Hans", "Hant":
		return unicode.Han
	case "Kore":
		return unicode.Hangul
	}
	tag, _ := language.Parse(code)
	script, _ := tag.Script()
	return unicode.Scripts[display.English.Scripts().Name(script)]
}

// identifierLanguage returns unknownLanguage if the identifier does not know the language in that script.
func identifierLanguage(code string) whatlanggo.Lang {
	if usualScript(code) != usualScript(language.Primary(code)) {
		return unknownLanguage
	}
	tag, _ := language.Parse(code)
	base, _ := tag.Base()
	return whatlanggo.CodeToLang(base.ISO3())
}

func (id identity) String() string {
	if id.language != unknownLanguage {
		return id.language.String()
	}
	if id.script == unicode.Han {
		return "Chinese or Japanese"
	}
	return "a language in the " + whatlanggo.Scripts[id.script] + " script"
}

// misnamedLanguages has a warning for each side that is not in the language that it is said to be in.
func misnamedLanguages(sample []sides, o corpus.Options) (warnings []string) {
	sourceLang, targetLang := o.Text.SourceLang, o.Text.TargetLang
	fields := [2]field.Name{"SourceLang", "TargetLang"}
	found := identifySides(sample)
	codes := [2]string{sourceLang, targetLang}
	wrong := [2]bool{found[0].contradicts(sourceLang), found[1].contradicts(targetLang)}
	if wrong[0] && wrong[1] && !found[0].contradicts(targetLang) && !found[1].contradicts(sourceLang) {
		return []string{o.Spell.Sprintf("the sides look swapped: in %d pairs looked at, the source reads as %s and "+
			"the target as %s; exchange the files or columns, or give %s %s %s %s",
			len(sample), found[0], found[1], fields[0], targetLang, fields[1], sourceLang)}
	}
	for side, option := range fields {
		if wrong[side] {
			warnings = append(warnings, o.Spell.Sprintf("in %d pairs looked at, the %s reads as %s, but %s is %s; "+
				"check that, and the file or column",
				len(sample), sideNames[side], found[side], option, codes[side]))
		}
	}
	return warnings
}
