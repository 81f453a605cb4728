package xliff

import (
	"cmp"
	"regexp"
	"strings"

	"nmtx/internal/format/codetext"
	"nmtx/internal/format/markup"
	"nmtx/internal/format/xmltree"
)

// leaves appends the texts and inline codes under an element, in order.
func leaves(parent *xmltree.Node, found []*xmltree.Node) []*xmltree.Node {
	for _, n := range parent.Children {
		if holdsText(n) || n.Is("mrk") {
			found = leaves(n, found)
		} else {
			found = append(found, n)
		}
	}
	return found
}

// wordsOf returns the text of an element on one line, without its inline codes.
func wordsOf(element *xmltree.Node) string {
	return markup.CollapseSpace(joinedText(leaves(element, nil)))
}

// sentenceOf returns the text of an element for a corpus: on one line, with a space for an inline code
// that separates words, and a placeholder for one that stands for content.
func sentenceOf(element *xmltree.Node) string {
	var b codetext.Builder
	for _, n := range leaves(element, nil) {
		b.Add(n.Text)
		if key, _ := codeKey(n); n.Name.Local != "" && !n.Is("cp") {
			b.AddCode(codetext.Code{
				Native:   nativeCode(n),
				Number:   n.Get("id"),
				Type:     cmp.Or(n.Get("ctype"), strings.TrimPrefix(n.Get("subType"), "xlf:")),
				EndsSpan: key != "" || n.Is("it"),
				HasNote:  n.Child("sub") != nil,
			})
		}
	}
	return markup.CollapseSpace(b.String())
}

// codeKey returns what the two codes of a span share, such as <bpt> and <ept>, and whether n is the first.
// It is "" for any other node.
func codeKey(n *xmltree.Node) (key string, starts bool) {
	switch name := n.Name.Local; name {
	case "bpt", "ept", "bx", "ex":
		return name[1:] + " " + cmp.Or(n.Get("rid"), n.Get("id")), name[0] == 'b'
	case "sc", "sm":
		return name[1:] + " " + n.Get("id"), true
	case "ec", "em":
		return name[1:] + " " + n.Get("startRef"), false
	}
	return "", false
}

// holdsText reports whether the content of an inline element is text, as opposed to native code.
func holdsText(n *xmltree.Node) bool {
	return n.Is("g") || n.Is("pc") || n.Is("mrk") && n.Get("mtype") != "protected"
}

// nativeCode returns what an inline code stands for in the original document, as far as the file says.
func nativeCode(n *xmltree.Node) string {
	if id := n.Get("dataRef"); id != "" {
		for unit := n.Parent; unit.Parent != nil; unit = unit.Parent {
			table := unit.Child("originalData")
			if table == nil {
				continue
			}
			for _, data := range table.Children {
				if data.Get("id") == id {
					return joinedText(data.Children)
				}
			}
		}
	}
	return cmp.Or(joinedText(n.Children), n.Get("equiv-text"), n.Get("equiv"), n.Get("disp"))
}

// joinedText joins the text nodes among nodes, and skips the elements.
func joinedText(nodes []*xmltree.Node) string {
	var text strings.Builder
	for _, n := range nodes {
		text.WriteString(n.Text)
	}
	return text.String()
}

// isBlankElement reports whether an element of text is missing, or has neither text nor codes.
func isBlankElement(element *xmltree.Node) bool {
	if element == nil {
		return true
	}
	for _, n := range element.Children {
		isCode := n.Name.Local != "" && (n.Get("mtype") != "seg" || !isBlankElement(n))
		if isCode || strings.TrimSpace(n.Text) != "" {
			return false
		}
	}
	return true
}

var (
	// angularCode matches the id that Angular gives to a tag. A start tag may have a number that its end tag lacks.
	angularCode = regexp.MustCompile(`^(START|CLOSE)_(\w+?)(?:_\d+)?$`)
	// nativeTag matches a start or end tag of HTML or XML.
	nativeTag = regexp.MustCompile(`^<(/?)([A-Za-z][\w:.-]*)(?:\s[^<>]*[^<>/]|\s)?>$`)
)

// spanKey is codeKey, but also pairs the standalone codes <x> and <ph> if they stand for start and end tags.
func spanKey(n *xmltree.Node) (key string, starts bool) {
	if !n.Is("x") && !n.Is("ph") {
		return codeKey(n)
	}
	if match := angularCode.FindStringSubmatch(n.Get("id")); match != nil {
		return "x " + match[2], match[1] == "START"
	}
	if match := nativeTag.FindStringSubmatch(nativeCode(n)); match != nil {
		return "< " + strings.ToLower(match[2]), match[1] == ""
	}
	return "", false
}
