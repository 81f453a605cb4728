package address

import (
	"slices"
	"strings"

	"nmtx/internal/tense/verbs"
	"nmtx/internal/tense/verbs/inflect"
	"nmtx/internal/token"
)

// recaster rewrites a French sentence. Each of its methods that changes a word reports false if it is unsure.
type recaster struct {
	*sentence
	// from and to are inflect.Tu and inflect.Vous, in either order.
	from, to inflect.Slots
	// changed holds the new spelling, in lower case, of each word that has one.
	changed map[int]string
}

func recastFrench(s *sentence, to Form) []string {
	r := recaster{sentence: s, from: inflect.Tu, to: inflect.Vous, changed: map[int]string{}}
	change := r.makeFormal
	if to == Informal {
		r.from, r.to, change = inflect.Vous, inflect.Tu, r.makeInformal
	}
	if s.words[0].POS == "" || to == Informal && r.mayBePlural() {
		return nil
	}
	for i, mark := range s.marks {
		if mark == to.Other() && r.changed[i] == "" && !change(i) {
			return nil
		}
	}
	for i := range s.words {
		if r.changed[i] == "" && r.mayShareSubject(i) {
			return nil
		}
	}
	return r.tokens()
}

// formalWords gives the formal counterpart of each informal pronoun and possessive.
var formalWords = map[string]string{
	"tu": "vous", "-tu": "-vous", "te": "vous", "t'": "vous", "toi": "vous", "-toi": "-vous", "-t'": "-vous",
	"toi-même": "vous-même", "ton": "votre", "ta": "votre", "tes": "vos",
	"tien": "vôtre", "tienne": "vôtre", "tiens": "vôtres", "tiennes": "vôtres",
}

func (r *recaster) makeFormal(i int) bool {
	key := r.keys[i]
	formal, isPronoun := formalWords[key]
	if !isPronoun || possessivePronouns[key] && !r.isPossessivePronoun(i) {
		return r.conjugate(i)
	}
	r.changed[i] = formal
	verb := r.verbAfter(i)
	switch key {
	case "tu":
		return r.conjugate(verb)
	case "-tu":
		return r.conjugate(i - 1)
	case "toi", "-toi":
		if r.key(i-1) == "-en" {
			return false
		}
		return r.key(i+1) != "qui" || r.conjugate(r.verbAfter(i+1))
	case "-t'": // "va-t'en"
		return false
	case "te", "t'":
		// Speech has "t'as" for "tu as", and "t'inquiète" for "ne t'inquiète pas".
		subject := r.subjectOf(verb)
		isSpoken := subject != "tu" && r.key(verb+1) != "-tu" && !isNe(r.key(i-1)) && r.slots(verb)&inflect.Tu != 0
		isThirdPerson := r.slots(verb)&inflect.Il != 0 && r.word(verb).Tag != verbs.TagImperatif
		return !isSpoken || subjects[subject] || isThirdPerson
	}
	return true
}

func (r *recaster) makeInformal(i int) bool {
	switch key := r.keys[i]; key {
	case "vous":
		r.changed[i] = r.roleOfVous(i)
	case "-vous":
		r.changed[i] = r.roleOfEnclitic(i)
	case "vous-même":
		r.changed[i] = "toi-même"
	case "vos":
		r.changed[i] = "tes"
	case "votre":
		r.changed[i] = r.possessiveBefore(i + 1)
	case "vôtre":
		r.changed[i] = map[string]string{"le": "tien", "du": "tien", "au": "tien", "la": "tienne"}[r.key(i-1)]
	case "vôtres", "veuillez": // the one needs a gender, and the other has no informal counterpart in use
	default:
		return r.conjugate(i)
	}
	return r.changed[i] != ""
}

var (
	// beforeInfinitive lists the prepositions that can govern an infinitive, as in "pour vous aider".
	beforeInfinitive = token.WordSet("à de d' pour sans par")
	// beforeStressed lists the other words after which a pronoun that has no verb is stressed.
	beforeStressed = token.WordSet("et ou ni que qu' comme est était -ce pas , même")
)

// roleOfVous returns what the "vous" at i becomes: "tu" as a subject, "te" as an object, and "toi" where it is
// stressed. It returns "" if it is unsure.
func (r *recaster) roleOfVous(i int) string {
	verb, before := r.verbAfter(i), r.key(i-1)
	slots, word := r.slots(verb), r.word(verb)
	afterPreposition := r.word(i-1).POS == "ADP" && before != "en"
	isInfinitive := slots&inflect.Infinitive != 0 && word.POS != "NOUN"
	switch {
	case r.key(verb) == "rendez-vous": // the tagger takes "vous rendez-vous" for the noun
		return ""
	case r.key(i+1) == "qui", before == "sauf", before == "seul", before == "seule":
		return "toi"
	case afterPreposition && (!isInfinitive || !beforeInfinitive[before]):
		if slots&inflect.Vous != 0 && r.marks[verb] == Formal && r.key(i+1) != "vous" {
			return "" // the preposition may be a conjunction, and "vous" a subject
		}
		return "toi"
	case slots&inflect.Vous != 0 && r.marks[verb] == Formal:
		isFirst := !clitics[before] || before == "en" || before == "y"
		if isFirst && r.key(verb+1) != "-vous" && (before != "qui" || r.key(i-2) != "vous") {
			return "tu"
		}
		return "te"
	case verbs.IsVerb(word.POS) || isInfinitive || slots != 0 && (subjects[before] || isNe(before)):
		if isNe(r.key(i+1)) || word.Tag == verbs.TagPastParticiple {
			return ""
		}
		return "te"
	case r.key(i+1) == "voilà" || r.key(i+1) == "voici":
		return "te"
	case (before == "" || beforeStressed[before]) && verb == i+1:
		return "toi"
	}
	return ""
}

// roleOfEnclitic returns what the "-vous" at i becomes: "-toi" after an imperative, and otherwise "-tu".
func (r *recaster) roleOfEnclitic(i int) string {
	if i == 0 || r.marks[i-1] != Formal { // the verb is unknown, and would stay as it is
		return ""
	}
	isQuestion := false
	for j := i + 1; j < len(r.keys) && r.keys[j] != "." && r.keys[j] != "!" && !isQuestion; j++ {
		isQuestion = r.keys[j] == "?"
	}
	switch isImperative := r.word(i-1).Tag == verbs.TagImperatif; {
	case strings.HasPrefix(r.key(i+1), "-") && len(r.key(i+1)) > 1: // "allez-vous-en"
		return ""
	case isImperative && !isQuestion && r.key(i-2) != "comment":
		return "-toi"
	case r.key(i-1) == "faites" && r.slots(i+1)&inflect.Infinitive != 0: // "faites-vous aider, voulez-vous ?"
		return ""
	case !isImperative && isQuestion:
		return "-tu"
	}
	return ""
}

// pluralSigns lists the words that suggest that "vous" is several people.
var pluralSigns = token.WordSet(`
	tous toutes deux trois ensemble chacun chacune autres mutuellement l'un messieurs mesdames gars amis amies
	enfants ceux celles certains certaines`)

// mayBePlural reports whether a word may agree with a plural "vous", as in "vous êtes prêtes".
func (r *recaster) mayBePlural() bool {
	isPerson := func(key string) bool { return key == "vous" || key == "-vous" || strings.HasSuffix(key, "ez") }
	if !slices.ContainsFunc(r.keys, isPerson) {
		return false
	}
	inNounPhrase := false // whether a plural determiner explains the plural of the word
	for i, w := range r.words {
		key := r.keys[i]
		isPlural := strings.HasSuffix(key, "s") || strings.HasSuffix(key, "aux")
		switch {
		case pluralSigns[key] && r.key(i+1) != "les" && !inNounPhrase && !r.startsNounPhrase(i),
			key == "un" && r.key(i-1) == "l'":
			return true
		case key == "vos" || w.POS == "DET" && isPlural || w.POS == "NUM" || isPlural && r.startsNounPhrase(i):
			if key != "vos" && r.followsCopula(i) {
				return true
			}
			inNounPhrase = true
		case w.POS != "ADJ" && w.POS != "NOUN" && w.Tag != verbs.TagPastParticiple:
			inNounPhrase = inNounPhrase && w.POS == "ADV"
		case !isPlural || inNounPhrase:
		case w.POS == "NOUN" && (r.word(i-1).POS == "DET" || r.word(i-1).POS == "ADP"):
		case inflect.Conjugate(w.Lemma, inflect.PastParticiple) != key: // "pris" is singular
			return true
		}
	}
	return false
}

// followsCopula reports whether word i may start what a form of "être" says of its subject, as in "êtes-vous des amis".
func (s *sentence) followsCopula(i int) bool {
	i--
	for s.word(i).POS == "ADV" || s.key(i) == "de" || s.key(i) == "d'" || s.key(i) == "-vous" {
		i--
	}
	return s.word(i).Lemma == "être" || s.word(i).Lemma == "devenir" || s.word(i).Lemma == "rester"
}

// startsNounPhrase reports whether word i is an adjective or a number before its noun, as in "de bons livres".
func (s *sentence) startsNounPhrase(i int) bool {
	isModifier := s.word(i).POS == "NUM" || s.word(i).POS == "ADJ" && (s.key(i-1) == "de" || s.key(i-1) == "d'")
	return isModifier && s.word(i+1).POS == "NOUN" && !s.followsCopula(i)
}

// mayShareSubject reports whether word i may be a verb that the informal subject or imperative before it governs too,
// as in "tu viens et fais".
func (r *recaster) mayShareSubject(i int) bool {
	if r.from != inflect.Tu || r.slots(i)&inflect.Tu == 0 || inflect.French(r.keys[i]) == nil {
		return false
	}
	subject := r.subjectOf(i)
	isJoined := r.word(i-1).POS == "CCONJ" || strings.Contains(" et ou mais puis ni , alors ", " "+subject+" ")
	isVerb := verbs.IsVerb(r.words[i].POS) && r.words[i].Tag != verbs.TagPastParticiple
	isInverted := subjects[strings.TrimPrefix(r.key(i+1), "-")] && strings.HasPrefix(r.key(i+1), "-")
	return isVerb && !isInverted && (isJoined || subject == "")
}
