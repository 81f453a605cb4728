package verbs

import (
	"math/bits"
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

// pastSlots has the slots of the finite verb in each tense that Recast can start from.
var pastSlots = map[string]inflect.Slots{
	names.Imparfait:    inflect.Imparfait,
	names.PasseSimple:  inflect.PasseSimple,
	names.PasseCompose: inflect.Present,
}

// Recast puts a phrase in the "imparfait" or the "passe_compose", if it is in the other of the two or in the
// passé simple. It reports false, and changes nothing, where it cannot be sure of the result.
func (r *Recaster) Recast(p Phrase, to string) bool {
	first, verb := p.Words[0], p.Words[0]
	if p.Tense == names.PasseCompose {
		verb = p.Words[1]
	}
	lemma := r.words[verb].Lemma
	person := r.personOf(first, pastSlots[p.Tense])
	imparfait := inflect.Conjugate(lemma, inflect.Imparfait&person)
	alreadyChanged := r.forms[first] != r.words[first].Form
	// A verb with an h is left alone, since only a dictionary tells whether it allows elision.
	if p.Tense == to || imparfait == "" || lemma[0] == 'h' || alreadyChanged {
		return false
	}
	if to == names.Imparfait {
		r.forms[verb] = ""
		feminine := strings.HasSuffix(strings.TrimSuffix(r.key(verb), "s"), "e") // by the participle's agreement
		r.replace(first, imparfait, feminine)
		return true
	}
	// In these cases the participle would need a gender.
	before := r.key(first - 1)
	if r.isReflexive(first) || withEtre[lemma] || before == "la" || before == "les" {
		return false
	}
	last := first
	for isEnclitic(r.key(last+1)) || beforeParticiple[r.key(last+1)] {
		last++
	}
	r.replace(first, inflect.Conjugate("avoir", inflect.Present&person), false)
	r.forms[last] += " " + inflect.Conjugate(lemma, inflect.PastParticiple)
	return true
}

// beforeParticiple lists the adverbs that go between the auxiliary and the participle.
var beforeParticiple = setOf("pas plus jamais rien guère toujours déjà encore vraiment souvent")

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
	vowel := strings.ContainsRune("aeiouéèêâîô", initial)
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
