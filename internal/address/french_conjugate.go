package address

import (
	"slices"
	"strings"

	"nmtx/internal/tense/verbs"
	"nmtx/internal/tense/verbs/inflect"
	"nmtx/internal/token"
)

// tenseSlots gives the slots of each of the tagger's finite tags.
var tenseSlots = map[string]inflect.Slots{
	verbs.TagPresent: inflect.Present, verbs.TagImparfait: inflect.Imparfait, verbs.TagFutur: inflect.Futur,
	verbs.TagConditionnel: inflect.Conditionnel, verbs.TagSubjonctif: inflect.Subjonctif,
	verbs.TagImperatif: inflect.Imperatif,
}

var (
	// beforeIndicative lists the words and the verbs whose "que" takes the indicative, unless they are negated.
	beforeIndicative = token.WordSet(`
		ce -ce parce pendant alors depuis dès tandis fois savoir dire penser croire ignorer espérer supposer
		imaginer entendre oublier remarquer voir promettre parier sûr certain`)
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
	isComparison := slices.ContainsFunc(before, func(key string) bool { return comparatives[key] })
	switch {
	case r.key(que) != "que" && (r.key(que) != "qui" || subject == "qui") && tagged != inflect.Subjonctif:
		return indicative
	case tagged == inflect.Subjonctif && !isComparison:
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
		after := r.key(i + 1)
		if (after == "-y" || after == "-en") && r.to == inflect.Tu && !strings.HasSuffix(form, "s") {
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
