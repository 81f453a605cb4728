package template

import (
	"regexp"
	"slices"
	"strings"

	"nmtx/internal/format/markup"
)

var (
	// printsValue matches the tags that print something into a sentence, apart from {{ }}.
	printsValue = regexp.MustCompile(`(?s)^(?:<%[=-].*|<\?=.*|` +
		`<\?(?:php)?\s+(?:echo|print|_e|esc_html_e|the_\w+)\b[^;{}]*;?\s*\?>)$`)
	// blockInTag matches ERB that prints the result of a block, whose end is a later tag.
	blockInTag = regexp.MustCompile(`(?:\bdo(?: *\|[^|]*\|)?|\{)\s*-?%>$|` +
		`^<%-\s*(?:if|unless|else|elsif|end|case|when)\b`)
	// printingStatement matches the statements of Jinja, Django and Liquid that print something.
	printingStatement = regexp.MustCompile(`^\{%[-+]?\s*(?:(?:url|static|link|post_url|now|cycle|firstof|echo|t|` +
		`widthratio|templatetag|include|include_relative|render)\s|trans(?:late)?\s+["'])`)
	// logicInBraces matches the tags in {{ }} that are statements or comments, in Handlebars and in Go.
	logicInBraces = regexp.MustCompile(`^\{\{[-~]?\s*(?:[#/^!]|(?:if|else|end|range|with|define|block|break|continue)` +
		`(?:\s|[-~]?\}\})|\$\w+\s*:?=)`)
)

// kindOf classifies a template tag by its own text. A shortcode that has an end tag becomes Logic later.
func kindOf(tag string) Kind {
	switch {
	case isShortcode(tag), printingStatement.MatchString(tag):
		return Display
	case strings.HasPrefix(tag, "{{") && !logicInBraces.MatchString(tag):
		return Word
	case printsValue.MatchString(tag) && !blockInTag.MatchString(tag):
		return Word
	}
	return Logic
}

func isShortcode(tag string) bool {
	return strings.HasPrefix(tag, "{{<") || strings.HasPrefix(tag, "{{%")
}

var (
	// tagName captures the sign of an end tag, and the name of a statement or shortcode.
	tagName = regexp.MustCompile(`^(?:\{\{[<%]|\{%)[-+]?\s*(/|end)?\s*(\w[\w./-]*\w|\w)`)
	// holdsCode matches the start tags whose body is code, a formula or a comment.
	holdsCode = regexp.MustCompile(`^\S{2,3}\s*[\w/-]*?(?:highlight|code|mermaid|math|[kl]atex|` +
		`chart|diagram|plantuml|terminal|console|shell|output|comment|javascript|stylesheet|style|schema)(?:block)?\b` +
		`|\bcodelang=`)
	// holdsSetting matches the start tags whose body a template is likely to put into an attribute or a variable.
	holdsSetting = regexp.MustCompile(`^\{%[-+]?\s*(?:block|capture|set)\s+` +
		`\w*(?:class|classes|(?:\b|_)id|url|href|src|path|attrs?|attributes|type|lang|styles?|css|js)\s*-?%\}`)
	// codeLine matches a command, an assignment, a key of YAML, or a line that ends a statement or a block.
	codeLine     = regexp.MustCompile(`^\s*(?:\$ |[\w.-]+ *= *\S|[a-z][\w.-]*:\s)|(?:[;{]|[^}]\}|^\})\s*$`)
	rawStart     = regexp.MustCompile(`^\{%-?\s*(?:raw|verbatim)\b`)
	pluralEnding = regexp.MustCompile(`^(?:s|es|y|ies)$`)
)

// pairTags returns, for each tag, the index of its end tag or else 0. It makes Logic of both.
func pairTags(text string, tags Tags) []int {
	ends := make([]int, len(tags))
	nextEnd := map[string]int{} // by name, the next end tag that has no start yet
	following := 0              // the next end tag of any name
	var unclosed [][2]int       // each unpaired start tag of code, and the end tag after it
	paired := map[int]bool{}
	for i, tag := range slices.Backward(tags) {
		switch match := tagName.FindStringSubmatch(text[tag.Start:tag.End]); {
		case match == nil:
		case match[1] != "":
			nextEnd[match[2]], following, tags[i].Kind = i, i, Logic
		case nextEnd[match[2]] > 0:
			ends[i], tags[i].Kind, paired[nextEnd[match[2]]] = nextEnd[match[2]], Logic, true
			delete(nextEnd, match[2])
		case following > 0 && holdsCode.MatchString(text[tag.Start:tag.End]):
			unclosed = append(unclosed, [2]int{i, following})
		}
	}
	// Hugo lets an end tag of any name close a shortcode.
	for _, pair := range unclosed {
		if start, end := pair[0], pair[1]; !paired[end] {
			ends[start], tags[start].Kind, paired[end] = end, Logic, true
		}
	}
	return ends
}

// looksLikeCode reports whether most lines of a body read as code or settings. Fenced code has been blanked in it.
func looksLikeCode(body string) bool {
	balance := 0
	for line := range strings.Lines(body[:min(len(body), MaxRuleBytes)]) {
		if codeLine.MatchString(line) {
			balance++
		} else if strings.TrimSpace(line) != "" {
			balance--
		}
	}
	return balance > 0
}

// joinBodies makes one tag of each start tag, body and end tag whose body is not prose.
func joinBodies(text string, tags Tags) Tags {
	ends := pairTags(text, tags)
	var joined Tags
	for i := 0; i < len(tags); i++ {
		tag := tags[i]
		if ends[i] > 0 {
			start, body := text[tag.Start:tag.End], text[tag.End:tags[ends[i]].Start]
			joins := holdsCode.MatchString(start)
			switch {
			case rawStart.MatchString(start) && !strings.Contains(body, "\n"):
				joins, tag.Kind = true, Word
			case !joins && isShortcode(start) && looksLikeCode(body):
				joins, tag.Doubt = true, "the body of its shortcode looks like code"
			case holdsSetting.MatchString(start) && !strings.Contains(body, "<"):
				joins = true
				if ends[i] == i+1 && strings.Count(strings.TrimSpace(body), " ") > 1 {
					tag.Doubt = "the name of its block suggests a setting"
				}
			}
			if joins {
				i = ends[i]
				tag.End = tags[i].End
			}
		}
		// In file{% if n > 1 %}s{% endif %}, the s is no word to translate.
		if n := len(joined) - 1; n >= 0 && joined[n].Kind == Logic && tag.Kind == Logic &&
			pluralEnding.MatchString(text[joined[n].End:tag.Start]) {
			joined[n].End = tag.End
			continue
		}
		joined = append(joined, tag)
	}
	return joined
}

var (
	takesArguments = regexp.MustCompile(`^(?:\{\{[<%]|\{%-?\s*include\s)[^{}]*[>%]\}\}?$`)
	textArgument   = regexp.MustCompile(`\s(?:title|caption|alt|summary|description)="([^"\\<&\x60]+)"`)
)

// TextArguments returns the arguments of shortcodes and includes that people read, such as the caption of a figure.
func (t Tags) TextArguments(page string) []markup.Span {
	var arguments []markup.Span
	for _, tag := range t {
		if text := page[tag.Start:tag.End]; takesArguments.MatchString(text) {
			for _, match := range textArgument.FindAllStringSubmatchIndex(text, -1) {
				arguments = append(arguments, markup.Span{Start: tag.Start + match[2], End: tag.Start + match[3]})
			}
		}
	}
	return arguments
}
