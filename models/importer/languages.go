package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"nmtx/internal/field"
	"nmtx/internal/language"
)

const sourceField, targetField, prefixField field.Name = "SourceLang", "TargetLang", "Prefix"

// offer is a language pair that a model translates, with the source prefix that selects it.
// A language is a code as the model spells it, or anyLanguage.
type offer struct {
	source, target, prefix string
}

// anyLanguage stands where a model's files name a group of languages, or none.
const anyLanguage = ""

type offers []offer

// choose returns the one offer that fits the options, with the canonical tags of its languages.
func (all offers) choose(o Options) (offer, error) {
	if err := cmp.Or(checkCode(sourceField, o.SourceLang), checkCode(targetField, o.TargetLang)); err != nil {
		return offer{}, err
	}
	chosen := offer{source: o.SourceLang, target: o.TargetLang}
	needsOffer := o.Prefix == nil || o.SourceLang == "" || o.TargetLang == ""
	if needsOffer {
		found, err := all.find(o)
		if err != nil {
			return offer{}, err
		}
		// A model for pt serves one who asks for pt-BR, and is still a model for pt.
		chosen.source = cmp.Or(registered(found.source), chosen.source)
		chosen.target = cmp.Or(registered(found.target), chosen.target)
		chosen.prefix = found.prefix
	}
	if o.Prefix != nil {
		chosen.prefix = *o.Prefix
	}
	if chosen.source == anyLanguage {
		return offer{}, field.Errorf("the model's files name no single source language; give %s", sourceField)
	}
	if chosen.target == anyLanguage {
		return offer{}, field.Errorf("the model's files name no single target language; give %s", targetField)
	}
	chosen.source = language.Canonical(chosen.source)
	chosen.target = language.Canonical(chosen.target)
	return chosen, nil
}

func (all offers) find(o Options) (offer, error) {
	if len(all) == 0 {
		return offer{}, field.Errorf("the model's files name no pair of languages; give %s, %s, and as %s the text "+
			"that it expects before a sentence, which may be empty", sourceField, targetField, prefixField)
	}
	found := all.fitting(o.SourceLang, func(c offer) string { return c.source })
	found = found.fitting(o.TargetLang, func(c offer) string { return c.target })
	switch len(found) {
	case 0:
		return offer{}, fmt.Errorf("the model does not translate %s; it offers %s",
			offers{{source: o.SourceLang, target: o.TargetLang}}, all)
	case 1:
		return found[0], nil
	}
	return offer{}, field.Errorf("the model offers %s; choose with %s and %s", found, sourceField, targetField)
}

// fitting returns the offers whose language on one side fits the wanted code best. Of several codes for one
// language it takes the first, which in a vocabulary is the commonest: cmn_Hans before cmn. If a code names no
// script, and the model has the language in another script than the usual one only, that will do.
func (all offers) fitting(wanted string, side func(offer) string) offers {
	if wanted == "" {
		return all
	}
	var codes []string
	for _, candidate := range all {
		codes = append(codes, side(candidate))
	}
	best := language.Best(wanted, codes)
	if best < 0 {
		bare := language.Canonical(wanted)
		best = slices.IndexFunc(codes, func(code string) bool {
			return code == anyLanguage || language.Primary(code) == bare
		})
	}
	return slices.DeleteFunc(slices.Clone(all), func(o offer) bool { return best < 0 || side(o) != codes[best] })
}

// String lists the offers by source language, as in "en to de, fr; fr to en".
func (all offers) String() string {
	var sources []string
	targets := map[string][]string{}
	for _, o := range all {
		source := cmp.Or(o.source, "any language")
		if targets[source] == nil {
			sources = append(sources, source)
		}
		targets[source] = append(targets[source], cmp.Or(o.target, "any language"))
	}
	var parts []string
	for _, source := range sources {
		parts = append(parts, source+" to "+strings.Join(targets[source], ", "))
	}
	return strings.Join(parts, "; ")
}

func checkCode(name field.Name, code string) error {
	if registered(code) != code {
		return field.Errorf("%s is %q; it must be a language's code, such as fr or fra", name, code)
	}
	return nil
}

// registered returns a code if it names a language, and else anyLanguage. Some models use codes that no standard has.
func registered(code string) string {
	if _, ok := language.Parse(code); ok {
		return code
	}
	return anyLanguage
}

// namedLanguages returns the codes in a MarianMT model's name for a side, such as "fr" or "da+no+sv".
// A group, such as "roa" or "ROMANCE", is anyLanguage.
func namedLanguages(name string) []string {
	codes := strings.Split(name, "+")
	isGroup := func(code string) bool { return registered(code) == anyLanguage || slices.Contains(groupCodes, code) }
	if len(codes) > maxNamedLanguages || slices.ContainsFunc(codes, isGroup) {
		return []string{anyLanguage}
	}
	return codes
}

// maxNamedLanguages is the length past which a list of languages counts as a group.
const maxNamedLanguages = 32

// groupCodes are the codes of ISO 639-5, each for a family of languages, and "mul" for many languages.
var groupCodes = strings.Fields(`
	aav afa alg alv apa aqa aql art ath auf aus awd azc bad bai bat ber bnt btk cai cau cba ccn ccs cdc cdd cel cmc
	cpe cpf cpp crp csu cus day dmn dra egx esx euq fiu fox gem gme gmq gmw grk hmx hok hyx iir ijo inc ine ira iro
	itc jpx kar kdo khi kro map mkh mno mul mun myn nah nai ngf nic nub omq omv oto paa phi plf poz pqe pqw qwe roa
	sai sal sdv sem sgn sio sit sla smi son sqj ssa syd tai tbq trk tup tut tuw urj wak wen xgn xnd ypk zhx zle zls
	zlw znd`)
