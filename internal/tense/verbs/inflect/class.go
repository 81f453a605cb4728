package inflect

import (
	"regexp"
	"strings"
	"sync"
)

// class is a conjugation: what replaces the ending of the infinitive in each slot.
type class struct {
	ending string
	forms  map[string]Slots
}

var (
	likeAimer = sync.OnceValue(func() class { return parseClass("er e es e ons ez ent er ai é") })
	likeFinir = sync.OnceValue(func() class { return parseClass("ir is is it issons issez issent ir is i") })

	// changingStem matches the ends of the verbs in -er whose stem has two spellings: placer, payer, lever, céder.
	changingStem = regexp.MustCompile(`([eé]([bcdfgjlmnpqrstvz]|[bcdgptv][lr]|ch|gn|gu|qu)|[cgy])er$`)
)

// regularClass returns the conjugation of a regular verb, with the changes of spelling that its stem calls for.
func regularClass(verb string) class {
	if strings.HasSuffix(verb, "ir") {
		return likeFinir()
	}
	ending := changingStem.FindString(verb[max(0, len(verb)-6):])
	if ending == "" {
		return likeAimer()
	}
	stem := strings.TrimSuffix(ending, "er")
	mute := stem // the stem before a silent e: lève
	hard := stem // the stem before a or o: plaçons
	future := "" // a second spelling of the future's stem: céderai beside cèderai
	switch {
	case stem == "y":
		mute = "i/y"
	case stem == "el" || stem == "et": // both spellings, since each verb takes one or the other
		mute = "è" + stem[1:] + "/" + stem + stem[1:]
	case stem[0] == 'e':
		mute = "è" + stem[1:]
	case strings.HasPrefix(stem, "é"):
		mute = "è" + stem[len("é"):]
		future = "/" + ending
	}
	switch stem[len(stem)-1] {
	case 'c':
		hard = stem[:len(stem)-1] + "ç"
	case 'g':
		hard += "e"
	}
	present := []string{
		join(mute, "e"), join(mute, "es"), join(mute, "e"), hard + "ons", stem + "ez", join(mute, "ent"),
	}
	future = join(mute, "er") + future
	past, participle := hard+"ai", stem+"é"
	return parseClass(strings.Join([]string{ending, strings.Join(present, " "), future, past, participle}, " "))
}

// parseClass derives a whole conjugation from its principal parts, as french_irregular.txt lists them.
// In a part, "/" separates spellings, "-" is a form that does not exist, and "_" is the bare stem.
func parseClass(line string) class {
	parts := strings.Fields(line)
	present := parts[1:7]
	future := parts[7] // a stem
	past := parts[8]   // the first person of the passé simple
	participle := parts[9]

	// The other tenses are built on the stems of the present's plural.
	nous := cut(present[3], "ons")
	vous := cut(present[4], "ez")
	ils := cut(present[5], "ent")
	imparfait, gerund := nous, nous
	if vous == present[4] { // faites, dites
		vous = nous
	}
	subjonctif := []string{
		join(ils, "e"), join(ils, "es"), join(ils, "e"), join(vous, "ions"), join(vous, "iez"), join(ils, "ent"),
	}
	imperatif := []string{present[0], present[3], present[4]}
	for _, exception := range parts[10:] {
		switch name, value, _ := strings.Cut(exception, "="); name {
		case "imparfait":
			imparfait, vous = value, value
		case "participle":
			gerund = value
		case "subjonctif":
			subjonctif = strings.Split(value, ",")
		case "imperatif":
			imperatif = strings.Split(value, ",")
		}
	}

	c := class{parts[0], map[string]Slots{}}
	c.add(Infinitive, c.ending)
	c.add(Infinitive, strings.ReplaceAll(c.ending, "î", "i"))
	c.add(PresentParticiple, join(gerund, "ant"))
	for _, agreement := range []string{"", "e", "s", "es"} {
		c.add(PastParticiple, join(participle, agreement))
	}
	c.persons(Present, present...)
	c.persons(Subjonctif, subjonctif...)
	c.persons(Imperatif, "-", imperatif[0], "-", imperatif[1], imperatif[2], "-")
	c.endings(Imparfait, imparfait, "ais ais ait - - aient")
	c.endings(Imparfait, vous, "- - - ions iez -")
	c.endings(Futur, future, "ai as a ons ez ont")
	c.endings(Conditionnel, future, "ais ais ait ions iez aient")
	if stem, ok := strings.CutSuffix(past, "ai"); ok {
		c.endings(PasseSimple, stem, "ai as a âmes âtes -")
		c.endings(PasseSimple, cut(participle, "é"), "- - - - - èrent")
		c.endings(SubjonctifImparfait, stem, "asse asses ât assions assiez assent")
	} else if stem, ok := strings.CutSuffix(past, "s"); ok {
		c.endings(PasseSimple, stem, "s s t - - rent")
		c.endings(PasseSimple, circumflex(stem), "- - - mes tes -")
		c.endings(SubjonctifImparfait, stem, "sse sses - ssions ssiez ssent")
		c.endings(SubjonctifImparfait, circumflex(stem), "- - t - - -")
	}
	return c
}

// add enters each spelling of a form that exists.
func (c class) add(slots Slots, spellings string) {
	for form := range strings.SplitSeq(spellings, "/") {
		if !strings.Contains(form, "-") {
			c.forms[strings.ReplaceAll(form, "_", "")] |= slots
		}
	}
}

// persons enters the six forms of a tense.
func (c class) persons(tense Slots, forms ...string) {
	for person, form := range forms {
		c.add(tense&(Je<<person), form)
	}
}

// endings enters the forms that six endings make with a stem.
func (c class) endings(tense Slots, stems, endings string) {
	for person, ending := range strings.Fields(endings) {
		c.add(tense&(Je<<person), join(stems, ending))
	}
}

// join puts an ending on each spelling of a stem.
func join(stems, ending string) string { return strings.ReplaceAll(stems, "/", ending+"/") + ending }

// cut takes an ending off each spelling of a form.
func cut(forms, ending string) string {
	return strings.TrimSuffix(strings.ReplaceAll(forms, ending+"/", "/"), ending)
}

// circumflex marks the last vowel of a stem of the passé simple.
func circumflex(stem string) string {
	for _, pair := range [][2]string{{"i", "î"}, {"u", "û"}, {"in", "în"}} {
		if start, ok := strings.CutSuffix(stem, pair[0]); ok {
			return start + pair[1]
		}
	}
	return stem
}
