package xmltree

import (
	"fmt"
	"strings"
	"testing"

	"nmtx/internal/format/parse"
)

func TestAStreamReadsOnlyWhatIsAskedForAndChecksTheRest(t *testing.T) {
	const text = `<r xmlns="urn:a" xmlns:y="urn:b"><skipped><k/></skipped>` +
		`<y:k y:v="1 &amp; 2" v='3'>a<i>b</i></y:k><z/></r>`
	var seen []string
	visit := func(root *Element) {
		for child := range root.Children() {
			seen = append(seen, child.Name)
			if child.Name == "b:k" {
				seen = append(seen, child.Get("b:v"), child.Get("v"), child.Text(), child.Set("b:n", `"`).Text)
			}
		}
	}
	prefixes := map[string]string{"urn:a": "a", "urn:b": "b"}
	err := Stream(parse.NewSource(t.Context(), "a", text, parse.Options{}), prefixes, visit)
	if got := strings.Join(seen, "|"); err != nil || got != `a:skipped|b:k|1 & 2|3|ab| y:n="&quot;"|a:z` {
		t.Errorf("got %s, %v", got, err)
	}
	for _, faulty := range []string{"", "<a>", "<a></b>", "<a/><b/>", "<a b></a>", "<a><!--</a>", "</a>",
		"<a><b></a>"} {
		if Stream(parse.NewSource(t.Context(), "a", faulty, parse.Options{}), nil, func(*Element) {}) == nil {
			t.Errorf("%q passes", faulty)
		}
	}
}

// FuzzStream checks that a stream finds the same elements and texts as encoding/xml, in any file that both take.
func FuzzStream(f *testing.F) {
	f.Add("<?xml version='1.0'?><a x = 'y&#x41;'>b&lt;\r\n<!-- c --><d:e/><![CDATA[<&>]]><f g=\">\"></f ></a>")
	f.Fuzz(func(t *testing.T, text string) {
		var fromTree, fromStream []string
		var describeNode func(*Node)
		describeNode = func(n *Node) {
			if n.Name.Local != "" {
				fromTree = append(fromTree, fmt.Sprint(n.Start, n.InnerStart, n.InnerEnd, n.End))
			} else if n.Text != "" {
				fromTree = append(fromTree, n.Text)
			}
			for _, child := range n.Children {
				describeNode(child)
			}
		}
		var describeElement func(*Element)
		describeElement = func(e *Element) {
			if e.Load().Name != "" {
				fromStream = append(fromStream, fmt.Sprint(e.Start, e.InnerStart, e.InnerEnd, e.End))
			} else if e.Text() != "" {
				fromStream = append(fromStream, e.Text())
			}
			for child := range e.Children() {
				describeElement(child)
			}
		}
		src := parse.NewSource(t.Context(), "a", text, parse.Options{})
		streamErr := Stream(src, nil, describeElement)
		root, err := Parse(src)
		if err != nil || strings.Count(text, "<!") > strings.Count(text, "<!--")+strings.Count(text, cdataStart) {
			return
		}
		if describeNode(root); streamErr != nil || fmt.Sprintf("%q", fromTree) != fmt.Sprintf("%q", fromStream) {
			t.Errorf("got %q, %v; want %q", fromStream, streamErr, fromTree)
		}
	})
}
