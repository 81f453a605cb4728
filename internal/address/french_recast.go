package address

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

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
		return !isSpoken || subjects[subject] || r.slots(verb)&inflect.Il != 0 && r.words[verb].Tag != verbs.TagImperatif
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

// roleOfVous returns what the "vous" at i becomes: "tu" as a subject, "te" as an object, and "toi" where it is stressed.
// It returns "" if it is unsure.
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
var pluralSigns = token.WordSet(`tous toutes deux trois ensemble chacun chacune autres mutuellement l'un messieurs mesdames
	gars amis amies enfants ceux celles certains certaines`)

// mayBePlural reports whether a word may agree with a plural "vous", as in "vous êtes prêtes".
func (r *recaster) mayBePlural() bool {
	isPerson := func(key string) bool { return key == "vous" || key == "-vous" || strings.HasSuffix(key, "ez") }
	if !slices.ContainsFunc(r.keys, isPerson) {
		return false
	}
	hasEtre := slices.ContainsFunc(r.words, func(w verbs.Word) bool { return w.Lemma == "être" || w.Lemma == "devenir" })
	inNounPhrase := false // whether a plural determiner explains the plural of the word
	for i, w := range r.words {
		key := r.keys[i]
		isPlural := strings.HasSuffix(key, "s") || strings.HasSuffix(key, "aux")
		switch {
		case pluralSigns[key] && r.key(i+1) != "les" && !inNounPhrase, key == "un" && r.key(i-1) == "l'":
			return true
		case key == "vos" || w.POS == "DET" && isPlural || w.POS == "NUM":
			if hasEtre && key != "vos" {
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

// tenseSlots gives the slots of each of the tagger's finite tags.
var tenseSlots = map[string]inflect.Slots{
	verbs.TagPresent: inflect.Present, verbs.TagImparfait: inflect.Imparfait, verbs.TagFutur: inflect.Futur,
	verbs.TagConditionnel: inflect.Conditionnel, verbs.TagSubjonctif: inflect.Subjonctif,
	verbs.TagImperatif: inflect.Imperatif,
}

var (
	// beforeIndicative lists the words and the verbs whose "que" takes the indicative, unless they are negated.
	beforeIndicative = token.WordSet(`ce -ce parce pendant alors depuis dès tandis fois savoir dire penser croire
		ignorer espérer supposer imaginer entendre oublier remarquer voir promettre parier sûr certain`)
	comparatives = token.WordSet("aussi autant plus si moins mieux")
)

// tensesOf returns the tenses that verb i may be in. The tagger often mistakes a subjunctive for the present or
// the imparfait, so after "que" its choice counts only where the words before support it.
func (r *recaster) tensesOf(i int) inflect.Slots {
	subject, tagged := r.subjectOf(i), tenseSlots[r.words[i].Tag]
	isInverted := r.key(i+1) == "-tu" || r.key(i+1) == "-vous" && tagged != inflect.Imperatif
	switch {
	case isInverted:
		return inflect.Finite &^ (inflect.Imperatif | inflect.Subjonctif)
	case subject != "tu" && subject != "vous" && subject != "qui":
		if tagged == inflect.Imperatif || r.mayBeImperative(i) {
			return inflect.Imperatif
		}
		return inflect.Finite
	}
	que := i - 1
	for clitics[r.key(que)] || r.key(que) == "tu" {
		que--
	}
	const indicative = inflect.Finite &^ (inflect.Imperatif | inflect.Subjonctif)
	before := r.keys[:max(que, 0)]
	switch {
	case r.key(que) != "que" && (r.key(que) != "qui" || subject == "qui") && tagged != inflect.Subjonctif:
		return indicative
	case tagged == inflect.Subjonctif && !slices.ContainsFunc(before, func(key string) bool { return comparatives[key] }):
		return inflect.Subjonctif
	case tagged != inflect.Subjonctif && !slices.ContainsFunc(before, isNe) && r.key(que-2) != "à" &&
		(beforeIndicative[r.key(que-1)] || beforeIndicative[r.word(que-1).Lemma] || r.word(que-1).POS == "NOUN"):
		return indicative
	}
	return indicative | inflect.Subjonctif
}

// mayBeImperative reports whether a verb without a subject has none earlier in its sentence to share, or follows
// a comma or "donc".
func (r *recaster) mayBeImperative(i int) bool {
	subject := r.subjectOf(i)
	return subject == "," || subject == "donc" || subject == "alors" || !slices.Contains(r.keys[:i], "vous")
}

// conjugate puts verb i in the other person, if all the tenses that it may be in give one spelling.
func (r *recaster) conjugate(i int) bool {
	forms := map[string]bool{}
	for _, reading := range r.readings(i) {
		slots := reading.Slots & r.from
		if likely := slots & r.tensesOf(i); likely != 0 {
			slots = likely
		}
		for _, tense := range tenseSlots {
			if slots&tense != 0 {
				forms[conjugated(reading.Lemma, tense&r.to)] = true
			}
		}
	}
	if len(forms) != 1 || forms[""] {
		return false
	}
	for form := range forms {
		// "Va" and "mange" take an s before "-y" and "-en".
		if after := r.key(i + 1); (after == "-y" || after == "-en") && r.to == inflect.Tu && !strings.HasSuffix(form, "s") {
			form += "s"
		}
		r.changed[i] = form
	}
	return true
}

// conjugated returns the usual spelling of a verb's form, or "" if the verb lacks it or is not in the tables.
func conjugated(verb string, slot inflect.Slots) string {
	form := inflect.Conjugate(verb, slot)
	switch {
	case strings.HasSuffix(verb, "asseoir"):
		return strings.NewReplacer("assoy", "assey", "assois", "assieds").Replace(form)
	case strings.HasSuffix(verb, "aître"):
		return strings.Replace(form, "aitr", "aîtr", 1)
	case strings.HasSuffix(verb, "ppeler") || strings.HasSuffix(verb, "jeter"):
	case strings.HasSuffix(verb, "eler") || strings.HasSuffix(verb, "eter"):
		stem, consonant := verb[:len(verb)-len("eler")], verb[len(verb)-len("ler"):len(verb)-len("er")]
		return strings.Replace(form, stem+"e"+consonant+consonant, stem+"è"+consonant, 1)
	}
	return form
}

// elided gives the spelling that a word has before a vowel.
var elided = map[string]string{"te": "t'", "ne": "n'", "me": "m'", "que": "qu'"}

// fitElision spells word i for the word after it, if either has changed. It reports false if it is unsure.
func (r *recaster) fitElision(i int) bool {
	if r.changed[i] == "" && r.changed[i+1] == "" {
		return true
	}
	key, next := r.current(i), r.current(i+1)
	for full, short := range elided {
		if key != full && key != short {
			continue
		}
		isVowel, isSure := startsWithVowel(next)
		if r.changed[i] = full; isVowel {
			r.changed[i] = short
		}
		return isSure
	}
	// Only "aller" changes its first letter, and "l'allez" does not tell "le" from "la".
	wasVowel, _ := startsWithVowel(r.key(i + 1))
	isVowel, _ := startsWithVowel(next)
	return wasVowel == isVowel || key != "l'" && key != "le" && key != "la"
}

func (r *recaster) current(i int) string {
	if form := r.changed[i]; form != "" {
		return form
	}
	return r.key(i)
}

// muteH lists the starts of common words whose h allows elision.
var muteH = strings.Fields("habi hébe héri hési heure hist homm honn hono horl horr hôp hosp hôte huil hum hy")

// startsWithVowel reports whether a word calls for elision before it. Only a dictionary tells that of most words in h.
func startsWithVowel(key string) (isVowel, isSure bool) {
	first, _ := utf8.DecodeRuneInString(key)
	if first == 'h' {
		isVowel = slices.ContainsFunc(muteH, func(start string) bool { return strings.HasPrefix(key, start) })
		return isVowel, isVowel || strings.HasPrefix(key, "hai") || strings.HasPrefix(key, "haï")
	}
	return key == "y" || strings.ContainsRune("aàâeéèêiîoôuœ", first), true
}

// tokens returns the tokens of the rewritten sentence, or nil if an elision is unsure.
func (r *recaster) tokens() []string {
	var tokens []string
	for i, w := range r.words {
		if !r.fitElision(i) {
			return nil
		}
		form := w.Form
		if changed := r.changed[i]; changed != "" && changed != r.keys[i] {
			form = casedLike(w.Form, changed)
		}
		if i > 0 && w.Token == r.words[i-1].Token {
			tokens[len(tokens)-1] += form
		} else {
			tokens = append(tokens, form)
		}
	}
	return tokens
}

// casedLike gives a word in lower case the capitals of the word that it replaces.
func casedLike(old, word string) string {
	first, size := utf8.DecodeRuneInString(word)
	initial, _ := utf8.DecodeRuneInString(old)
	switch {
	case old == strings.ToUpper(old) && utf8.RuneCountInString(strings.TrimRight(old, "'’")) > 1:
		return strings.ToUpper(word)
	case unicode.IsUpper(initial):
		return string(unicode.ToUpper(first)) + word[size:]
	}
	return word
}
