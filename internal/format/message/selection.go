package message

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"nmtx/internal/format/markup"
	"nmtx/internal/format/parse"
	"nmtx/internal/format/plurals"
)

// This file reads the arguments that select one of several texts: ICU's plural and select, and MessageFormat's choice.

// A selection is an argument with branches.
type selection struct {
	markup.Span        // its bytes in the message, with its braces
	kind, name  string // such as plural, and the argument's name
	head, tail  string // what comes before the first branch, and after the last
	branches    []branch
}

// A branch is one text of a selection.
type branch struct {
	selector    string // such as few, =0, or a choice's 1<
	space, open string // what comes before the selector, and between that and the text
	text        string
	value       *Value
}

const choice = "choice"

var (
	selectionHead = regexp.MustCompile(
		`\{\s*([\pL\d_.]+)\s*,\s*(plural|selectordinal|select|choice)\s*,(?:\s*offset:\s*\d+)?`)
	branchHead = anchored(`(\s*)(=-?[\d.]+|[\pL\d_-]+)(\s*\{)`)
	choiceHead = anchored(`\s*-?[\d.∞]+\s*[#<≤]`)
	quoted     = anchored(`''|` + quotedSyntax)
	// choiceText matches the text of a choice's branch, which ends at a bar that is not between apostrophes.
	choiceText = anchored(`(?:'[^']*'|[^|])*`)
)

// HasSelection reports whether a message has an ICU plural or select, or a choice.
func HasSelection(text string) bool { return selectionHead.MatchString(text) }

// closingBrace returns the offset of the brace that closes the one before text[from], or -1.
func closingBrace(text string, from int) int {
	for at, depth := from, 0; at < len(text); at++ {
		switch text[at] {
		case '\'':
			at += max(0, len(quoted.FindString(text[at:min(len(text), at+maxDirectiveBytes)]))-1)
		case '{':
			depth++
		case '}':
			if depth == 0 {
				return at
			}
			depth--
		}
	}
	return -1
}

// findSelections returns the outermost selections of a message, or false if one is malformed.
func findSelections(text string) ([]selection, bool) {
	var found []selection
	for at := 0; ; at = found[len(found)-1].End {
		head := selectionHead.FindStringSubmatch(text[at:])
		if head == nil {
			return found, true
		}
		start := at + strings.Index(text[at:], head[0])
		end := closingBrace(text, start+1)
		if end < 0 {
			return nil, false
		}
		s := selection{Span: markup.Span{Start: start, End: end + 1}, head: head[0], name: head[1], kind: head[2]}
		read := s.readBranches
		if s.kind == choice {
			read = s.readChoices
		}
		s.tail = read(text[start+len(s.head):end]) + "}"
		if len(s.branches) == 0 || strings.TrimSpace(s.tail) != "}" {
			return nil, false
		}
		found = append(found, s)
	}
}

// readBranches reads the branches of an ICU argument, and returns what is left.
func (s *selection) readBranches(rest string) string {
	for {
		head := branchHead.FindStringSubmatch(rest)
		if head == nil {
			return rest
		}
		end := closingBrace(rest, len(head[0]))
		if end < 0 {
			return rest
		}
		b := branch{space: head[1], selector: head[2], open: head[3], text: rest[len(head[0]):end]}
		s.branches, rest = append(s.branches, b), rest[end+1:]
	}
}

var (
	choiceQuotes = strings.NewReplacer("''", "'", "'", "")
)

// readChoices reads the branches of a choice, and returns what is left. ChoiceFormat takes one level of apostrophes off
// a branch, and MessageFormat another if the branch has an argument. Each branch is kept as a text for the latter.
func (s *selection) readChoices(rest string) string {
	for choiceHead.MatchString(rest) {
		b := branch{selector: choiceHead.FindString(rest)}
		written := choiceText.FindString(rest[len(b.selector):])
		rest = strings.TrimPrefix(rest[len(b.selector)+len(written):], "|")
		b.text = choiceQuotes.Replace(written)
		if !strings.Contains(b.text, "{") {
			b.text = strings.ReplaceAll(b.text, "'", "''")
		}
		s.branches = append(s.branches, b)
	}
	return rest
}

// write returns the selection with a text for each branch.
func (s selection) write(texts []string) string {
	var written []string
	for i, b := range s.branches {
		if s.kind != choice {
			written = append(written, b.space+b.selector+b.open+texts[i]+"}")
			continue
		}
		text := texts[i]
		if !strings.Contains(text, "{") {
			text = strings.ReplaceAll(text, "''", "'")
		}
		if i > 0 {
			b.selector = "|" + b.selector
		}
		written = append(written, b.selector+escapeChoice(text))
	}
	return s.head + strings.Join(written, "") + s.tail
}

// choiceSyntax matches a run of the characters that ChoiceFormat reads, with any apostrophes among them.
var choiceSyntax = regexp.MustCompile(`[|#<≤][|#<≤']*|'`)

func escapeChoice(text string) string {
	return choiceSyntax.ReplaceAllStringFunc(text, func(run string) string {
		if run == "'" {
			return "''"
		}
		return "'" + strings.ReplaceAll(run, "'", "''") + "'"
	})
}

var cannotMove = regexp.MustCompile(`#|^'|'$|'[{}]`)

// takeIn moves the text around the only selection of a message into each of its branches, so that these are whole
// sentences. It reports whether it could: a # would change its meaning, and an apostrophe might start to quote.
func (s *selection) takeIn(message string) bool {
	before, after := message[:s.Start], message[s.End:]
	outer := markup.Text{String: before + after}
	if !outer.HasLetters() || cannotMove.MatchString(before) || cannotMove.MatchString(after) {
		return false
	}
	for i := range s.branches {
		s.branches[i].text = before + s.branches[i].text + after
	}
	return true
}

// slot returns the argument that stands for a message's i-th selection while the text around that is translated.
func slot(i int) string { return fmt.Sprintf("{%d}", 9000+i) }

// addBranches gives each branch of a selection its value. A plural first gets the branches of the target language.
func (c *Catalog) addBranches(s *selection, outer place) {
	inner := outer
	inner.depth++
	if s.kind == "plural" || s.kind == "selectordinal" {
		inner.dialect, inner.count, inner.number = icuInPlural, count{}, ""
	}
	if s.kind == "selectordinal" {
		c.Warn(outer.at, OrdinalWarning)
	}
	if s.kind == "plural" && c.addPluralBranches(s, inner) {
		return
	}
	for i, b := range s.branches {
		if s.kind == choice {
			inner.count, inner.number = s.choiceSample(i)
		}
		s.branches[i].value = c.addValue(b.text, inner)
	}
}

// choiceSample returns the count of a choice's branch, and a number that chooses the branch.
func (s selection) choiceSample(i int) (count, string) {
	limit := func(b branch) (int, error) {
		n, err := strconv.Atoi(strings.Trim(b.selector, " #<≤"))
		if strings.HasSuffix(b.selector, "<") {
			n++
		}
		return n, err
	}
	n, err := limit(s.branches[i])
	if i == len(s.branches)-1 && n > 0 {
		n = max(n, 35)
	}
	directive := regexp.MustCompile(`\{` + regexp.QuoteMeta(s.name) + `(?:, ?number(?:, ?integer)?)?\}`)
	if err != nil || n < 0 {
		return count{}, ""
	}
	return count{directive: directive.FindString(s.branches[i].text)}, strconv.Itoa(n)
}

// addPluralBranches replaces the branches of a plural's categories by those of the target language. Branches for
// exact numbers, such as =0, stay. It reports false if there is no branch for a category.
func (c *Catalog) addPluralBranches(s *selection, inner place) bool {
	var exact, named []branch
	var texts []parse.Text
	for _, b := range s.branches {
		if strings.HasPrefix(b.selector, "=") {
			exact = append(exact, b)
		} else {
			named, texts = append(named, b), append(texts, parse.Text{Category: b.selector, String: b.text})
		}
	}
	if len(named) == 0 {
		return false
	}
	hasBranch := func(selector string) bool {
		return slices.ContainsFunc(s.branches, func(b branch) bool { return b.selector == selector })
	}
	for _, b := range exact {
		if b.selector == "=1" && !hasBranch("one") { // it is the source's singular
			named, texts = append(named, b), append(texts, parse.Text{Category: "one", String: b.text})
		}
	}
	source := newPluralSource(texts, inner.syntaxOf(c), c.Source.Options.SourceLang)
	for _, mark := range source.marked[source.indexFor("32")].MarkParts() {
		if source.count.directive != "#" && strings.Trim(mark.String, "{ }") == s.name {
			source.count = count{directive: mark.String}
		}
	}
	var branches []branch
	for _, b := range exact {
		own := inner
		if n := b.selector[1:]; number.FindString(n) == n && !strings.Contains(s.head, "offset") {
			own.count, own.number = source.count, n
		}
		b.value = c.addValue(b.text, own)
		branches = append(branches, b)
	}
	forms := slices.DeleteFunc(c.formsFor(texts), func(form plurals.Form) bool {
		return !hasBranch(form.Category) && len(form.Numbers) == 1 && hasBranch("="+form.Numbers[0])
	})
	for _, form := range c.addForms(source, forms, inner) {
		b := named[form.Source]
		b.selector, b.value = form.Category, form.Value
		branches = append(branches, b)
	}
	for i := range branches {
		branches[i].space = s.branches[min(i, len(s.branches)-1)].space
	}
	s.branches = branches
	return true
}
