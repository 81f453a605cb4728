// Package gold derives verb phrases from a treebank's own labels of mood, tense and auxiliaries.
// It is the standard that package verbs is scored against, so it shares no code or list with it.
package gold

import (
	"strings"

	"nmtx/internal/tense/conllu"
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
		p := Phrase{Words: group(s.Words, i), Voice: "active"}
		if lang == "en" {
			p.Tense = english(s.Words, p.Words)
		} else if p.Tense = french(s.Words, p.Words); p.Tense == "present" {
			if verb := justDone(s.Words, p.Words[0]); verb >= 0 {
				p.Tense, p.Words = "passe_recent", append(p.Words, recentGroup(s.Words, verb)...)
			}
		}
		p.Main = p.Words[len(p.Words)-1]
		for _, j := range p.Words {
			if taken[j] = true; j != p.Main && s.Words[j].Relation == "aux:pass" {
				p.Voice = "passive"
			}
		}
		if p.Tense != "" {
			all = append(all, p)
		}
	}
	return all
}

// helps reports whether a word is an auxiliary of tense or voice. The causative faire counts as a main verb.
func helps(w conllu.Word) bool {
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
	for i := first + 1; i <= end && helps(words[members[len(members)-1]]); i++ {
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

func english(words []conllu.Word, members []int) string {
	var perfect, continuous string
	for _, i := range members[:len(members)-1] {
		switch w := words[i]; {
		case w.Lemma == "have":
			perfect = "_perfect"
		case w.Lemma == "be" && w.Relation == "aux":
			continuous = "_continuous"
		}
	}
	switch first, aspect := words[members[0]], perfect+continuous; {
	case first.XPOS == "MD" && (first.Lemma == "will" || first.Lemma == "shall"):
		return "future" + aspect
	case first.XPOS == "MD":
		return "conditional"
	case first.Feature("Tense") != "Past":
		return "present" + aspect
	case aspect == "":
		return "simple_past"
	default:
		return "past" + aspect
	}
}

// french returns "" for a word with a mood and no tense, such as voici.
func french(words []conllu.Word, members []int) string {
	first := words[members[0]]
	simple, compound := "", ""
	switch mood, tense := first.Feature("Mood"), first.Feature("Tense"); {
	case mood == "Sub":
		return "subjonctif"
	case mood == "Imp":
		return "imperatif"
	case mood == "Cnd":
		simple, compound = "conditionnel", "conditionnel_passe"
	case tense == "Pres":
		simple, compound = "present", "passe_compose"
	case tense == "Imp":
		simple, compound = "imparfait", "plus_que_parfait"
	case tense == "Past":
		simple, compound = "passe_simple", "passe_anterieur"
	case tense == "Fut":
		simple, compound = "futur", "futur_anterieur"
	}
	if len(members) > 1 && first.Relation != "aux:pass" {
		return compound
	}
	return simple
}

// justDone returns the head of the infinitive clause in "venir de ...", or -1.
func justDone(words []conllu.Word, venir int) int {
	for _, w := range words[venir:] {
		if words[venir].Lemma == "venir" && w.Lemma == "de" && w.Head > venir && words[w.Head].Head == venir && recentGroup(words, w.Head) != nil {
			return w.Head
		}
	}
	return -1
}

// recentGroup returns the verbs of the infinitive clause with the given head, or nil if it is none.
func recentGroup(words []conllu.Word, head int) []int {
	for i, w := range words[:head+1] {
		if w.Feature("VerbForm") == "Inf" && (i == head || w.Head == head && w.UPOS == "AUX") {
			return group(words, i)
		}
	}
	return nil
}
