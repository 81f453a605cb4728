package tagger

import (
	"strings"

	"nmtx/internal/tense/learn/conllu"
	"nmtx/internal/tense/verbs"
)

// Read finds the phrases of a sentence that another parser has analysed, from its tags and its tree. If the verbs'
// forms are not given, as in the output of a tokenizer, the tagger analyses the words itself.
// A Word's Token is its index in s.Words.
func Read(t *verbs.Tagger, s conllu.Sentence) verbs.Sentence {
	words := make([]verbs.Word, len(s.Words))
	forms := make([]string, len(s.Words))
	for i, w := range s.Words {
		words[i] = wordOf(t.Lang, w)
		words[i].Token = i
		forms[i] = w.Form
	}
	if !isTagged(words) {
		return t.Tag(forms)
	}
	return t.FindPhrases(words)
}

// isTagged reports whether every word has a part of speech and, if there are verbs, some verb has its form.
func isTagged(words []verbs.Word) bool {
	hasVerb, hasForm := false, false
	for _, w := range words {
		if w.POS == "" {
			return false
		}
		if verbs.IsVerb(w.POS) {
			hasVerb = true
			hasForm = hasForm || w.Tag != ""
		}
	}
	return !hasVerb || hasForm
}

// labelOf reduces a treebank's annotation to what the tagger predicts. It leaves a French tense to the conjugation.
func labelOf(lang string, annotated conllu.Word) verbs.Label {
	w := wordOf(lang, annotated)
	l := verbs.Label{POS: w.POS, Tag: w.Tag, Mood: w.Mood}
	switch {
	case lang == "fr" && verbs.IsFinite(&w):
		l.Tag = verbs.TagFinite
	case lang == "fr" && w.Tag == "" && verbs.IsVerb(w.POS): // voilà
		l.POS = "INTJ"
	case lang == "fr" && w.POS == "PRON" && annotated.Feature("PronType") == "Rel":
		l.Mood = verbs.MoodRelative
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

// wordOf converts a word of CoNLL-U. Parsers fill different columns, so it reads whichever are there.
func wordOf(lang string, w conllu.Word) verbs.Word {
	word := verbs.Word{Form: w.Form, Lemma: w.Lemma, POS: w.UPOS, Head: max(w.Head, -1), Relation: w.Relation}
	if lang == "fr" {
		if verbs.IsVerb(w.UPOS) {
			word.Tag = frenchTag(w)
		}
		return word
	}
	word.Tag = w.XPOS
	if verbs.IsVerb(w.UPOS) && !strings.HasPrefix(w.XPOS, "VB") && w.XPOS != "MD" {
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
	case strings.HasSuffix(verbs.Key(w.Form), "s"):
		return "VBZ"
	}
	return "VBP"
}

// indicativeTags has the French tag for each value of the feature Tense.
var indicativeTags = map[string]string{
	"Pres": verbs.TagPresent, "Imp": verbs.TagImparfait, "Past": verbs.TagPasseSimple, "Fut": verbs.TagFutur,
}

// frenchTag derives a French verb's tag from its features. It is "" if they do not give the form.
func frenchTag(w conllu.Word) string {
	form := w.Feature("VerbForm")
	mood, tense := w.Feature("Mood"), w.Feature("Tense")
	switch {
	case form == "Inf":
		return verbs.TagInfinitive
	case form == "Part" && strings.HasSuffix(verbs.Key(w.Form), "ant"):
		return verbs.TagPresentParticiple
	case form == "Part":
		return verbs.TagPastParticiple
	case mood == "Imp":
		return verbs.TagImperatif
	case mood == "Cnd":
		return verbs.TagConditionnel
	case mood == "Sub" && (tense == "Imp" || tense == "Past"):
		return verbs.TagSubjonctifImparfait
	case mood == "Sub":
		return verbs.TagSubjonctif
	case mood == "Ind":
		return indicativeTags[tense]
	case form == "Fin":
		return verbs.TagFinite
	}
	return ""
}
