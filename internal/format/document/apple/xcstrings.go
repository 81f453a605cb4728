package apple

import (
	"maps"
	"slices"
	"strings"

	"nmtx/internal/format/markup"
	"nmtx/internal/format/message"
	"nmtx/internal/format/parse"
	"nmtx/internal/format/plurals"
	"nmtx/internal/language"
)

// A catalog is a parsed .xcstrings file, which holds all of an app's languages.
type catalog struct {
	*message.Catalog
	layout
	target string // the key of the target language among the localizations, or ""
}

const (
	needsReview = "needs_review"
	// localizationDepth is how many objects enclose the key of a language.
	localizationDepth = 4
)

// ParseCatalog reads a string catalog. Each string that lacks the target language gets it, in the state needs_review.
func ParseCatalog(src *parse.Source) (*parse.Result, error) {
	root, err := readTree(src)
	if err != nil {
		return nil, err
	}
	all := root.get("strings")
	if all == nil || !all.isObject || root.textAt("sourceLanguage") == "" {
		return nil, src.Errorf(root.Start, `expected a string catalog, with "sourceLanguage" and "strings"`)
	}
	c := catalog{Catalog: message.NewCatalog(src, message.Apple), layout: layoutOf(src, root)}
	c.SourceLang = root.textAt("sourceLanguage")
	if err := src.CheckLanguages(root.get("sourceLanguage").Start, c.SourceLang, ""); err != nil {
		return nil, err
	}
	c.target = c.chooseTarget(all)
	if c.target == "" && !src.Options.PairsOnly {
		return nil, src.Errorf(root.Start, "a string catalog needs a target language other than %s", c.SourceLang)
	}
	c.Forms = plurals.Of(c.target)
	c.Entries = &parse.Group{Inner: all.Start + 1, Separator: ","}
	for _, s := range all.members {
		if localizations := s.get("localizations"); !s.isObject || localizations != nil && !localizations.isObject {
			return nil, src.Errorf(s.Start, "the string %.40q or its localizations are no object", s.key)
		}
		c.readString(s)
	}
	return c.Finish()
}

// chooseTarget returns the catalog's own code for the target language, such as pt-BR for pt or zh-Hans for zh-CN.
// A region that the user named is never exchanged for another.
func (c catalog) chooseTarget(all *node) string {
	wanted := c.Source.Options.TargetTag()
	if wanted == language.Canonical(c.SourceLang) {
		return ""
	}
	codes := map[string]bool{}
	for _, s := range all.members {
		if localizations := s.get("localizations"); localizations != nil {
			for _, l := range localizations.members {
				codes[l.key] = true
			}
		}
	}
	offered := slices.DeleteFunc(slices.Sorted(maps.Keys(codes)), func(code string) bool {
		isGeneral := wanted == language.Primary(wanted) || strings.HasSuffix(code, "-"+language.Script(wanted))
		return code == c.SourceLang || !isGeneral && language.Canonical(code) != wanted
	})
	if best := language.Best(wanted, offered); best >= 0 {
		return offered[best]
	}
	return wanted
}

// A unit is one text of a localization.
type unit struct {
	parse.Text
	state *node // it may be nil
}

// unitsOf appends the texts of a localization, which may be nil. name is the path to it.
func unitsOf(n *node, name, category string, units []unit) []unit {
	if n == nil {
		return units
	}
	for _, m := range n.members {
		switch {
		case m.key == "stringUnit":
			text := parse.Text{Name: name, Category: category, String: m.textAt("value")}
			units = append(units, unit{text, m.get("state")})
		case n.key == "plural":
			units = unitsOf(m, name, m.key, units)
		default:
			units = unitsOf(m, name+"/"+m.key, category, units)
		}
	}
	return units
}

func textsOf(units []unit) []parse.Text {
	var texts []parse.Text
	for _, u := range units {
		texts = append(texts, u.Text)
	}
	return texts
}

func (u unit) is(state string) bool { return u.state != nil && u.state.text == state }

func (c catalog) readString(s *node) {
	source, target := s.get("localizations", c.SourceLang), s.get("localizations", c.target)
	e := parse.Entry{Key: s.key, Context: s.key, Span: markup.Span{Start: s.keyStart, End: s.End}}
	if e.Texts = textsOf(unitsOf(source, "", "", nil)); e.Texts == nil {
		source, e.Texts = nil, []parse.Text{{String: s.key}}
	} else {
		e.Value = source.Span
	}
	units := unitsOf(target, "", "", nil)
	isTranslated := slices.ContainsFunc(units, func(u unit) bool {
		isCopy := u.is("new") && slices.Contains(e.Texts, u.Text)
		return u.String != "" && !isCopy || u.is("translated")
	})
	if isTranslated {
		e.Targets = textsOf(units)
		e.Unreviewed = slices.ContainsFunc(units, func(u unit) bool { return !u.is("translated") })
	}
	e.Edit = func(change parse.Change) []parse.Edit { return edit(target, change) }
	c.addPairs(s, e)
	c.AddEntry(c.Entries, e, func() {
		flag := s.get("shouldTranslate")
		isWanted := (flag == nil || c.Source.Text[flag.Start:flag.End] != "false") &&
			s.textAt("extractionState") != "stale" && !message.ForbidsTranslation(s.textAt("comment")) &&
			s.get("localizations", c.SourceLang, "stringSet") == nil
		last := e.Texts[len(e.Texts)-1].String
		if !isTranslated && isWanted && last != "" && c.Wants([]string{s.key}, last) {
			c.addLocalization(s, source)
		}
	})
}

// addPairs adds a string's reviewed translations into the target language or, if there is none, into all.
func (c catalog) addPairs(s *node, e parse.Entry) {
	localizations := s.get("localizations")
	if localizations == nil {
		return
	}
	for _, l := range localizations.members {
		if l.key == c.SourceLang || c.target != "" && l.key != c.target {
			continue
		}
		isUnreviewed := func(u unit) bool { return !u.is("translated") }
		e.Targets = textsOf(slices.DeleteFunc(unitsOf(l, "", "", nil), isUnreviewed))
		c.AddPairs(e, l.key)
	}
}

// edit changes a localization, which may be nil. Xcode itself finds the strings that are stale.
func edit(localization *node, change parse.Change) []parse.Edit {
	var edits []parse.Edit
	if change == parse.Clear && localization != nil {
		edits = append(edits, parse.Replace(localization.Start, localization.End, "{}"))
	}
	for _, u := range unitsOf(localization, "", "", nil) {
		if change == parse.MarkForReview && u.is("translated") {
			edits = append(edits, parse.Replace(u.state.Start, u.state.End, quote(needsReview)))
		}
	}
	return edits
}

// A draft writes one JSON value of a translated localization. It takes its texts from the start of a list.
type draft func(texts *[]string) string

// addLocalization adds the segments of a string, whose source is its key if the localization source is nil.
func (c catalog) addLocalization(s, source *node) {
	d := drafter{catalog: c, at: s.keyStart}
	c.SyntaxOf = message.Apple
	var write draft
	if source == nil {
		write = d.unitIn(localizationDepth+1, message.Form{Value: c.Add(s.key, d.at)})
	} else {
		write = d.translate(source, localizationDepth+1)
	}
	c.Plan(func(w *message.Writer) {
		o := w.TranslateAll(d.forms)
		if o.Failed {
			return
		}
		value := write(&o.Texts)
		if localizations := s.get("localizations"); localizations != nil {
			w.Apply(c.set(localizations, localizationDepth, c.target, value))
		} else {
			value = c.object(localizationDepth, c.member(c.target, value))
			w.Apply(c.set(s, localizationDepth-1, "localizations", value))
		}
	})
}

// A drafter gives the translation of a string the structure of its source.
type drafter struct {
	catalog
	at    int
	forms []message.Form // in the order in which the drafts take their texts
}

// stringUnit returns the draft of a "stringUnit", whose members lie inside depth objects.
func (d *drafter) stringUnit(depth int, form message.Form) draft {
	d.forms = append(d.forms, form)
	return func(texts *[]string) string {
		text := (*texts)[0]
		*texts = (*texts)[1:]
		return d.object(depth, d.member("state", quote(needsReview)), d.member("value", quote(text)))
	}
}

// unitIn returns the draft of an object that holds only a "stringUnit".
func (d *drafter) unitIn(depth int, form message.Form) draft {
	return d.objectOf(depth, []string{"stringUnit"}, []draft{d.stringUnit(depth+1, form)})
}

func (d *drafter) objectOf(depth int, keys []string, values []draft) draft {
	return func(texts *[]string) string {
		var members []string
		for i, key := range keys {
			members = append(members, d.member(key, values[i](texts)))
		}
		return d.object(depth, members...)
	}
}

// translate returns the draft of a value of the source, whose members lie inside depth objects.
func (d *drafter) translate(n *node, depth int) draft {
	isVaried := func(m *node) bool { return m.get("stringUnit") == nil }
	var keys []string
	var values []draft
	switch {
	case len(n.members) == 0:
		return func(*[]string) string { return d.Source.Text[n.Start:n.End] }
	case n.key == "stringUnit":
		return d.stringUnit(depth, message.Form{Value: d.Add(n.textAt("value"), d.at)})
	case n.key == "plural" && !slices.ContainsFunc(n.members, isVaried):
		forms := d.AddPlural(textsOf(unitsOf(n, "", "", nil)), d.at)
		slices.SortFunc(forms, func(a, b message.Form) int { return strings.Compare(a.Category, b.Category) })
		for _, form := range forms {
			keys, values = append(keys, form.Category), append(values, d.unitIn(depth+1, form))
		}
	default:
		for _, m := range n.members {
			keys, values = append(keys, m.key), append(values, d.translate(m, depth+1))
		}
	}
	return d.objectOf(depth, keys, values)
}
