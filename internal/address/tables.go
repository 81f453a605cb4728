package address

import (
	"regexp"
	"sync"

	"nmtx/internal/tense/verbs"
	"nmtx/internal/token"
)

// table describes the forms of address of a target language.
type table struct {
	// informal and formal list the pronouns and the possessives.
	informal, formal map[string]bool
	// formalHasCapital says that a formal word counts only with a capital, and so not at the start of a sentence.
	formalHasCapital bool
	// imperatives lists common informal imperatives, which count at the start of a clause.
	imperatives map[string]bool
	// traps matches phrases in which those words address nobody.
	traps *regexp.Regexp
	// group matches a sentence that addresses several people, if the language has one form for them. It may be nil.
	group *regexp.Regexp

	// analyse divides tokens into words. It may also tag them.
	analyse func(tokens []string) []verbs.Word
	// mark returns the form of word i, of which the lists say listed. It may be nil.
	mark func(s *sentence, i int, listed Form) Form
	// recast rewrites a sentence, or returns nil. It may be nil.
	recast func(s *sentence, to Form) []string
}

// tables holds the table of each target language, by its primary code.
var tables = map[string]func() table{"fr": sync.OnceValue(french), "de": sync.OnceValue(german)}

func french() table {
	return table{
		informal: token.WordSet("tu te t' toi toi-même ton ta tes tien tienne tiens tiennes"),
		formal:   token.WordSet("vous vous-même votre vos vôtre vôtres"),
		traps: phrases(
			// The noun "ton", and the participle of "taire".
			`(un|le|du|au|ce|mon|son|votre|notre|leur|quel|même|bon|mauvais) ton`,
			`ton (de|du|d'|[.,;:!?])`,
			`(s'|me|m') (est|était|serait|suis|étais|être) ((pas|plus|jamais|alors|enfin) )?tu`,
			`(a|ai|avait|avais|ont|avoir) tu`,
			`t' (il|elle|on)`, // "a-t'il", a misspelling
			`rendez vous`,
			`(peu|n') importe`,
			`^ (allez|tiens|tenez) [,!]`, `, allez ,`, // interjections, whoever is addressed
		),
		group: phrases(
			`-?vous (deux|trois|quatre|autres)`, `(entre|parmi) vous`, `vous-mêmes`, `et toi (êtes|\S+ez)`,
			`(à|de|pour|avec) vous (tous|toutes) [.,;:!?]`,
		),
		analyse: analyseFrench,
		mark:    markFrench,
		recast:  recastFrench,
	}
}

func german() table {
	return table{
		informal: token.WordSet(`du dich dir dein deine deinem deinen deiner deines deins
			euch euer eure eurem euren eurer eures`),
		formal:           token.WordSet("sie ihnen ihr ihre ihrem ihren ihrer ihres"),
		formalHasCapital: true,
		imperatives: token.WordSet(`bleib bring denk entschuldige frag geh gib halt hilf hol hör iss komm lass lies mach nimm
			pass ruf sag schau schlaf schreib sei setz sieh sprich steh tu vergiss versuch warte wirf zeig`),
		traps:   phrases(`(bleib|denk|geh|hör|komm|lass|mach|sag|sei|tu|warte) (ich|es denn)`, `sei es`),
		analyse: untagged,
	}
}

// sourceGroups holds, by the primary code of a source language, the pattern of a sentence that addresses several people.
var sourceGroups = map[string]func() *regexp.Regexp{"en": sync.OnceValue(englishGroup)}

func englishGroup() *regexp.Regexp {
	const people = `(guys|boys|girls|kids|children|folks|ladies|gentlemen|everyone|everybody)`
	return phrases(
		`yourselves`, `y 'all`, `you (guys|people|folks|boys|girls|kids|ladies|gentlemen|lot|both)`,
		`(all|both|each|any|none|one|some|many|most|either|neither|which|two|three|rest) of you`,
		`you ('re|are|were|'ve|have|'ll|will) both`,
		// Elsewhere these words may start an object, as in "I gave you all my money" and "I owe you two dollars".
		`^ you (all|two|three)`, `(do|did|have|were|will|would|can|could|'t) you (all|two|three)`,
		`are you (two|three)`, `you (all|two|three) ([.,;:!?]|are|were|have|to|for)`,
		`^ `+people+` ,`, `, `+people+` [.,!?]`, `ladies and gentlemen`,
	)
}

// untagged makes a word of each token.
func untagged(tokens []string) []verbs.Word {
	words := make([]verbs.Word, len(tokens))
	for i, token := range tokens {
		words[i] = verbs.Word{Form: token, Token: i}
	}
	return words
}
