// Package android translates Android's string resources: <string>, <plurals> and <string-array>. Resources that are
// translatable="false" or hold no text are left out of the translation, so that the app goes on taking them from its
// default folder.
package android

import (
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
	text string
}

// Parse reads a file of resources.
func Parse(src *parse.Source) (*parse.Result, error) {
	root, err := xmltree.Parse(src)
	if err != nil {
		return nil, err
	}
	if root.Name.Local != "resources" {
		return nil, src.Errorf(root.Start, "the root element is <%s>, and of such XML files nmtx reads only "+
			"Android's <resources>", root.Name.Local)
	}
	r := resources{message.NewCatalog(src, message.Android), src.Text}
	r.Entries = &parse.Group{Inner: root.InnerStart}
	if root.InnerStart == root.End {
		r.Entries.Inner = -1
	}
	for _, n := range root.Children {
		kind := n.Name.Local
		isText := kind == "string" || kind == "plurals" || kind == "string-array"
		switch {
		case kind == "" || kind == "skip" || kind == "eat-comment":
		case !isText || n.Inherited("translatable") == "false":
			r.leaveOut(n)
		default:
			if err := r.addResource(n); err != nil {
				return nil, err
			}
		}
	}
	return r.Finish()
}

func (r resources) leaveOut(n *xmltree.Node) {
	r.Plan(func(w *message.Writer) {
		if w.Changed {
			w.Replace(n.Start-len(n.Indentation(r.text)), n.End, "")
		}
	})
}

func (r resources) addResource(n *xmltree.Node) error {
	kind, name := n.Name.Local, n.Get("name")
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
	r.AddEntry(r.Entries, entry, func() { r.addItems(n, items) })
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
	case n.Is("string-array") && strings.HasSuffix(strings.ToLower(name), "values"):
		r.Omit(n.Start, "the name "+name+" suggests the values of a setting")
	default:
		for _, item := range wanted {
			r.AddItem(item)
		}
	}
}

// itemsOf returns the strings of a resource.
func (r resources) itemsOf(n *xmltree.Node) ([]message.Item, error) {
	elements := n.All("item")
	if n.Is("string") {
		elements = []*xmltree.Node{n}
	}
	items := make([]message.Item, len(elements))
	for i, element := range elements {
		s, err := readString(r.Source, element)
		if err != nil {
			return nil, err
		}
		item := &items[i]
		item.String, item.Encode = s.text, s.encode
		item.Span = markup.Span{Start: element.Start, End: element.End}
		item.Value = markup.Span{Start: element.InnerStart, End: element.InnerEnd}
		if n.Is("string-array") {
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
