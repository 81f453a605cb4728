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
	// formalHasCapital says that a formal word counts only with a capital. At the start of a sentence, where any
	// word has one, the source decides.
	formalHasCapital bool
	// imperatives lists common informal imperatives, which count at the start of a clause.
	imperatives map[string]bool
	// traps matches phrases in which those words address nobody.
	traps *regexp.Regexp
	// group matches a sentence that addresses several people, if they get the formal form. Otherwise it is nil.
	group *regexp.Regexp
	// othersOwn matches a possessive of the third person, and readerOwns what may stand for one of the second.
	// Both may be nil.
	othersOwn, readerOwns *regexp.Regexp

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
		formal:   token.WordSet("vous vous-même vous-mêmes votre vos vôtre vôtres"),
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
			`-?vous (deux|trois|quatre|autres)`, `(entre|parmi) vous`, `et toi (êtes|\S+ez)`,
			`(à|de|pour|avec) vous (tous|toutes) [.,;:!?]`,
		),
		othersOwn: phrases(`son|sa|ses|leurs?`),
		// The possessives, the "on" that goes with "son", and the noun "son".
		readerOwns: phrases(`ton|ta|tes|votre|vos|(\S*-)?on`, `(le|un|du|au) son`),
		analyse:    analyseFrench,
		mark:       markFrench,
		recast:     recastFrench,
	}
}

func german() table {
	return table{
		informal: token.WordSet(`
			du dich dir dein deine deinem deinen deiner deines deins euch euer eure eurem euren eurer eures`),
		formal:           token.WordSet("sie ihnen ihr ihre ihrem ihren ihrer ihres"),
		formalHasCapital: true,
		imperatives: token.WordSet(`
			bleib bring denk entschuldige frag geh gib halt hilf hol hör iss komm lass lies mach nimm pass ruf sag
			schau schlaf schreib sei setz sieh sprich steh tu vergiss versuch warte wirf zeig`),
		traps: phrases(
			`(bleib|denk|geh|hör|komm|lass|mach|sag|sei|tu|warte) ich`, `sei es`, `es sei`,
			`ihr (seid|habt|werdet|könnt|müsst)`,
		),
		analyse: untagged,
	}
}

// sourceCues holds the patterns of a source language that settle what a translation leaves open. Any may be nil.
type sourceCues struct {
	// group matches a sentence that addresses several people.
	group *regexp.Regexp
	// you matches the second person, and others the third persons that a formal pronoun is spelled like.
	you, others *regexp.Regexp
	// your matches a possessive of the second person, and owners any word that one of the third may translate.
	your, owners *regexp.Regexp
}

// sources holds the cues of the source languages that have any, by their primary codes.
var sources = map[string]func() sourceCues{"en": sync.OnceValue(english)}

func english() sourceCues {
	const people = `(guys|boys|girls|kids|children|folks|ladies|gentlemen|everyone|everybody)`
	group := phrases(
		`yourselves`, `y 'all`, `you (guys|people|folks|boys|girls|kids|ladies|gentlemen|lot|both)`,
		`(all|both|each|any|none|one|some|many|most|either|neither|which|two|three|rest) of you`,
		`you ('re|are|were|'ve|have|'ll|will) both`,
		// Elsewhere these words may start an object, as in "I gave you all my money" and "I owe you two dollars".
		`^ you (all|two|three)`, `(do|did|have|were|will|would|can|could|'t) you (all|two|three)`,
		`are you (two|three)`, `you (all|two|three) ([.,;:!?]|are|were|have|to|for)`,
		`^ `+people+` ,`, `, `+people+` [.,!?]`, `ladies and gentlemen`,
	)
	return sourceCues{
		group: group, you: phrases(`you|your|yours`), others: phrases(`she|her|it|its|they|them|their`),
		your: phrases(`your`), owners: phrases(`he|him|his|she|hers?|its|they|them|theirs?|one`),
	}
}

// untagged makes a word of each token.
func untagged(tokens []string) []verbs.Word {
	words := make([]verbs.Word, len(tokens))
	for i, token := range tokens {
		words[i] = verbs.Word{Form: token, Token: i}
	}
	return words
}
