package inflect

import (
	_ "embed"
	"slices"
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
	for _, line := range entries(englishIrregular) {
		parts := strings.Fields(line)
		for i, spellings := range parts {
			for form := range strings.SplitSeq(spellings, "/") {
				// The columns are in the order of the constants: Base, Past, Participle.
				forms[form] = englishForm{lemma: parts[0], parts: forms[form].parts | 1<<i}
			}
		}
	}
	return forms
})

// English reads a lower-case word as a verb. The lemma is stem+ending. It is known if it is irregular or
// isVerb accepts it; otherwise it is the likeliest guess.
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
		endsWith := func(suffix string) bool { return strings.HasSuffix(start, suffix) }
		if parts == Base && (rule.likelyAfter == nil || slices.ContainsFunc(rule.likelyAfter, endsWith)) {
			stem, ending = start, rule.restored
			parts = rule.parts
		}
	}
	return stem, ending, parts, false
}

var (
	// beforeSilentE lists the ends of stems that have likely lost an e: "creat", "realiz".
	beforeSilentE = strings.Fields(`at iz is ys v c g u ur ir ar ut ud id ad od ib ok ik ak in um am ap ul
		bl pl tl dl gl kl os as ns rs us`)
	// doubling lists the consonants that are doubled before an ending: "stopped".
	doubling = strings.Fields("b d g m n p r t")
	// never is a likelyAfter that matches no stem, for a rule that applies only to known verbs.
	never = []string{}
)

// englishEndings are the rules that take an ending off a regular verb. They are tried in order.
var englishEndings = []struct {
	ending      string
	restored    string   // what the lemma has in its place
	parts       Parts    // the forms that it marks
	shortest    int      // the least length of the stem
	doubled     bool     // the stem's last letter is doubled before it
	likelyAfter []string // for an unknown verb, the rule applies only to stems that end so; nil for any
}{
	{ending: "ies", restored: "y", parts: ThirdPerson, shortest: 2},
	{ending: "es", restored: "e", parts: ThirdPerson, shortest: 2, likelyAfter: never},
	{ending: "es", parts: ThirdPerson, shortest: 2, likelyAfter: strings.Fields("ss sh ch x o")},
	{ending: "s", parts: ThirdPerson, shortest: 2},
	{ending: "ied", restored: "y", parts: Past | Participle, shortest: 2},
	{ending: "ed", restored: "e", parts: Past | Participle, shortest: 2, likelyAfter: beforeSilentE},
	{ending: "ed", parts: Past | Participle, shortest: 3, doubled: true, likelyAfter: doubling},
	{ending: "ed", parts: Past | Participle, shortest: 2},
	{ending: "ying", restored: "ie", parts: Gerund, shortest: 1, likelyAfter: never},
	{ending: "ing", restored: "e", parts: Gerund, shortest: 2, likelyAfter: beforeSilentE},
	{ending: "ing", parts: Gerund, shortest: 3, doubled: true, likelyAfter: doubling},
	{ending: "ing", parts: Gerund, shortest: 2},
}
