package message

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"nmtx/internal/format/printf"
)

// A dialect is the syntax of one kind of format string.
type dialect struct {
	names     string         // its gettext flags, without "-format"
	special   string         // the characters that can start a directive
	directive *regexp.Regexp // anchored at the start
	// doubled holds the special characters that are written twice to stand for themselves.
	doubled string
	// keepsSingle says that a doubled character is read as one, but not written twice.
	keepsSingle bool
	// neutralize changes plain text that would be a directive, in a dialect that cannot escape it.
	neutralize func(string) string
	// lenient says that a special character which starts no directive is plain text, and not an error.
	lenient bool
	// positional matches the directives whose place in the message says which argument they take.
	positional *regexp.Regexp
	// number gives all the positional directives of a message their numbers, such as %2$s or {1}. It is nil if the
	// dialect has no numbers, and returns nil if these directives cannot take them.
	number func(directives []string) []string
	strict bool // a singular form must use all the positional arguments of the plural
	// mayOmit says whether a singular form may lack these named directives of the plural. Nil allows any.
	mayOmit func(directives []string) bool
}

func anchored(pattern string) *regexp.Regexp { return regexp.MustCompile(`^(?:` + pattern + `)`) }

func replacing(pattern, replacement string) func(string) string {
	compiled := regexp.MustCompile(pattern)
	return func(s string) string { return compiled.ReplaceAllString(s, replacement) }
}

// unnumbered matches a printf directive that has neither a number nor a name. %m takes no argument.
const unnumbered = `%[^m($][^$]*$`

// printfDialect completes a dialect whose directives start with %, given the pattern of any directive and the pattern
// of a positional directive.
func printfDialect(d dialect, directive, positional string) *dialect {
	d.special, d.doubled = "%", "%"
	d.directive, d.positional = anchored(directive), anchored(positional)
	return &d
}

var dialects = []*dialect{
	printfDialect(dialect{names: "c objc awk perl", number: printf.Number}, printf.InFormat, unnumbered),
	printfDialect(dialect{names: "javascript php tcl sh-printf", number: printf.Number, strict: true},
		printf.InFormat, unnumbered),
	printfDialect(dialect{names: "python", strict: true}, printf.InFormat, unnumbered),
	printfDialect(dialect{names: "lua elisp librep object-pascal gfc-internal", strict: true},
		`%(?:\d+:)?`+printf.Modifiers+`l?[A-Za-z]`, `%`),
	printfDialect(dialect{names: "gcc-internal", strict: true},
		`%(?:[<>']|(?:\d+\$)?[q+#lw]*(?:\.(?:\d+|\*(?:\d+\$)?))?[A-Za-z])`, `%`),
	printfDialect(dialect{names: "java-printf", number: numberJava, strict: true},
		`%(?:\d+\$|<)?[-#+ 0,(]*\d*(?:\.\d+)?[tT]?[A-Za-z]`, `%[^n$][^$]*$`),
	printfDialect(dialect{names: "go", number: numberGo, strict: true},
		`%[-+# 0]*(?:(?:\[\d+\])?\*|\d+)?(?:\.(?:(?:\[\d+\])?\*|\d*))?(?:\[\d+\])?[A-Za-z]`, `%`),
	printfDialect(dialect{names: "ruby", number: printf.Number, strict: true},
		`%(?:\{\w+\}|(?:<\w+>)?`+printf.Modifiers+`[A-Za-z])`, `%[^{<$]*$`),
	printfDialect(dialect{names: "boost", strict: true},
		`%(?:\d+%|\|[^|]*\||`+printf.Modifiers+`[hlL]*[A-Za-z])`, `%[^%$]*$`),
	{names: "smalltalk ycp", special: "%", doubled: "%", directive: anchored(`%[1-9]`)},
	{
		names: "qt qt-plural", special: "%", lenient: true, mayOmit: onlyQtCount,
		directive: anchored(`%L?(?:\d+|n)`), neutralize: replacing(`%(L?[\dn])`, "% $1"),
	},
	{
		names: "kde", special: "%", lenient: true, mayOmit: onlyOne,
		directive: anchored(`%\d+`), neutralize: neutralizeKDE,
	},
	{
		// These messages are XML, which stays well formed as long as its tags keep their order.
		names: "kde-kuit", special: "%<&", lenient: true, positional: regexp.MustCompile(`^<`),
		directive: anchored(`%\d+|<[^<>]*>|&#?\w+;`), neutralize: neutralizeKUIT, mayOmit: onlyOne,
	},
	{
		names: "python-brace csharp c++ rust", special: "{}", doubled: "{}", number: numberBraces,
		positional: regexp.MustCompile(`^\{[}:!]`),
		directive:  anchored(`\{(?:[^{}]|\{[^{}]*\})*\}`),
	},
	{
		names: "perl-brace", special: "{", lenient: true,
		directive: anchored(`\{[A-Za-z_]\w*\}`), neutralize: replacing(`\{([A-Za-z_]\w*)\}`, "($1)"),
	},
	{
		names: "java", special: "{}'", doubled: "'", neutralize: strings.NewReplacer("{", "(", "}", ")").Replace,
		directive: anchored(`\{\d(?:[^{}]|\{[^{}]*\})*\}`),
	},
	{names: "sh", special: "$", directive: anchored(`\$(?:[A-Za-z_]\w*|\{\w+\})`), neutralize: replacing(`\$`, "＄")},
	{
		names: "lisp scheme", special: "~", doubled: "~", positional: regexp.MustCompile(`^~`), strict: true,
		directive: anchored(`~[\d,]*[:@]*[AaSsDdBbOoXxFfCc%&]`),
	},
}

var (
	neutralizeKDE = replacing(`%(\d)`, "% $1")
	kuitEntity    = replacing(`&([^\s&;]*;)`, "&amp;$1")
	kuitBrackets  = strings.NewReplacer("<", "&lt;", ">", "&gt;")
)

func neutralizeKUIT(s string) string { return kuitBrackets.Replace(kuitEntity(neutralizeKDE(s))) }

func onlyOne(directives []string) bool { return len(directives) == 1 }

func onlyQtCount(directives []string) bool {
	return onlyOne(directives) && strings.HasSuffix(directives[0], "n")
}

// numberJava numbers Java's directives, unless one repeats the argument of the directive before it.
func numberJava(directives []string) []string {
	if strings.Contains(strings.Join(directives, ""), "<") {
		return nil
	}
	return printf.Number(directives)
}

// numberGo turns %5d into %5[1]d. An index or a * would shift the arguments after it, so then it numbers none.
func numberGo(directives []string) []string {
	if strings.ContainsAny(strings.Join(directives, ""), "[*") {
		return nil
	}
	numbered := make([]string, len(directives))
	for i, d := range directives {
		numbered[i] = fmt.Sprintf("%s[%d]%s", d[:len(d)-1], i+1, d[len(d)-1:])
	}
	return numbered
}

// numberBraces turns {} and {:5} into {0} and {1:5}, unless a width or precision takes an argument of its own.
func numberBraces(directives []string) []string {
	numbered := make([]string, len(directives))
	for i, d := range directives {
		if strings.Contains(d[1:], "{") || strings.Contains(d, ".*") {
			return nil
		}
		numbered[i] = "{" + strconv.Itoa(i) + d[1:]
	}
	return numbered
}
