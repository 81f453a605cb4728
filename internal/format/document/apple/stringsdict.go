package apple

import (
	"slices"
	"strings"

	"nmtx/internal/format/markup"
	"nmtx/internal/format/message"
	"nmtx/internal/format/parse"
	"nmtx/internal/format/plurals"
	"nmtx/internal/format/xmltree"
)

// A plistMember is a <key> of a <dict>, and the element after it.
type plistMember struct {
	name       string
	key, value *xmltree.Node
}

func textOf(n *xmltree.Node) string {
	var text strings.Builder
	for _, child := range n.Children {
		text.WriteString(child.Text)
	}
	return text.String()
}

func membersOf(src *parse.Source, dict *xmltree.Node) ([]plistMember, error) {
	elements := slices.DeleteFunc(slices.Clone(dict.Children), func(n *xmltree.Node) bool { return n.Name.Local == "" })
	var members []plistMember
	for pair := range slices.Chunk(elements, 2) {
		if len(pair) == 1 || !pair[0].Is("key") || pair[1].Is("key") {
			return nil, src.Errorf(pair[0].Start, "expected a <key> and then its value")
		}
		members = append(members, plistMember{textOf(pair[0]), pair[0], pair[1]})
	}
	return members, nil
}

// ParseStringsDict reads a .stringsdict file.
func ParseStringsDict(src *parse.Source) (*parse.Result, error) {
	root, err := xmltree.Parse(src)
	if err != nil {
		return nil, err
	}
	top := root.Child("dict")
	if root.Name.Local != "plist" || top == nil {
		return nil, src.Errorf(root.Start, "expected a <plist> that holds a <dict>")
	}
	members, err := membersOf(src, top)
	if err != nil {
		return nil, err
	}
	c := message.NewCatalog(src, message.Apple)
	c.Entries = &parse.Group{Inner: top.InnerStart}
	if top.InnerStart == top.End {
		c.Entries.Inner = -1
	}
	for _, m := range members {
		rules, err := readRules(src, m.value, "")
		if err != nil {
			return nil, err
		}
		whole := markup.Span{Start: m.key.Start, End: m.value.End}
		entry := parse.Entry{Key: m.name, Span: whole, Value: whole, Texts: message.TextsOf(slices.Concat(rules...))}
		c.AddEntry(c.Entries, entry, func() {
			for _, items := range rules {
				addRule(c, m.name, items)
			}
		})
	}
	return c.Finish()
}

// readRules returns the texts in and below a <dict>, which path leads to. Each list holds one text, or the forms of
// one plural.
func readRules(src *parse.Source, dict *xmltree.Node, path string) ([][]message.Item, error) {
	if !dict.Is("dict") {
		return nil, nil
	}
	members, err := membersOf(src, dict)
	if err != nil {
		return nil, err
	}
	var rules [][]message.Item
	var forms []message.Item
	for _, m := range members {
		item := message.Item{
			Text:   parse.Text{Name: path + "/" + m.name, String: textOf(m.value)},
			Span:   markup.Span{Start: m.key.Start, End: m.value.End},
			Label:  markup.Span{Start: m.key.InnerStart, End: m.key.InnerEnd},
			Value:  markup.Span{Start: m.value.InnerStart, End: m.value.InnerEnd},
			Encode: message.Infallible(xmltree.Escaper.Replace),
		}
		switch {
		case !m.value.Is("string"):
			inner, err := readRules(src, m.value, item.Name)
			if err != nil {
				return nil, err
			}
			rules = append(rules, inner...)
		case strings.HasPrefix(m.name, "NSStringFormat"):
		case slices.Contains(plurals.Categories, m.name) && !strings.HasSuffix(path, "DeviceSpecificRuleType"):
			item.Name, item.Category = path, m.name
			forms = append(forms, item)
		default:
			rules = append(rules, []message.Item{item})
		}
	}
	if forms != nil {
		rules = append(rules, forms)
	}
	return rules, nil
}

func addRule(c *message.Catalog, key string, items []message.Item) {
	if !c.Wants([]string{key}, items[len(items)-1].String) {
		return
	}
	c.SyntaxOf = message.Apple
	if message.IsPlural(items) {
		c.SyntaxOf = message.AppleVariable
		c.AddItems(items, "")
		return
	}
	for _, item := range items {
		c.AddItem(item)
	}
}
