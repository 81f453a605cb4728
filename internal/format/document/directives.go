package document

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"nmtx/internal/format/markup"
)

// This file keeps a message that is flagged c-format, or the like, a valid format string.

// A dialect is the syntax of one kind of format string.
type dialect struct {
	names     string         // its flags, without "-format"
	special   string         // the characters that can start a directive
	directive *regexp.Regexp // anchored at the start
	// doubled holds the special characters that are written twice to stand for themselves.
	doubled string
	// defuse changes plain text that would be a directive, in a dialect that cannot escape it.
	// If lenient is set, a special character that starts no directive is plain text.
	defuse  func(string) string
	lenient bool
	// positional matches the directives whose place in the message says which argument they take.
	positional *regexp.Regexp
	numbered   bool // it has %2$s
	strict     bool // a singular form must use all the positional arguments of the plural
	// mayOmit says whether a singular form may lack these other directives of the plural. Nil allows any.
	mayOmit func(directives []string) bool
}

func anchored(pattern string) *regexp.Regexp { return regexp.MustCompile(`^(?:` + pattern + `)`) }

func replacing(pattern, replacement string) func(string) string {
	compiled := regexp.MustCompile(pattern)
	return func(s string) string { return compiled.ReplaceAllString(s, replacement) }
}

const (
	printfWidth     = `(?:\*(?:\d+\$)?|\d+)?`
	printfModifiers = `(?:\d+\$)?[-+ #0'I]*` + printfWidth + `(?:\.` + printfWidth + `)?`
)

var (
	// printfPositional matches a directive that has neither a number nor a name.
	printfPositional = regexp.MustCompile(`^%(?:[^m($][^$]*)$`)
	bracesToBrackets = strings.NewReplacer("{", "(", "}", ")").Replace
)

var dialects = []*dialect{
	{
		names: "c objc awk perl", special: "%", doubled: "%", positional: printfPositional, numbered: true,
		directive: anchored(`%` + printfModifiers + `(?:<PRI\w+>|(?:hh|ll|[hlLqjzZt])?[A-Za-z@])`),
	},
	{
		names: "javascript php tcl", special: "%", doubled: "%", positional: printfPositional, numbered: true,
		directive: anchored(`%` + printfModifiers + `[hl]?[A-Za-z]`), strict: true,
	},
	{
		names: "python", special: "%", doubled: "%", positional: printfPositional, strict: true,
		directive: anchored(`%(?:\([^()]*\))?` + printfModifiers + `[hlL]?[A-Za-z]`),
	},
	{
		names: "lua elisp librep object-pascal gfc-internal", special: "%", doubled: "%", strict: true,
		directive: anchored(`%(?:\d+:)?` + printfModifiers + `l?[A-Za-z]`), positional: regexp.MustCompile(`^%`),
	},
	{
		names: "gcc-internal", special: "%", doubled: "%", positional: regexp.MustCompile(`^%`), strict: true,
		directive: anchored(`%(?:[<>']|(?:\d+\$)?[q+#lw]*(?:\.(?:\d+|\*(?:\d+\$)?))?[A-Za-z])`),
	},
	{
		names: "java-printf", special: "%", doubled: "%", positional: regexp.MustCompile(`^%`), strict: true,
		directive: anchored(`%(?:\d+\$|<)?[-#+ 0,(]*\d*(?:\.\d+)?[tT]?[A-Za-z]`),
	},
	{
		names: "ruby", special: "%", doubled: "%", positional: regexp.MustCompile(`^%[^{<$]*$`), strict: true,
		directive: anchored(`%(?:\{\w+\}|(?:<\w+>)?` + printfModifiers + `[A-Za-z])`),
	},
	{
		names: "boost", special: "%", doubled: "%", positional: regexp.MustCompile(`^%[^%$]*$`), strict: true,
		directive: anchored(`%(?:\d+%|\|[^|]*\||` + printfModifiers + `[hlL]*[A-Za-z])`),
	},
	{names: "smalltalk ycp", special: "%", doubled: "%", directive: anchored(`%[1-9]`)},
	{
		names: "qt qt-plural", special: "%", lenient: true, mayOmit: onlyQtCount,
		directive: anchored(`%L?(?:\d+|n)`), defuse: replacing(`%(L?[\dn])`, "% $1"),
	},
	{names: "kde", special: "%", lenient: true, mayOmit: onlyOne, directive: anchored(`%\d+`), defuse: defuseKDE},
	{
		// These messages are XML, which stays well formed as long as its tags keep their order.
		names: "kde-kuit", special: "%<&", lenient: true, positional: regexp.MustCompile(`^<`),
		directive: anchored(`%\d+|<[^<>]*>|&#?\w+;`), defuse: defuseKUIT, mayOmit: onlyOne,
	},
	{
		names: "python-brace csharp", special: "{}", doubled: "{}", positional: regexp.MustCompile(`^\{[}:!]`),
		directive: anchored(`\{(?:[^{}]|\{[^{}]*\})*\}`),
	},
	{
		names: "perl-brace", special: "{", lenient: true,
		directive: anchored(`\{[A-Za-z_]\w*\}`), defuse: replacing(`\{([A-Za-z_]\w*)\}`, "($1)"),
	},
	{
		names: "java", special: "{}'", doubled: "'", defuse: bracesToBrackets,
		directive: anchored(`\{\d(?:[^{}]|\{[^{}]*\})*\}`),
	},
	{names: "sh", special: "$", directive: anchored(`\$(?:[A-Za-z_]\w*|\{\w+\})`), defuse: replacing(`\$`, "＄")},
	{
		names: "lisp scheme", special: "~", doubled: "~", positional: regexp.MustCompile(`^~`), strict: true,
		directive: anchored(`~[\d,]*[:@]*[AaSsDdBbOoXxFfCc%&]`),
	},
}

var (
	defuseKDE    = replacing(`%(\d)`, "% $1")
	kuitEntity   = replacing(`&([^\s&;]*;)`, "&amp;$1")
	kuitBrackets = strings.NewReplacer("<", "&lt;", ">", "&gt;")
)

func defuseKUIT(s string) string { return kuitBrackets.Replace(kuitEntity(defuseKDE(s))) }

func onlyOne(directives []string) bool { return len(directives) == 1 }

func onlyQtCount(directives []string) bool {
	return onlyOne(directives) && strings.HasSuffix(directives[0], "n")
}

// A formatSyntax is the dialects that a message is flagged with. No two share a special character.
type formatSyntax []*dialect

// formatSyntaxOf returns the syntax for an entry's flags, or false if they are unknown or at odds.
func formatSyntaxOf(flags []string) (formatSyntax, bool) {
	var syntax formatSyntax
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
func (s formatSyntax) dialectOf(c byte) *dialect {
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
func (s formatSyntax) parse(message string) (markup.Text, bool) {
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

func (s formatSyntax) isPositional(part markup.Part) bool {
	d := s.dialectOf(part.String[0])
	return d.positional != nil && d.positional.MatchString(part.String)
}

// directives returns the positional directives of t in order, and the others sorted and without repeats.
func (s formatSyntax) directives(t markup.Text) (positional, named []string) {
	for part := range t.Parts() {
		switch {
		case part.Kind == markup.Plain:
		case s.isPositional(part):
			positional = append(positional, part.String)
		default:
			named = append(named, part.String)
		}
	}
	slices.Sort(named)
	return positional, slices.Compact(named)
}

// canStandFor reports whether a singular takes the same arguments as its plural or, if it may, only fewer.
func (s formatSyntax) canStandFor(singular, plural markup.Text, mayOmit bool) bool {
	positional, named := s.directives(singular)
	allPositional, allNamed := s.directives(plural)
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
	return mayOmit && isSubset && isPrefix && !slices.ContainsFunc(s, forbids)
}

// format writes a translation as a format string that takes its source's arguments.
// It returns false in the rare case that the result would be read with other directives.
func (s formatSyntax) format(t markup.Text) (string, bool) {
	t = s.keepArguments(t).MapPlain(s.escape)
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
	return t.String, valid && slices.Equal(marksButEntities(t), marksButEntities(read))
}

// marksButEntities returns the bytes of the marks in order. Escaping may add entities, which take no argument.
func marksButEntities(t markup.Text) []string {
	var marks []string
	for part := range t.Parts() {
		if part.Kind != markup.Plain && part.String[0] != '&' {
			marks = append(marks, part.String)
		}
	}
	return marks
}

func (s formatSyntax) escape(plain string) string {
	for _, d := range s {
		for _, c := range strings.Split(d.doubled, "") {
			plain = strings.ReplaceAll(plain, c, c+c)
		}
		if d.defuse != nil {
			plain = d.defuse(plain)
		}
	}
	return plain
}

// keepArguments numbers positional directives that have changed places or, in a dialect
// that has no numbers, puts them back in order.
func (s formatSyntax) keepArguments(t markup.Text) markup.Text {
	canNumber := func(part markup.Part) bool { return s.dialectOf(part.String[0]).numbered }
	t = inSourceOrder(t, func(part markup.Part) bool { return s.isPositional(part) && !canNumber(part) })
	var directives []markup.Part
	for part := range t.Parts() {
		if part.Kind != markup.Plain && s.isPositional(part) && canNumber(part) {
			directives = append(directives, part)
		}
	}
	byID := func(a, b markup.Part) int { return a.ID - b.ID }
	if slices.IsSortedFunc(directives, byID) {
		return t
	}
	slices.SortFunc(directives, byID)
	numbered := map[int]string{}
	var arguments argumentCounter
	for _, directive := range directives {
		numbered[directive.ID] = arguments.number(directive.String)
	}
	var b markup.Builder
	for part := range t.Parts() {
		if directive, ok := numbered[part.ID]; ok {
			part.String = directive
		}
		b.Add(part)
	}
	return b.Text()
}

// An argumentCounter is the number of arguments that the directives of a printf format have taken so far.
type argumentCounter int

// number returns the format's next directive with the number of its argument, such as %2$s for %s.
func (c *argumentCounter) number(directive string) string {
	next := func() string {
		*c++
		return strconv.Itoa(int(*c)) + "$"
	}
	// Each * takes an argument of its own, before the one that is printed.
	pieces := strings.SplitAfter(directive[1:], "*")
	for i := range len(pieces) - 1 {
		pieces[i] += next()
	}
	return "%" + next() + strings.Join(pieces, "")
}
