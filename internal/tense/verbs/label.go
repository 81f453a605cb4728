package verbs

import (
	"strings"

	"nmtx/internal/tense/conllu"
	"nmtx/internal/tense/verbs/perceptron"
)

// The French tags, in the notation of Universal Dependencies.
const (
	frFinite              = "VerbForm=Fin" // its tense is still to be found
	frInfinitive          = "VerbForm=Inf"
	frPastParticiple      = "Tense=Past|VerbForm=Part"
	frPresentParticiple   = "Tense=Pres|VerbForm=Part"
	frPresent             = "Mood=Ind|Tense=Pres|VerbForm=Fin"
	frImparfait           = "Mood=Ind|Tense=Imp|VerbForm=Fin"
	frPasseSimple         = "Mood=Ind|Tense=Past|VerbForm=Fin"
	frFutur               = "Mood=Ind|Tense=Fut|VerbForm=Fin"
	frConditionnel        = "Mood=Cnd|Tense=Pres|VerbForm=Fin"
	frSubjonctif          = "Mood=Sub|Tense=Pres|VerbForm=Fin"
	frSubjonctifImparfait = "Mood=Sub|Tense=Imp|VerbForm=Fin"
	frImperatif           = "Mood=Imp|Tense=Pres|VerbForm=Fin"
)

// label is a class of the tagger.
type label struct {
	POS   string
	Tag   string `json:",omitempty"`
	Mood  string `json:",omitempty"`
	Lemma string `json:",omitempty"` // of an auxiliary, so that 's is either is or has

	id           uint64 // a hash of all four
	pos          uint64 // a hash of POS
	kind         uint64 // a hash of POS and Tag, pooled by sameSpelling
	verb, finite bool
}

// sameSpelling pools the English tags that a regular verb does not tell apart, since a treebank often shows
// only one of them.
var sameSpelling = strings.NewReplacer("VBP", "VB", "VBN", "VBD")

// prepared returns the label with the fields that are not stored filled in.
func (l label) prepared() label {
	l.id = perceptron.Hash(l.name())
	l.pos = perceptron.Hash(l.POS)
	l.kind = perceptron.Hash(l.POS + sameSpelling.Replace(l.Tag))
	l.verb = isVerb(l.POS)
	l.finite = isFinite(&Word{Tag: l.Tag, Mood: l.Mood})
	return l
}

func (l label) name() string { return strings.Join([]string{l.POS, l.Tag, l.Mood, l.Lemma}, " ") }

func isVerb(pos string) bool { return pos == "VERB" || pos == "AUX" }

func isFinite(w *Word) bool {
	switch w.Tag {
	case "VBD", "VBZ", "VBP", "MD":
		return true
	case "VB":
		return w.Mood != ""
	}
	return strings.HasSuffix(w.Tag, frFinite)
}

// labelOf reduces a treebank's annotation to what the tagger predicts. It leaves a French tense to the conjugation.
func labelOf(lang string, annotated conllu.Word) label {
	w := wordOf(lang, annotated)
	l := label{POS: w.POS, Tag: w.Tag, Mood: w.Mood}
	switch {
	case lang == "fr" && isFinite(&w):
		l.Tag = frFinite
	case lang == "fr" && w.Tag == "" && isVerb(w.POS): // voilà
		l.POS = "INTJ"
	case lang == "fr" && w.POS == "PRON" && annotated.Feature("PronType") == "Rel":
		l.Mood = relative
	case w.POS == "PUNCT" && w.Tag != "" && !isStopQuoteOrBracket(w.Tag):
		l.Tag = ","
	}
	switch {
	case w.POS == "AUX" && w.Lemma == "faire":
		l.POS = "VERB"
	case w.POS == "AUX" && w.Tag != "MD":
		l.Lemma = w.Lemma
	}
	return l
}

// isStopQuoteOrBracket reports whether a Penn tag of punctuation keeps a label of its own.
func isStopQuoteOrBracket(tag string) bool {
	return tag == "." || tag == "``" || tag == "''" || strings.HasSuffix(tag, "RB-")
}

// relative stands in the Mood of the label of a French relative pronoun, which must differ from other pronouns.
const relative = "Rel"

// wordOf converts a word of CoNLL-U. Parsers fill different columns, so it reads whichever are there.
func wordOf(lang string, w conllu.Word) Word {
	word := Word{Form: w.Form, Lemma: w.Lemma, POS: w.UPOS, Head: max(w.Head, -1), Relation: w.Relation}
	if lang == "fr" {
		if isVerb(w.UPOS) {
			word.Tag = frenchTag(w)
		}
		return word
	}
	word.Tag = w.XPOS
	if isVerb(w.UPOS) && !strings.HasPrefix(w.XPOS, "VB") && w.XPOS != "MD" {
		word.Tag = pennTag(w)
	}
	if mood := w.Feature("Mood"); word.Tag == "VB" && (mood == "Imp" || mood == "Sub") {
		word.Mood = mood
	}
	return word
}

// pennTag derives an English verb's Penn tag from its features.
func pennTag(w conllu.Word) string {
	form := w.Feature("VerbForm")
	mood, tense := w.Feature("Mood"), w.Feature("Tense")
	switch {
	case form == "":
		return w.XPOS
	case form == "Part" && tense == "Past":
		return "VBN"
	case form == "Part" || form == "Ger":
		return "VBG"
	case tense == "Past":
		return "VBD"
	case form == "Inf" || mood == "Imp" || mood == "Sub":
		return "VB"
	case tense == "" && w.UPOS == "AUX":
		return "MD"
	case strings.HasSuffix(keyOf(w.Form), "s"):
		return "VBZ"
	}
	return "VBP"
}

// indicativeTags has the French tag for each value of the feature Tense.
var indicativeTags = map[string]string{"Pres": frPresent, "Imp": frImparfait, "Past": frPasseSimple, "Fut": frFutur}

// frenchTag derives a French verb's tag from its features. It is "" if they do not give the form.
func frenchTag(w conllu.Word) string {
	form := w.Feature("VerbForm")
	mood, tense := w.Feature("Mood"), w.Feature("Tense")
	switch {
	case form == "Inf":
		return frInfinitive
	case form == "Part" && strings.HasSuffix(keyOf(w.Form), "ant"):
		return frPresentParticiple
	case form == "Part":
		return frPastParticiple
	case mood == "Imp":
		return frImperatif
	case mood == "Cnd":
		return frConditionnel
	case mood == "Sub" && (tense == "Imp" || tense == "Past"):
		return frSubjonctifImparfait
	case mood == "Sub":
		return frSubjonctif
	case mood == "Ind":
		return indicativeTags[tense]
	case form == "Fin":
		return frFinite
	}
	return ""
}
