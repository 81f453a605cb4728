package verbs

import (
	"strings"

	"nmtx/internal/tense/verbs/inflect"
)

// frenchTenses names the tense of a finite verb alone, and as the auxiliary of a compound tense.
var frenchTenses = map[string][2]string{
	frPresent:             {"present", "passe_compose"},
	frImparfait:           {"imparfait", "plus_que_parfait"},
	frPasseSimple:         {"passe_simple", "passe_anterieur"},
	frFutur:               {"futur", "futur_anterieur"},
	frConditionnel:        {"conditionnel", "conditionnel_passe"},
	frSubjonctif:          {"subjonctif", "subjonctif"},
	frSubjonctifImparfait: {"subjonctif", "subjonctif"},
	frImperatif:           {"imperatif", "imperatif"},
}

// withEtre lists the verbs whose compound tenses take être without being reflexive.
var withEtre = setOf(`advenir aller apparaître arriver décéder demeurer descendre devenir entrer intervenir monter mourir naître partir
	parvenir passer provenir réapparaître redescendre redevenir remonter renaître rentrer repartir repasser ressortir rester retomber
	retourner revenir sortir survenir tomber venir`)

// frenchPhrase follows the chain of auxiliaries from the finite verb at first.
func (a analysis) frenchPhrase(first int, taken []bool) Phrase {
	names := frenchTenses[a.words[first].Tag]
	p := Phrase{Words: append(make([]int, 0, 2), first), Tense: names[0], Voice: Active}
	at := first
	if infinitive := a.afterVenirDe(first); infinitive >= 0 && !taken[infinitive] {
		p.Words, p.Tense, at = append(p.Words, infinitive), "passe_recent", infinitive
	}
	for {
		next := a.participleOf(at)
		if next < 0 || taken[next] {
			return p
		}
		if a.isPassive(at, next) {
			p.Voice = Passive
		} else if at == first {
			p.Tense = names[1]
		}
		if w := &a.words[next]; w.Tag != frPastParticiple && !a.trusted {
			w.POS, w.Tag, w.Lemma = "VERB", frPastParticiple, a.tokens[next].lemmaIn(inflect.PastParticiple)
		}
		p.Words, at = append(p.Words, next), next
	}
}

// afterVenirDe returns the infinitive of a passé récent that starts at word i, or -1.
func (a analysis) afterVenirDe(i int) int {
	if a.words[i].Lemma != "venir" || a.words[i].Tag != frPresent {
		return -1
	}
	de := a.skipFrench(i + 1)
	if a.key(de) != "de" && a.key(de) != "d'" {
		return -1
	}
	for i = de + 1; i < de+reach/4; i++ {
		switch t := a.tokens.at(i); {
		case a.word(i).Tag == frInfinitive || t.listed && t.slots == inflect.Infinitive && !a.trusted:
			return i
		case clitics[t.key] == 0 && a.word(i).POS != "ADV" && t.key != "tout":
			return -1
		}
	}
	return -1
}

// participleOf returns the participle that word i is the auxiliary of, or -1.
func (a analysis) participleOf(i int) int {
	aux := &a.words[i]
	avoir := aux.Lemma == "avoir"
	if !avoir && aux.Lemma != "être" {
		return -1
	}
	inTree := a.inTree(i)
	if a.follows(i) {
		return inTree
	}
	near := a.skipFrench(i + 1)
	needed := avoir && aux.POS == "AUX" || !avoir && a.isReflexive(i) // a participle must come
	switch w, t := a.word(near), a.tokens.at(near); {
	case !avoir && (a.key(i-1) == "c'" || a.key(i+1) == "-ce") && w.POS != "VERB" && !withEtre[t.stem]:
		return -1
	case w.Tag == frPastParticiple:
		return near
	case a.trusted || t.slots&inflect.PastParticiple == 0 || !t.listed && !strings.Contains(t.key[len(t.stem):], "é"):
	case needed, avoir && w.POS != "NOUN", w.POS == "VERB", !avoir && withEtre[t.lemmaIn(inflect.PastParticiple)], !avoir && a.key(near+1) == "par":
		return near
	}
	if a.word(inTree).Tag == frPastParticiple && (needed || a.word(near).POS == "ADP" || a.word(near).POS == "PUNCT") {
		return inTree
	}
	for j := near; needed && j < min(len(a.words), i+reach/2) && !isFinite(&a.words[j]); j++ {
		if t := &a.tokens[j]; a.words[j].Tag == frPastParticiple && (!avoir || j > near && a.words[near].POS != "DET" || t.key == "été") {
			return j
		}
	}
	return -1
}

var (
	frenchFloating = setOf(`tout tous toutes rien chacun chacune pas plus jamais bien même moi-même toi-même lui-même elle-même
		nous-mêmes vous-même vous-mêmes eux-mêmes elles-mêmes "`)
	// frenchAdverbials make an adverb with the word before them: en effet, d'ailleurs, un peu.
	frenchAdverbials = setOf(`effet outre ailleurs nouveau doute abord ores lors suite contre conséquent exemple moins peu fait
		revanche réalité partie particulier général principe longtemps peine cesse ailleurs tout même présent fois`)
)

// skipFrench passes over what can stand between an auxiliary and its participle.
func (a analysis) skipFrench(i int) int {
	for end := min(len(a.words), i+reach); i < end; i++ {
		switch key, pos := a.key(i), a.words[i].POS; {
		case pos == "ADV" && key != "que" && key != "qu'" || frenchFloating[key] || isEnclitic(key):
		case (pos == "ADP" || key == "un" || key == "une" || key == "du") && frenchAdverbials[a.key(i+1)]:
			i++
		case key == "et" && a.key(i-1) == "ores", key == "à" && a.key(i-1) == "tout":
		case a.asideEnd(i) > i:
			i = a.asideEnd(i)
		default:
			return i
		}
	}
	return i
}

// isPassive tells "est menacé" from "est parti" and "s'est levé".
func (a analysis) isPassive(aux, participle int) bool {
	w := &a.words[aux]
	switch {
	case w.Lemma != "être" || a.trusted && w.Relation == "aux:tense":
		return false
	case a.trusted && w.Relation == "aux:pass" || w.Tag == frPastParticiple:
		return true
	}
	return !a.isReflexive(aux) && !withEtre[a.tokens[participle].lemmaIn(inflect.PastParticiple)]
}

// lemmaIn returns the first verb that has the token in one of the slots.
func (t *token) lemmaIn(slots inflect.Slots) string {
	for _, r := range inflect.French(t.key) {
		if r.Slots&slots != 0 {
			return r.Lemma
		}
	}
	return t.stem + t.ending
}
