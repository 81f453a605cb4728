package markdown

import (
	"html"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	"golang.org/x/text/unicode/norm"

	"nmtx/internal/format/markup"
	"nmtx/internal/format/parse"
	"nmtx/internal/format/template"
)

// anchors keeps links to headings working. A heading's address is made from its text, and any page may link to it,
// so each translated heading is given the address that it had.
type anchors struct {
	// attribute says that the file is for a generator that takes {#id} after a heading, and may drop raw HTML.
	// Any other gets <a id>, which GitHub and MkDocs accept too.
	attribute bool
	// byText holds the headings that the file's wiki links name, in lower case. A wiki link finds a heading only by
	// its text, so such a heading must stay untranslated.
	byText map[string]bool
	// seen counts the earlier headings with each slug, for each way of making slugs.
	seen     [2]map[string]int
	headings int
}

var (
	// takesAttributes matches front matter that only Hugo, Zola or Docusaurus would have.
	takesAttributes = regexp.MustCompile(
		`\A\s*\+|(?im:^(?:weight|linktitle|lastmod|publishdate|sidebar_position|sidebar_label) *:)`)
	hugoPath    = regexp.MustCompile(`(?:^|/)(?:content/.*\.md|_index\.md)$`)
	headingLink = regexp.MustCompile(`\[\[#([^\]|]+)`)
	explicitID  = regexp.MustCompile(`[{:\s](?:#|id=)`)

	notInGitHubSlug = regexp.MustCompile(`[^\pL\pM\pN_ -]`)
	notInMkDocsSlug = regexp.MustCompile(`[^\w\s-]`)
	slugSeparators  = regexp.MustCompile(`[-\s]+`)
)

// newAnchors guesses the generator from the file itself, unless the options name it.
func newAnchors(src *parse.Source, frontMatter, prose string) *anchors {
	path := filepath.ToSlash(src.Name)
	// Hugo keeps its pages in content/, but Astro, which takes no {#id}, keeps them in src/content/.
	isHugo := strings.Contains(prose, "{{<") || strings.Contains(prose, "{{%") ||
		frontMatter != "" && hugoPath.MatchString(path) && !strings.Contains(path, "src/content/")
	a := &anchors{attribute: isHugo || takesAttributes.MatchString(frontMatter), byText: map[string]bool{}}
	if generator := src.Options.Generator; generator != "" {
		a.attribute = generator != parse.MkDocs
	}
	a.seen = [2]map[string]int{{}, {}}
	for _, match := range headingLink.FindAllStringSubmatch(prose, -1) {
		a.byText[strings.ToLower(strings.TrimSpace(match[1]))] = true
	}
	return a
}

// next returns the addresses of the next heading: GitHub's, which most generators share, and MkDocs's if it differs.
func (a *anchors) next(heading string) []string {
	heading = strings.ToLower(strings.TrimSpace(heading))
	ascii := strings.TrimSpace(notInMkDocsSlug.ReplaceAllString(norm.NFKD.String(heading), ""))
	slugs := []string{
		strings.ReplaceAll(notInGitHubSlug.ReplaceAllString(heading, ""), " ", "-"),
		slugSeparators.ReplaceAllString(ascii, "-"),
	}
	for i, slug := range slugs {
		if earlier := a.seen[i][slug]; earlier > 0 && slug != "" {
			slugs[i] += "-_"[i:i+1] + strconv.Itoa(earlier)
		}
		a.seen[i][slug]++
	}
	return slices.DeleteFunc(slices.Compact(slugs), func(slug string) bool { return slug == "" })
}

// keepAddress sets the anchor of a heading's block.
func (f *file) keepAddress(heading *ast.Heading, block *leafBlock) {
	source, a := f.Src.Text, f.anchors
	a.headings++
	end := len(strings.TrimRight(source[:block.end], markup.ASCIISpace))
	hasAttributes := false
	for _, tag := range f.Tags.Within(block.start, block.end) {
		switch text := source[tag.Start:tag.End]; {
		case tag.Kind == template.Suffix && tag.End >= end && !explicitID.MatchString(text):
			end, hasAttributes = len(strings.TrimRight(source[:tag.Start], " ")), true
		case text[0] == '{':
			return // the heading has an explicit id, or a template decides its text
		}
	}
	text := headingText(heading, source[:end])
	if a.byText[strings.ToLower(strings.TrimSpace(text))] && len(block.runs) > 0 {
		block.runs = nil
		f.Omissions = append(f.Omissions, f.Src.Omit(block.start, "a wiki link finds this heading by its text"))
	}
	slugs := a.next(text)
	if len(slugs) == 0 {
		return
	}
	if a.attribute && !hasAttributes {
		block.anchor = parse.Replace(end, end, " {#"+slugs[0]+"}")
		return
	}
	anchor := `<a id="` + strings.Join(slugs, `"></a><a id="`) + `"></a>`
	// Generators take the line of a page's first heading for its title, so its anchor gets a paragraph of its own.
	rest, _ := strings.CutPrefix(strings.TrimLeft(source[end:], " \t"), f.Src.LineEnd())
	isTitle := a.headings == 1 && heading.Level == 1 && !block.startsLine && heading.Parent().Kind() == ast.KindDocument
	if isTitle && (rest == "" || strings.HasPrefix(rest, f.Src.LineEnd())) {
		anchor = f.Src.LineEnd() + f.Src.LineEnd() + anchor
	}
	block.anchor = parse.Replace(end, end, anchor)
}

// headingText returns the text that a reader sees of a heading, as far as it lies in source.
func headingText(node ast.Node, source string) string {
	var text strings.Builder
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		if t, ok := child.(*ast.Text); ok {
			raw := source[min(t.Segment.Start, len(source)):min(t.Segment.Stop, len(source))]
			if !t.IsRaw() {
				raw = html.UnescapeString(raw)
			}
			text.WriteString(raw)
			if t.SoftLineBreak() {
				text.WriteString(" ")
			}
		} else if child.Kind() != ast.KindImage {
			text.WriteString(headingText(child, source))
		}
	}
	return text.String()
}
