package verbs

import (
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"nmtx/internal/tense/names"
	"nmtx/internal/tense/verbs/inflect"
)

// Recaster rewrites the phrases of a French sentence in another past tense.
type Recaster struct {
	analysis
	// forms holds what each word has become: no word, one, or several with spaces between them.
	forms []string
}

// NewRecaster returns a Recaster for a sentence that t, a French tagger, has analysed.
func (t *Tagger) NewRecaster(s Sentence) *Recaster {
	infos := t.appendInfos(nil, t.Lexicon, s.Words, true)
	r := &Recaster{analysis: analysis{words: s.Words, infos: infos}}
	for _, w := range s.Words {
		r.forms = append(r.forms, w.Form)
	}
	return r
}

// finiteSlots has the slots of the finite verb in each tense that Recast can start from.
var finiteSlots = map[string]inflect.Slots{
	names.Imparfait:      inflect.Imparfait,
	names.PasseSimple:    inflect.PasseSimple,
	names.PasseCompose:   inflect.Present,
	names.PlusQueParfait: inflect.Imparfait,
	names.Present:        inflect.Present,
}

// CanRecast reports whether Recast can start from a French tense.
func CanRecast(tense string) bool { return finiteSlots[tense] != 0 }

// Recast puts a phrase in the "imparfait" or the "passe_compose", if it is in another tense that CanRecast.
// It reports false, and changes nothing, where it cannot be sure of the result.
func (r *Recaster) Recast(p Phrase, to string) bool {
	first, verb := p.Words[0], p.Words[0]
	isCompound := p.Tense == names.PasseCompose || p.Tense == names.PlusQueParfait
	if isCompound {
		verb = p.Words[1]
	}
	lemma := r.words[verb].Lemma
	person := r.personOf(first, finiteSlots[p.Tense])
	imparfait := inflect.Conjugate(lemma, inflect.Imparfait&person)
	_, knowsElision := inflect.StartsWithVowel(imparfait)
	alreadyChanged := r.forms[first] != r.words[first].Form
	switch {
	case p.Tense == to || imparfait == "" || alreadyChanged || r.key(first+1) == "-ce": // "a-ce été" is not said
		return false
	case p.Tense == names.Present && r.mayBeSubjunctive(first):
		return false
	case to == names.Imparfait && !knowsElision:
		return false
	case to == names.Imparfait:
		r.forms[verb] = ""
		feminine := strings.HasSuffix(strings.TrimSuffix(r.key(verb), "s"), "e") // by the participle's agreement
		r.replace(first, imparfait, feminine)
		return true
	case isCompound:
		r.replace(first, inflect.Conjugate(r.words[first].Lemma, inflect.Present&person), false)
		return true
	}
	return r.compound(first, person)
}

// Respell corrects the spelling of a phrase's finite verb, and reports whether it was wrong.
func (r *Recaster) Respell(p Phrase) bool {
	first := p.Words[0]
	form := inflect.Respell(r.key(first))
	if form == "" || r.infos[first].entry.Seen > NeverSeen {
		return false
	}
	initial, _ := utf8.DecodeRuneInString(r.forms[first]) // which may be a capital, and which no slip changes
	_, size := utf8.DecodeRuneInString(form)
	r.forms[first] = string(initial) + form[size:]
	return true
}

// mayBeSubjunctive reports whether the verb at i has the form of a subjunctive, and follows a "que".
func (r *Recaster) mayBeSubjunctive(i int) bool {
	isQue := func(t wordInfo) bool { return strings.HasSuffix(t.key, "que") || strings.HasSuffix(t.key, "qu'") }
	return r.infos[i].slots&inflect.Subjonctif != 0 && slices.ContainsFunc(r.infos[max(i-maxScan, 0):i], isQue)
}

// compound puts the finite verb at i in the passé composé, if its participle's ending is known.
func (r *Recaster) compound(i int, person inflect.Slots) bool {
	lemma := r.words[i].Lemma
	last := i
	for isEnclitic(r.key(last+1)) || beforeParticiple[r.key(last+1)] || r.endsNegation(i, last+1) {
		last++
	}
	auxiliary, ending, isKnown := "avoir", "", !r.hasObjectBefore(i)
	if r.isReflexive(i) || withEtre[lemma] {
		auxiliary = "être"
		ending, isKnown = r.subjectEnding(i, last+1)
	}
	participle := inflect.Conjugate(lemma, inflect.PastParticiple)
	if !isKnown || participle == "" {
		return false
	}
	r.replace(i, inflect.Conjugate(auxiliary, inflect.Present&person), false)
	r.forms[last] += " " + participle + ending
	return true
}

// endsNegation reports whether word j is the "plus" that negates the verb at i, and not that of a comparison.
func (r *Recaster) endsNegation(i, j int) bool {
	isNegated := isNe(r.key(r.infos.cliticStart(i))) || isNe(r.key(r.infos.cliticStart(i)+1))
	return r.key(j) == "plus" && r.key(j-1) != "pas" && isNegated
}

// hasObjectBefore reports whether a participle in place of the verb at i would agree with an object of unknown gender.
func (r *Recaster) hasObjectBefore(i int) bool {
	start := r.infos.cliticStart(i)
	for j := start; j < i; j++ {
		isSubject := j == start && r.infos[i].slots&inflect.Nous != 0
		if key := r.key(j); key == "la" || key == "les" || key == "l'" || key == "nous" && !isSubject {
			return true
		}
	}
	// In "la maison que je voulais", the relative pronoun stands before the subject.
	for j := max(start-maxScan/4, 1); j < start; j++ {
		isRelative := (r.key(j) == "que" || r.key(j) == "qu'") && r.words[j].POS == "PRON" && r.words[j].Head == i
		if isRelative && r.words[j-1].POS != "PRON" {
			return true
		}
	}
	return false
}

// participleEndings has the ending of a participle that agrees with each subject pronoun. The speaker and the
// listener are taken to be masculine.
var participleEndings = map[string]string{
	"je": "", "j'": "", "tu": "", "vous": "", "il": "", "on": "", "elle": "e", "nous": "s", "ils": "s", "elles": "es",
}

// subjectEnding returns the ending of the participle of the verb at i, which takes être. next is the word that would
// follow that participle.
func (r *Recaster) subjectEnding(i, next int) (ending string, isKnown bool) {
	start := r.infos.cliticStart(i)
	subject := r.key(start - 1)
	if isEnclitic(r.key(i + 1)) {
		subject = r.key(i + 1)[1:]
	} else if frenchSubjects[subject] == 0 && frenchSubjects[r.key(start)]&r.infos[i].slots != 0 {
		subject = r.key(start) // nous or vous
	}
	ending, isKnown = participleEndings[subject]
	if frenchSubjects[subject]&thirdPerson == 0 && r.mayBeFeminineOrPlural(next) {
		return "", false
	}
	if r.isReflexive(i) { // its pronoun may be an indirect object, with which nothing agrees
		return "", isKnown && ending == ""
	}
	// With an object the verb takes avoir, and "venait de" and "allait" may be auxiliaries.
	after := r.word(next)
	hasObject := after.POS == "DET" || after.POS == "NUM" || r.key(next) == "de" || r.key(next) == "d'" ||
		r.key(next) == "du" || r.key(next) == "des" || r.key(next+1) == "de" && after.POS == "ADV"
	hasClitic := r.key(i-1) == "le" || r.hasObjectBefore(i)
	return ending, isKnown && !hasObject && !hasClitic && after.Tag != TagInfinitive
}

// mayBeFeminineOrPlural reports whether an adjective from word i on may show that the subject is.
func (r *Recaster) mayBeFeminineOrPlural(i int) bool {
	for j := i; j < min(i+maxScan/4, len(r.words)); j++ {
		isAdjective := r.words[j].POS == "ADJ" || r.words[j].Tag == TagPastParticiple
		if isAdjective && (strings.HasSuffix(r.key(j), "e") || strings.HasSuffix(r.key(j), "s")) {
			return true
		}
	}
	return false
}

// beforeParticiple lists the adverbs that go between the auxiliary and the participle.
var beforeParticiple = setOf("pas jamais rien guère toujours déjà encore vraiment souvent")

// personOf returns the person of the finite verb at i, which is in the given tense, or 0.
func (r *Recaster) personOf(i int, tense inflect.Slots) inflect.Slots {
	slots := r.infos[i].slots & tense
	if bits.OnesCount64(uint64(slots)) > 1 {
		slots &= r.person(i)
	}
	if bits.OnesCount64(uint64(slots)) != 1 {
		return 0
	}
	const persons = 6 // each tense has a bit for each
	return inflect.Je << (bits.TrailingZeros64(uint64(slots)) % persons)
}

// elidable lists the words that lose their last letter before a vowel.
var elidable = setOf("je me te se ne le la ce que")

// replace changes the finite verb at i, and fits the words on both sides to it.
// feminine is the gender of an l' before it.
func (r *Recaster) replace(i int, form string, feminine bool) {
	initial, _ := utf8.DecodeRuneInString(form)
	vowel, _ := inflect.StartsWithVowel(form)
	switch before := r.key(i - 1); {
	case r.words[i].Form != strings.ToLower(r.words[i].Form):
		form = strings.ToUpper(string(initial)) + strings.TrimPrefix(form, string(initial))
	case before == "ce" || before == "c'" || before == "ç'" || before == "ça":
		pronoun := "ça"
		if strings.HasPrefix(form, "étai") {
			pronoun = "c'"
		}
		if r.forms[i-1] != strings.ToLower(r.forms[i-1]) {
			pronoun = strings.NewReplacer("ç", "Ç", "c", "C").Replace(pronoun)
		}
		r.forms[i-1] = pronoun
	case vowel && elidable[before]:
		r.forms[i-1] = r.forms[i-1][:len(r.forms[i-1])-1] + "'"
	case !vowel && before == "l'" && feminine:
		r.forms[i-1] = r.forms[i-1][:1] + "a"
	case !vowel && strings.HasSuffix(before, "'"):
		r.forms[i-1] = strings.TrimRight(r.forms[i-1], "'’") + "e"
	}
	r.forms[i] = form
	// An inverted pronoun that starts with a vowel needs a t before it: "avait-il", but "a-t-il".
	if after := r.key(i + 1); after == "-il" || after == "-elle" || after == "-on" {
		r.forms[i+1] = after
		if !strings.HasSuffix(form, "t") {
			r.forms[i+1] = "-t" + after
		}
	}
}

// Tokens returns the tokens of the sentence, with the changes made so far.
func (r *Recaster) Tokens() []string {
	var line strings.Builder
	for i, form := range r.forms {
		if i > 0 && r.words[i].Token != r.words[i-1].Token {
			line.WriteByte(' ')
		}
		line.WriteString(form)
	}
	return strings.Fields(line.String())
}
