// Package gold derives verb phrases from a treebank's own labels of mood, tense and auxiliaries.
// It is the standard that package verbs is scored against, so it shares no rule or word list with it.
package gold

import (
	"strings"

	"nmtx/internal/tense/learn/conllu"
	"nmtx/internal/tense/names"
)

// Phrase has indices in the sentence's words.
type Phrase struct {
	Words        []int
	Main         int
	Tense, Voice string
}

// Phrases returns a phrase for each word that the treebank calls finite. The language is "en" or "fr".
func Phrases(lang string, s conllu.Sentence) (all []Phrase) {
	taken := map[int]bool{}
	for i, w := range s.Words {
		if w.Feature("VerbForm") != "Fin" || taken[i] {
			continue
		}
		p := Phrase{Words: group(s.Words, i), Voice: names.Active}
		if lang == "en" {
			p.Tense = english(s.Words, p.Words)
		} else {
			p.Tense = french(s.Words, p.Words)
		}
		if lang != "en" && p.Tense == names.Present {
			if verb := afterVenirDe(s.Words, p.Words[0]); verb >= 0 {
				p.Tense = names.PasseRecent
				p.Words = append(p.Words, infinitiveGroup(s.Words, verb)...)
			}
		}
		p.Main = p.Words[len(p.Words)-1]
		for _, j := range p.Words {
			taken[j] = true
			if j != p.Main && s.Words[j].Relation == "aux:pass" {
				p.Voice = names.Passive
			}
		}
		if p.Tense != "" {
			all = append(all, p)
		}
	}
	return all
}

// isAuxiliary reports whether a word is an auxiliary of tense or voice. The causative faire counts as a main verb.
func isAuxiliary(w conllu.Word) bool {
	return strings.HasPrefix(w.Relation, "aux") && w.Relation != "aux:caus" && w.Lemma != "voir"
}

// group returns the word at first and, if it is an auxiliary, the later ones of its head up to the
// main verb, which is a copula or that head.
func group(words []conllu.Word, first int) []int {
	members, head := []int{first}, words[first].Head
	end := head
	if head < first { // "what will it be"
		end = len(words) - 1
	}
	for i := first + 1; i <= end && isAuxiliary(words[members[len(members)-1]]); i++ {
		w, last := words[i], words[members[len(members)-1]]
		sibling := w.Head == head && (strings.HasPrefix(w.Relation, "aux") || w.Relation == "cop")
		if !sibling && (i != head || w.UPOS != "VERB" && w.UPOS != "AUX") {
			continue
		}
		if last.Lemma == "be" && w.Feature("VerbForm") == "Inf" { // "is to leave" is a present of be
			break
		}
		members = append(members, i)
	}
	return members
}

// englishTenses has the tenses of each time, by aspect: simple, perfect, continuous, and both.
var englishTenses = struct{ past, present, future [4]string }{
	past:    [4]string{names.SimplePast, names.PastPerfect, names.PastContinuous, names.PastPerfectContinuous},
	present: [4]string{names.Present, names.PresentPerfect, names.PresentContinuous, names.PresentPerfectContinuous},
	future:  [4]string{names.Future, names.FuturePerfect, names.FutureContinuous, names.FuturePerfectContinuous},
}

// english returns the tense of the phrase that has the given members.
func english(words []conllu.Word, members []int) string {
	const perfect, continuous = 1, 2
	aspect := 0
	for _, i := range members[:len(members)-1] {
		switch w := words[i]; {
		case w.Lemma == "have":
			aspect |= perfect
		case w.Lemma == "be" && w.Relation == "aux":
			aspect |= continuous
		}
	}
	switch first := words[members[0]]; {
	case first.XPOS == "MD" && (first.Lemma == "will" || first.Lemma == "shall"):
		return englishTenses.future[aspect]
	case first.XPOS == "MD":
		return names.Conditional
	case first.Feature("Tense") == "Past":
		return englishTenses.past[aspect]
	}
	return englishTenses.present[aspect]
}

// french returns "" for a word with a mood and no tense, such as voici.
func french(words []conllu.Word, members []int) string {
	first := words[members[0]]
	simple, compound := "", ""
	switch mood, tense := first.Feature("Mood"), first.Feature("Tense"); {
	case mood == "Sub":
		return names.Subjonctif
	case mood == "Imp":
		return names.Imperatif
	case mood == "Cnd":
		simple, compound = names.Conditionnel, names.ConditionnelPasse
	case tense == "Pres":
		simple, compound = names.Present, names.PasseCompose
	case tense == "Imp":
		simple, compound = names.Imparfait, names.PlusQueParfait
	case tense == "Past":
		simple, compound = names.PasseSimple, names.PasseAnterieur
	case tense == "Fut":
		simple, compound = names.Futur, names.FuturAnterieur
	}
	if len(members) > 1 && first.Relation != "aux:pass" {
		return compound
	}
	return simple
}

// afterVenirDe returns the head of the infinitive clause in "venir de ...", or -1.
func afterVenirDe(words []conllu.Word, venir int) int {
	if words[venir].Lemma != "venir" {
		return -1
	}
	for _, w := range words[venir:] {
		marksComplement := w.Lemma == "de" && w.Head > venir && words[w.Head].Head == venir
		if marksComplement && infinitiveGroup(words, w.Head) != nil {
			return w.Head
		}
	}
	return -1
}

// infinitiveGroup returns the verbs of the infinitive clause with the given head, or nil if it is none.
func infinitiveGroup(words []conllu.Word, head int) []int {
	for i, w := range words[:head+1] {
		if w.Feature("VerbForm") == "Inf" && (i == head || w.Head == head && w.UPOS == "AUX") {
			return group(words, i)
		}
	}
	return nil
}
