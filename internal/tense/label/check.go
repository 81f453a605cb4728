package label

import (
	"cmp"
	"slices"

	"nmtx/internal/tense/names"
	"nmtx/internal/tense/verbpair"
)

// forced pairs a sentence with a French translation of it, and returns the forced tense of each English phrase that
// has one.
func (c Choice) forced(sentence Span, translation []string) (pair verbpair.Pair, wanted map[int]string) {
	tagged, isForced := c.tagged[sentence]
	if !isForced || FrenchTagger == nil {
		return pair, nil
	}
	pair, wanted = c.model.Match(tagged, FrenchTagger().Tag(translation)), map[int]string{}
	for i, partner := range pair.Partners {
		if partner != verbpair.None && pair.French.IsQuestionMarker(partner) {
			continue // "n'est-ce pas" is the same in every tense
		}
		if name := c.wanted[sentence.First+tagged.MainVerb(i).Token]; name != "" {
			wanted[i] = name
		}
	}
	return pair, wanted
}

// Recast returns a translation of a sentence with its verbs rewritten in their forced tenses, as far as
// verbs.Recaster can, and respelt where the model has put the right ending on a wrong stem. It returns nil if that
// changes nothing.
func (c Choice) Recast(sentence Span, translation []string) []string {
	pair, wanted := c.forced(sentence, translation)
	if len(wanted) == 0 {
		return nil
	}
	recaster, isChanged := FrenchTagger().NewRecaster(pair.French), false
	for i, partner := range pair.Partners {
		switch {
		case partner == verbpair.None:
		case wanted[i] == pair.FrenchTense(i):
			isChanged = recaster.Respell(pair.French.Phrases[partner]) || isChanged
		case wanted[i] == names.Imparfait || wanted[i] == names.PasseCompose:
			isChanged = recaster.Recast(pair.French.Phrases[partner], wanted[i]) || isChanged
		}
	}
	if !isChanged {
		return nil
	}
	return recaster.Tokens()
}

// Disobeyed counts the verbs of a sentence whose forced tense a French translation of it lacks.
// The sentence is one of Line.Sentences. A misspelt verb obeys, so that Recast mends it and no other verb takes its
// place.
func (c Choice) Disobeyed(sentence Span, translation []string) (count int) {
	pair, wanted := c.forced(sentence, translation)
	for i, name := range wanted {
		if name != pair.FrenchTense(i) {
			count++
		}
	}
	return count
}

// IsMissedBy reports whether a finished French translation of some English words lacks a forced tense.
// forced is as in Line, and is ignored unless it has a label for each word.
func (p *Policy) IsMissedBy(english, forced, translation []string) bool {
	whole := Span{End: len(english)}
	line := Line{Words: english, Sentences: []Span{whole}}
	if len(forced) == len(english) {
		line.Forced = forced
	}
	if p.everyVerb == "" && len(p.byVerb) == 0 && line.Forced == nil {
		return false
	}
	return p.Choose(line).Disobeyed(whole, translation) > 0
}

// IsMissedByFrench is IsMissedBy for a translation whose English is not known. A tense that is forced on a single verb
// holds for the French verbs that often translate it.
func (p *Policy) IsMissedByFrench(translation []string) bool {
	if p.everyVerb == "" && len(p.byVerb) == 0 || FrenchTagger == nil {
		return false
	}
	french := FrenchTagger().Tag(translation)
	for i, phrase := range french.Phrases {
		var wanted []string
		for verb, name := range p.byVerb {
			if p.model.Translates(verb, french.MainVerb(i).Lemma) {
				wanted = append(wanted, name)
			}
		}
		if wanted == nil {
			wanted = []string{cmp.Or(p.everyVerb, phrase.Tense)}
		}
		if !slices.Contains(wanted, phrase.Tense) && !french.IsQuestionMarker(i) {
			return true
		}
	}
	return false
}
