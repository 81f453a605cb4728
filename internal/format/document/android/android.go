// Package android translates Android's string resources: <string>, <plurals> and <string-array>. Resources that are
// translatable="false" or hold no text are left out of the translation, so that the app goes on taking them from its
// default folder.
package android

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"nmtx/internal/format/markup"
	"nmtx/internal/format/message"
	"nmtx/internal/format/parse"
	"nmtx/internal/format/plurals"
	"nmtx/internal/format/xmltree"
)

// resources is a parsed file.
type resources struct {
	*message.Catalog
	text     string
	entities entities
}

// Parse reads a file of resources.
func Parse(src *parse.Source) (*parse.Result, error) {
	declared := entitiesOf(src.Text)
	root, err := xmltree.Parse(declared.masked(src))
	if err != nil {
		return nil, err
	}
	if root.Name.Local != "resources" {
		return nil, src.Errorf(root.Start, "the root element is <%s>, and of such XML files nmtx reads only "+
			"Android's <resources>", root.Name.Local)
	}
	r := resources{message.NewCatalog(src, message.Android), src.Text, declared}
	r.Entries = &parse.Group{Inner: root.InnerStart}
	if root.InnerStart == root.End {
		r.Entries.Inner = -1
	}
	forbidden := false // by the comment before the element
	for _, n := range root.Children {
		switch written := src.Text[n.Start:n.End]; {
		case strings.HasPrefix(written, "<!--"):
			startsLine := strings.Contains(n.Indentation(src.Text), "\n")
			forbidden = startsLine && message.ForbidsTranslation(written)
			continue
		case n.Name.Local == "":
			continue
		case n.Is("skip") || n.Is("eat-comment"):
		case kindOf(n) == "" || n.Inherited("translatable") == "false":
			r.leaveOut(n)
		default:
			if err := r.addResource(n, forbidden); err != nil {
				return nil, err
			}
		}
		forbidden = false
	}
	return r.Finish()
}

var (
	capitalized = regexp.MustCompile(`^[\s"]*\p{Lu}\p{Ll}`)
	// preferenceKey matches the name and the text, joined by "=", of a string under which an app saves a setting.
	preferenceKey = regexp.MustCompile(`^(?:key_\w+|pref(?:erence)?s?_(?:\w+_)?key(?:_\w+)?)=[a-z][\w.-]*$`)
)

// kindOf returns string, plurals or string-array, or "" for a resource that holds no text.
func kindOf(n *xmltree.Node) string {
	isLabel := func(item *xmltree.Node) bool {
		return len(item.Children) > 0 && capitalized.MatchString(item.Children[0].Text)
	}
	switch kind := n.Name.Local; {
	case kind == "string" || kind == "plurals" || kind == "string-array":
		return kind
	case kind == "item" && n.Get("type") == "string":
		return "string"
	case kind == "array" && slices.ContainsFunc(n.All("item"), isLabel):
		return "string-array"
	}
	return ""
}

func (r resources) leaveOut(n *xmltree.Node) {
	r.Plan(func(w *message.Writer) {
		if w.Changed {
			w.Replace(n.Start-len(n.Indentation(r.text)), n.End, "")
		}
	})
}

func (r resources) addResource(n *xmltree.Node, forbidden bool) error {
	kind, name := kindOf(n), n.Get("name")
	if name == "" {
		return r.Source.Errorf(n.Start, "<%s> has no name; add one", kind)
	}
	items, err := r.itemsOf(n)
	if err != nil {
		return err
	}
	whole := markup.Span{Start: n.Start, End: n.End}
	entry := parse.Entry{
		Key: strings.TrimSpace(kind + "/" + name + " " + n.Get("product")), Context: name, Span: whole, Value: whole,
		Texts: message.TextsOf(items),
	}
	r.AddEntry(r.Entries, entry, func() {
		if !forbidden {
			r.addItems(n, items)
		}
	})
	return nil
}

func (r resources) addItems(n *xmltree.Node, items []message.Item) {
	name := n.Get("name")
	isWanted := func(item message.Item) bool {
		return !reference.MatchString(r.text[item.Value.Start:item.Value.End]) && r.Wants([]string{name}, item.String)
	}
	wanted := slices.DeleteFunc(slices.Clone(items), func(item message.Item) bool { return !isWanted(item) })
	switch {
	case len(wanted) == 0:
	case len(wanted) == len(items) && message.IsPlural(items):
		r.AddItems(items, "")
	case kindOf(n) == "string-array" && strings.HasSuffix(strings.ToLower(name), "values"),
		preferenceKey.MatchString(name + "=" + items[0].String):
		r.Omit(n.Start, "the name "+name+" suggests that the app reads it as a setting")
	case r.AddCalendar(wanted, false):
	default:
		for _, item := range wanted {
			r.AddItem(item)
		}
	}
}

// itemsOf returns the strings of a resource.
func (r resources) itemsOf(n *xmltree.Node) ([]message.Item, error) {
	elements := n.All("item")
	if kindOf(n) == "string" {
		elements = []*xmltree.Node{n}
	}
	items := make([]message.Item, len(elements))
	for i, element := range elements {
		s, err := readString(r.Source, r.entities, element)
		if err != nil {
			return nil, err
		}
		item := &items[i]
		item.String, item.Encode = s.text, s.encode
		item.Span = markup.Span{Start: element.Start, End: element.End}
		item.Value = markup.Span{Start: element.InnerStart, End: element.InnerEnd}
		if kindOf(n) == "string-array" {
			item.Name = strconv.Itoa(i)
		}
		if !n.Is("plurals") {
			continue
		}
		for _, a := range xmltree.ScanAttributes(r.text, element.Start, element.InnerStart) {
			if a.Name == "quantity" {
				item.Category, item.Label = a.Value, markup.Span{Start: a.Start, End: a.End}
			}
		}
		if !slices.Contains(plurals.Categories, item.Category) {
			return nil, r.Source.Errorf(element.Start, "the quantity is %q, not zero, one, two, few, many or other",
				item.Category)
		}
	}
	return items, nil
}
