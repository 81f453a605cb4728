package memory

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/feature/plural"
	xlanguage "golang.org/x/text/language"

	"nmtx/internal/language"
	"nmtx/internal/token"
)

// A grammar knows what else in a sentence of one language depends on its numbers and its last punctuation.
type grammar struct {
	tag             xlanguage.Tag
	primary, script string
}

func grammarOf(code string) grammar {
	tag, _ := language.Parse(code)
	return grammar{tag: tag, primary: language.Primary(code), script: language.Script(code)}
}

// vowelNumbers matches the numbers that are spoken with a vowel first, in the languages where that changes the article:
// "an 8", "l'11", "az 5". The languages that are not listed have one article for all numbers.
var vowelNumbers = map[string]*regexp.Regexp{
	"en": regexp.MustCompile(`^(?:8\d*|1[18](?:\d{3})*)$`),
	"it": regexp.MustCompile(`^(?:1|8\d*|11(?:\d{3})*)$`),
	"ca": regexp.MustCompile(`^(?:1|11(?:\d{3})*)$`),
	"hu": regexp.MustCompile(`^(?:1(?:\d{3})*|5\d*)$`),
}

var digitRun = regexp.MustCompile(`\d+`)

// canReplaceNumber reports whether the words around the number old, which a translator copied, also suit wanted.
func (g grammar) canReplaceNumber(old, wanted string) bool {
	// Languages write separators in their own ways, so a translation that has copied some vouches only for those.
	if digitRun.ReplaceAllString(old, "0") != digitRun.ReplaceAllString(wanted, "0") {
		return false
	}
	if vowel := vowelNumbers[g.primary]; vowel != nil && vowel.MatchString(old) != vowel.MatchString(wanted) {
		return false
	}
	if g.tag == xlanguage.Und {
		return false // nothing is known of its plurals
	}
	return g.category(old) == g.category(wanted)
}

// category returns the plural category of a number. One with separators is mostly a version, which has none.
func (g grammar) category(digits string) plural.Form {
	const lastDigits = 7 // no rule looks at more
	if len(digits) > lastDigits {
		digits = "1" + digits[len(digits)-lastDigits:]
	}
	n, err := strconv.Atoi(digits)
	if err != nil {
		return plural.Other
	}
	return plural.Cardinal.MatchPlural(g.tag, n, 0, 0, 0, 0)
}

// questionWords lists the languages in which a question mark alone turns a statement or a command into a question.
// For each, it matches the words which a question may have besides, and which make no sense without the mark.
var questionWords = map[string]*regexp.Regexp{
	"pt": wordPattern(`deseja|quer|pretende|gostaria|será|dev[eo]`),
	"gl": wordPattern(`desexa|quere`),
	"es": wordPattern(`deseas?|quieres?|gustaría`),
	"ca": wordPattern(`voleu|vols|desitgeu`),
	"it": wordPattern(`vuoi|vuole|desider[ai]`),
	"fr": wordPattern(`\pL+-(?:vous|tu|ils?|elles?|on|ce|je|nous)`),
	"de": wordPattern(`sie|du|soll|sollen|ist|sind`),
	"nl": wordPattern(`u|je|wilt?|moet|is|zijn`),
	"ru": wordPattern(`ли|хотите|желаете`),
	"uk": wordPattern(`чи|хочете|бажаєте`),
	"en": wordPattern(`do|does|did|is|are|was|were|would|should|shall|can|will|have|has`),
}

func wordPattern(words string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:^|\PL)(?:` + words + `)(?:\PL|$)`)
}

// Spanish opens a question or an exclamation with its mark upside down.
var openingMarks = map[string]string{"?": "¿", "!": "¡"}

// asciiEnding spells a last punctuation in one way, so that those of two languages can be compared.
var asciiEnding = strings.NewReplacer("…", "...", "。", ".", "：", ":", "！", "!", "？", "?", "؟", "?")

func classOf(ending string) string { return asciiEnding.Replace(strings.TrimSpace(ending)) }

// fitEnding gives the translation of the label old the last punctuation of wanted.
func (g grammar) fitEnding(translation string, old, wanted label) (string, bool) {
	from, to := classOf(old.ending), classOf(wanted.ending)
	words, ending, _ := cutEnding(translation)
	if from == to || classOf(ending) == to && to != "" {
		return translation, true
	}
	// A period may belong to an abbreviation: in the source, as in "No." and "Sun.", or only in the translation.
	const abbreviationLetters = 3
	isShort := utf8.RuneCountInString(old.body.String) <= abbreviationLetters
	if isShort && (from == "." || to == ".") || ending != "" && classOf(ending) != from {
		return "", false
	}
	if strings.Contains(from+to, "?") {
		asks := questionWords[g.primary]
		if asks == nil || asks.MatchString(words) {
			return "", false
		}
	}
	if g.primary == "es" && (openingMarks[from] != "" || openingMarks[to] != "") {
		words = strings.TrimPrefix(words, openingMarks[from])
		if strings.ContainsAny(words, ".,:;!?¿¡\n") {
			return "", false // the opening mark may belong in the middle
		}
		words = openingMarks[to] + words
	}
	spelled, ok := g.spellEnding(strings.TrimSpace(wanted.ending))
	return words + spelled, ok
}

var (
	fullWidth   = strings.NewReplacer("...", "...", ".", "。", ":", "：", "!", "！", "?", "？")
	usesPeriods = token.WordSet("Latn Cyrl Grek Kore Hebr Arab Geor")
)

// spellEnding returns a source's last punctuation as the language writes it.
func (g grammar) spellEnding(ending string) (string, bool) {
	switch class := classOf(ending); {
	case class == "" || class == "...":
		return ending, true
	case g.script == "Hans" || g.script == "Hant" || g.script == "Jpan":
		return fullWidth.Replace(class), true
	case g.primary == "fr" && class != ".":
		return "\u00a0" + class, true
	default:
		return class, class == ":" || usesPeriods[g.script]
	}
}
