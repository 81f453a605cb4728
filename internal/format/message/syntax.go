package message

import (
	"slices"
	"strings"

	"nmtx/internal/format/markup"
)

// A Syntax is the dialects that a message is flagged with. No two share a special character.
type Syntax []*dialect

// SyntaxOf returns the syntax for an entry's flags, or false if a flag is unknown or two conflict.
func SyntaxOf(flags []string) (Syntax, bool) {
	var syntax Syntax
	for _, flag := range flags {
		name, isFormat := strings.CutSuffix(strings.TrimPrefix(flag, "possible-"), "-format")
		if !isFormat || strings.HasPrefix(name, "no-") || strings.HasPrefix(name, "impossible-") {
			continue
		}
		hasName := func(d *dialect) bool { return slices.Contains(strings.Fields(d.names), name) }
		at := slices.IndexFunc(dialects, hasName)
		if at < 0 {
			return nil, false
		}
		other := syntax.dialectOf(dialects[at].special[0])
		if other == nil {
			syntax = append(syntax, dialects[at])
		} else if other != dialects[at] {
			return nil, false
		}
	}
	return syntax, true
}

// dialectOf returns the dialect in which c is special, or nil.
func (s Syntax) dialectOf(c byte) *dialect {
	for _, d := range s {
		if strings.IndexByte(d.special, c) >= 0 {
			return d
		}
	}
	return nil
}

// maxDirectiveBytes bounds the search for the end of a directive.
const maxDirectiveBytes = 500

func (d *dialect) directiveAtStart(s string) string {
	return d.directive.FindString(s[:min(len(s), maxDirectiveBytes)])
}

// parse marks a message's directives and decodes its escapes. It returns false if the message is not valid.
func (s Syntax) parse(message string) (markup.Text, bool) {
	var b markup.Builder
	for len(message) > 0 {
		d := s.dialectOf(message[0])
		first := message[:1]
		size := 1
		switch {
		case d == nil:
			b.Plain(first)
		case strings.Contains(d.doubled, first) && strings.HasPrefix(message[1:], first):
			b.Plain(first)
			size = 2
		case d.directiveAtStart(message) != "":
			size = len(d.directiveAtStart(message))
			b.Standalone(message[:size])
		case d.lenient:
			b.Plain(first)
		default:
			return markup.Text{}, false
		}
		message = message[size:]
	}
	return b.Text(), true
}

func (s Syntax) isPositional(part markup.Part) bool {
	d := s.dialectOf(part.String[0])
	return d.positional != nil && d.positional.MatchString(part.String)
}

// directives returns the positional directives of t in order, and the others sorted and without repeats.
func (s Syntax) directives(t markup.Text) (positional, named []string) {
	for _, part := range t.MarkParts() {
		if s.isPositional(part) {
			positional = append(positional, part.String)
		} else {
			named = append(named, part.String)
		}
	}
	slices.Sort(named)
	return positional, slices.Compact(named)
}

// CanStandFor reports whether the singular m takes the same arguments as its plural. With mayOmit, it may also take
// fewer, as far as its dialects allow.
func (m *Message) CanStandFor(plural *Message, mayOmit bool) bool {
	positional, named := m.syntax.directives(m.text)
	allPositional, allNamed := m.syntax.directives(plural.text)
	if slices.Equal(positional, allPositional) && slices.Equal(named, allNamed) {
		return true
	}
	omitted := slices.DeleteFunc(slices.Clone(allNamed), func(name string) bool {
		_, used := slices.BinarySearch(named, name)
		return used
	})
	isSubset := len(named)+len(omitted) == len(allNamed)
	isPrefix := slices.Equal(positional, allPositional[:min(len(positional), len(allPositional))])
	forbids := func(d *dialect) bool {
		return d.strict && len(positional) < len(allPositional) || d.mayOmit != nil && !d.mayOmit(omitted)
	}
	return mayOmit && isSubset && isPrefix && !slices.ContainsFunc(m.syntax, forbids)
}

// format writes a translation as a format string.
// It returns false in the rare case that the result would be read with other directives.
func (s Syntax) format(t markup.Text) (string, bool) {
	t = t.MapPlain(s.escape)
	var b markup.Builder
	previous := "" // the directive before this part
	for part := range t.Parts() {
		// A digit after %1, or a letter after $name, would become part of it.
		if previous != "" && s.dialectOf(previous[0]).directiveAtStart(previous+part.String) != previous {
			b.Plain(" ")
		}
		b.Add(part)
		previous = ""
		if part.Kind != markup.Plain {
			previous = part.String
		}
	}
	t = b.Text()
	read, valid := s.parse(t.String)
	// Escaping may add entities, which take no argument.
	isEntity := func(mark markup.Part) bool { return mark.String[0] == '&' }
	written, found := slices.DeleteFunc(t.MarkParts(), isEntity), slices.DeleteFunc(read.MarkParts(), isEntity)
	sameBytes := func(a, b markup.Part) bool { return a.String == b.String }
	return t.String, valid && slices.EqualFunc(written, found, sameBytes)
}

func (s Syntax) escape(plain string) string {
	for _, d := range s {
		for _, c := range strings.Split(d.doubled, "") {
			if !d.keepsSingle {
				plain = strings.ReplaceAll(plain, c, c+c)
			}
		}
		if d.neutralize != nil {
			plain = d.neutralize(plain)
		}
	}
	return plain
}

// keepArguments numbers the positional directives of a dialect if they have changed places. If that dialect has no
// numbers it puts them back in order, and reports that they may now stand beside the wrong words.
func (s Syntax) keepArguments(t markup.Text) (kept markup.Text, misplaced bool) {
	for _, d := range s {
		isOurs := func(part markup.Part) bool { return s.dialectOf(part.String[0]) == d && s.isPositional(part) }
		ordered := markup.InSourceOrder(t, isOurs)
		if ordered.Equal(t) {
			continue
		}
		var directives []string
		index := map[int]int{} // from a mark's ID to its place in directives
		for _, part := range ordered.MarkParts() {
			if isOurs(part) {
				index[part.ID] = len(directives)
				directives = append(directives, part.String)
			}
		}
		if d.number == nil || d.number(directives) == nil {
			t, misplaced = ordered, true
			continue
		}
		numbered := d.number(directives)
		t = t.Map(func(part markup.Part) markup.Part {
			if i, found := index[part.ID]; found {
				part.String = numbered[i]
			}
			return part
		})
	}
	return t, misplaced
}
