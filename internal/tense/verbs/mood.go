package verbs

import "nmtx/internal/tense/verbs/inflect"

// frenchTags has each tense's tag, in the order of preference for a form that fits several.
var frenchTags = []struct {
	slots inflect.Slots
	tag   string
}{
	{inflect.Present, TagPresent},
	{inflect.Imparfait, TagImparfait},
	{inflect.Futur, TagFutur},
	{inflect.Conditionnel, TagConditionnel},
	{inflect.PasseSimple, TagPasseSimple},
	{inflect.Subjonctif, TagSubjonctif},
	{inflect.SubjonctifImparfait, TagSubjonctifImparfait},
	{inflect.Imperatif, TagImperatif},
}

// rareInPresent lists the past forms of common verbs that are also the present of a rare one: étayer, allier, virer.
var rareInPresent = setOf("étaient allions alliez virent")

// chooseTenses gives each finite French verb that lacks them its mood and tense.
func (a analysis) chooseTenses() {
	narrative := a.isNarrative()
	for i := range a.words {
		w, t := &a.words[i], &a.infos[i]
		if w.Tag != TagFinite {
			continue
		}
		if rareInPresent[t.key] {
			t.slots = inflect.French(t.key)[0].Slots
		}
		slots := t.slots & inflect.Finite
		if person := a.person(i); slots&person != 0 {
			slots &= person
		}
		switch {
		case t.slots&inflect.Imperatif != 0 && a.isImperative(i):
			slots = t.slots & inflect.Imperatif
		case slots&inflect.Subjonctif != 0 && slots&^inflect.Subjonctif != 0 && a.wantsSubjunctive(i):
			slots &= inflect.Subjonctif
		case slots&inflect.PasseSimple != 0 && narrative:
			slots &= inflect.PasseSimple
		}
		w.Tag = TagPresent
		for _, tense := range frenchTags {
			if slots&tense.slots != 0 {
				w.Tag = tense.tag
				if !a.preparsed && t.listed {
					w.Lemma = t.lemmaIn(slots & tense.slots)
				}
				break
			}
		}
	}
}

// isNarrative reports whether the other verbs suggest that "il finit" is a passé simple.
func (a analysis) isNarrative() bool {
	votes := 0
	for i := range a.words {
		switch slots := a.infos[i].slots; {
		case !IsFinite(&a.words[i]) || slots&inflect.Present != 0 && slots&inflect.PasseSimple != 0:
		case slots&inflect.Present != 0:
			votes--
		case slots&(inflect.PasseSimple|inflect.Imparfait) != 0:
			votes++
		}
	}
	return votes > 0
}
