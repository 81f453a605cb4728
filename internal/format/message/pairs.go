package message

import (
	"slices"

	"nmtx/internal/format/markup"
	"nmtx/internal/format/parse"
)

// Pairs pairs the texts of an entry with those of its translation that have the same Name. The forms of a plural are
// paired as a model meets them, with a number that takes the form in place of the count. Only Source, Target and Plural
// are set, and the texts are otherwise as written. A language may be "" if it is unknown.
func Pairs(sources, targets []parse.Text, sourceLang, targetLang string) []parse.Pair {
	byName := func(texts []parse.Text) map[string][]parse.Text {
		named := map[string][]parse.Text{}
		for _, t := range texts {
			named[t.Name] = append(named[t.Name], t)
		}
		return named
	}
	from, to := byName(sources), byName(targets)
	var pairs []parse.Pair
	for _, source := range sources {
		own := to[source.Name]
		delete(to, source.Name)
		switch {
		case own == nil:
		case source.Category != "" && own[0].Category != "":
			pairs = append(pairs, PluralPairs(from[source.Name], own, sourceLang, targetLang)...)
		case source.Category == "" && len(own) == 1:
			pairs = append(pairs, parse.Pair{Source: source.String, Target: own[0].String})
		}
	}
	return slices.DeleteFunc(pairs, func(p parse.Pair) bool { return p.Source == "" || p.Target == "" })
}

// AddPairs adds the reviewed translation that an entry of a bilingual file has into a language, each side on one line
// and without its accelerator.
func (c *Catalog) AddPairs(e parse.Entry, targetLang string) {
	for _, pair := range Pairs(e.Texts, e.Targets, c.SourceLang, targetLang) {
		source, accelerator := c.Accelerators.Strip(pair.Source)
		pair.Source = markup.CollapseSpace(markup.Printable(source))
		pair.Target = markup.CollapseSpace(markup.Printable(accelerator.Remove(pair.Target)))
		pair.Line, pair.Context = c.Source.Line(e.Start), e.Context
		pair.SourceLang, pair.TargetLang = c.SourceLang, targetLang
		if pair.Source != "" && pair.Target != "" {
			c.Pairs = append(c.Pairs, pair)
		}
	}
}
