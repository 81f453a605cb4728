package inflect

import (
	_ "embed"
	"strings"
	"sync"
)

// Parts is a set of the forms of an English verb.
type Parts uint8

// The forms, as in see, saw, seen, sees and seeing.
const (
	Base Parts = 1 << iota
	Past
	Participle
	ThirdPerson
	Gerund
)

//go:embed english_irregular.txt
var englishIrregular string

type englishForm struct {
	lemma string
	parts Parts
}

var englishForms = sync.OnceValue(func() map[string]englishForm {
	forms := map[string]englishForm{}
	for line := range entries(englishIrregular) {
		parts := strings.Fields(line)
		for i, spellings := range parts {
			for form := range strings.SplitSeq(spellings, "/") {
				forms[form] = englishForm{parts[0], forms[form].parts | 1<<i}
			}
		}
	}
	return forms
})

// English reads a lower-case word as a verb. The lemma is stem+ending. It is known if it is irregular or
// isVerb accepts it, and else it is the likeliest one.
func English(form string, isVerb func(stem, ending string) bool) (stem, ending string, parts Parts, known bool) {
	irregular := englishForms()
	if f, ok := irregular[form]; ok {
		return f.lemma, "", f.parts, true
	}
	if isVerb(form, "") {
		return form, "", Base, true
	}
	if strings.HasSuffix(form, "ss") {
		return form, "", Base, false
	}
	stem, parts = form, Base
	for _, rule := range englishEndings {
		start, ok := strings.CutSuffix(form, rule.ending)
		if !ok || len(start) < rule.shortest {
			continue
		}
		if rule.doubled {
			if start[len(start)-1] != start[len(start)-2] {
				continue
			}
			start = start[:len(start)-1]
		}
		if isVerb(start, rule.restored) {
			return start, rule.restored, rule.parts, true
		}
		if parts == Base && (rule.likelyAfter == nil || hasAnySuffix(start, rule.likelyAfter)) {
			stem, ending, parts = start, rule.restored, rule.parts
		}
	}
	return stem, ending, parts, false
}

var (
	beforeSilentE = strings.Fields("at iz is ys v c g u ur ir ar ut ud id ad od ib ok ik ak in um am ap ul bl pl tl dl gl kl os as ns rs us")
	doubling      = strings.Fields("b d g m n p r t")
)

// englishEndings are tried in order. One that gives no known verb is believed only after likelyAfter, if it has any.
var englishEndings = []struct {
	ending, restored string
	parts            Parts
	shortest         int
	doubled          bool
	likelyAfter      []string
}{
	{"ies", "y", ThirdPerson, 2, false, nil},
	{"es", "e", ThirdPerson, 2, false, []string{}},
	{"es", "", ThirdPerson, 2, false, strings.Fields("ss sh ch x o")},
	{"s", "", ThirdPerson, 2, false, nil},
	{"ied", "y", Past | Participle, 2, false, nil},
	{"ed", "e", Past | Participle, 2, false, beforeSilentE},
	{"ed", "", Past | Participle, 3, true, doubling},
	{"ed", "", Past | Participle, 2, false, nil},
	{"ying", "ie", Gerund, 1, false, []string{}},
	{"ing", "e", Gerund, 2, false, beforeSilentE},
	{"ing", "", Gerund, 3, true, doubling},
	{"ing", "", Gerund, 2, false, nil},
}

func hasAnySuffix(s string, suffixes []string) bool {
	for _, suffix := range suffixes {
		if strings.HasSuffix(s, suffix) {
			return true
		}
	}
	return false
}
