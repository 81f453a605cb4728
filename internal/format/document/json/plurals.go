package json

import (
	"regexp"
	"slices"
	"strings"

	"nmtx/internal/format/markup"
	"nmtx/internal/format/message"
	"nmtx/internal/format/parse"
	"nmtx/internal/format/plurals"
)

// This file finds the plurals whose forms are members of an object: i18next's key_one and key_other, and the "one" and
// "other" of an object that holds nothing else.

// formKey captures what the keys of a plural share, and the category.
var formKey = regexp.MustCompile(`^(.+_|)(` + strings.Join(plurals.Categories, "|") + `)$`)

// A plural holds the forms whose keys share a stem.
type plural struct {
	stem  string
	forms []message.Item
	// isText marks a lone "other" that is no plural. It has a plural's key all the same, since it reads as one in a
	// translation into a language such as Japanese.
	isText bool
}

func (r *resources) itemOf(v node) message.Item {
	return message.Item{
		Text:   parse.Text{String: unescape(r.Source.Text[v.Start:v.End])},
		Span:   markup.Span{Start: v.keyAt, End: v.whole().End},
		Value:  v.Span,
		Encode: message.Infallible(r.style.escape),
	}
}

// pluralsOf returns the plural that each member of an object is a form of, by the member's index.
func (r *resources) pluralsOf(object node) map[int]*plural {
	byStem, byIndex := map[string]*plural{}, map[int]*plural{}
	for i, member := range object.members {
		match := formKey.FindStringSubmatch(member.key)
		// Ordinals have other categories. Where a key has an escape, its category could not be replaced.
		if match == nil || !member.isString || strings.HasSuffix(match[1], "_ordinal_") || r.syntax != control ||
			!strings.HasPrefix(r.Source.Text[member.keyAt+1:], member.key+`"`) {
			continue
		}
		stem := match[1]
		if byStem[stem] == nil {
			byStem[stem] = &plural{stem: stem}
		}
		form := r.itemOf(member)
		form.Category = match[2]
		form.Label = markup.Span{Start: member.keyAt + 1 + len(stem), End: member.keyAt + 1 + len(member.key)}
		byStem[stem].forms, byIndex[i] = append(byStem[stem].forms, form), byStem[stem]
	}
	for i, p := range byIndex {
		p.isText = len(p.forms) == 1 && p.forms[0].Category == plurals.Other && !r.IsPluralByKeys(p.forms)
		if !p.isText && !r.IsPluralByKeys(p.forms) || p.stem == "" && len(p.forms) < len(object.members) {
			delete(byIndex, i)
		}
	}
	return byIndex
}

// collectForm returns the entry for one form of a plural. The forms share a key, and the first has all their segments.
func (r *resources) collectForm(v node, p *plural, choice parse.KeyChoice) parse.Entry {
	i := slices.IndexFunc(p.forms, func(form message.Item) bool { return form.Start == v.keyAt })
	e := parse.Entry{Key: p.stem + "*", Span: p.forms[i].Span, FirstSegment: len(r.Segments)}
	if choice == parse.Default && !r.schema || choice == parse.Chosen {
		e.Texts = []parse.Text{p.forms[i].Text}
		r.style.learn(r.Source.Text[v.Start:v.End])
		if i == 0 {
			r.AddItems(p.forms, ",")
		}
	}
	e.EndSegment = len(r.Segments)
	return e
}
