package message

import (
	"regexp"
	"slices"
	"strings"

	"nmtx/internal/format/printf"
)

// This file holds the syntaxes of the platforms whose files do not say which strings are format strings.

const (
	// javaDirective leaves out the flag " ", so that "50% of" holds none.
	javaDirective  = `%(?:(?:\d+\$|<)?[-#+0,(]*\d*(?:\.\d+)?(?:[tT][A-Za-z]|[bBhHsScCdoxXeEfgGaAn]))`
	javaPositional = `%[^n$][^$]*$`
	// androidGuard matches an <xliff:g>, whose content is not to be translated.
	androidGuard = `<\w+:g\b[^<>]*>[^<>]*</\w+:g>`
	// androidVariable matches an entity, and an argument of TextUtils.expandTemplate.
	androidVariable = `&[A-Za-z_][\w.-]*;|\^[1-9]`
	// LinkedMessage matches Vue's reference to another message: @:common.save.
	LinkedMessage = `@(?:\.[a-z]+)?:[\w.-]*\w`
	// appleDirective also matches the variables of plurals, and the %arg that is the number inside one.
	appleDirective = `%arg|%(?:\d+\$)?#@\w+@|` + printf.InProse
	// bracedArgument matches {name} and {0, number, percent}.
	bracedArgument = `\{\s*[\pL\d_.]+\s*(?:,(?:[^{}]|\{[^{}]*\})*)?\}`
	// quotedSyntax matches braces that apostrophes make plain text in MessageFormat and ICU.
	quotedSyntax = `'[{}][^']*'`
)

var (
	unnumberedJava = regexp.MustCompile(`%[-#+0,(]*\d*(?:\.\d+)?[A-Za-mo-z]`)

	javaPrintf = printfDialect(dialect{number: numberJava}, javaDirective, javaPositional)
	android    = &dialect{
		special: "%<&^", doubled: "%", lenient: true, number: numberInGuards,
		directive:  anchored(javaDirective + `|` + androidGuard + `|` + androidVariable),
		positional: anchored(javaPositional + `|<[^>]*>[^<]*` + unnumberedJava.String()),
	}
	apple = printfDialect(dialect{number: printf.Number}, appleDirective, `%(?:[^a$][^$]*|a)$`)
	// appleInflection is the Markdown with which Foundation makes words agree: ^[%lld item](inflect: true).
	appleInflection = &dialect{
		special: "^]", lenient: true, directive: anchored(`\^\[|\]\(\w+: ?\w+\)`), positional: anchored(`.`),
	}
	plainPrintf = printfDialect(dialect{number: printf.Number}, printf.InProse, unnumbered)

	// messageFormat is Java's MessageFormat. A lone apostrophe in a source is taken for the mistake that it usually is.
	messageFormat = &dialect{
		special: "{}'", doubled: "'", lenient: true, neutralize: bracesToBrackets.Replace,
		directive: anchored(`\{\d+(?:,(?:[^{}]|\{[^{}]*\})*)?\}|` + quotedSyntax),
	}
	// looseMessageFormat writes curly apostrophes, which mean the same whether or not a program doubles straight ones.
	looseMessageFormat = &dialect{
		special: "{}'", doubled: "'", keepsSingle: true, lenient: true, directive: messageFormat.directive,
		neutralize: func(s string) string { return bracesToBrackets.Replace(curlApostrophes(s)) },
	}
	// icu is the text of an ICU message outside its plurals, and icuInPlural that of a plural's branch.
	icu         = icuDialect("{}'", bracesToBrackets.Replace)
	icuInPlural = icuDialect("{}'#", strings.NewReplacer("{", "(", "}", ")", "#", "＃").Replace)

	// template holds the placeholders of Rails, Symfony, i18next, Hugo and their like, which have no escapes.
	template = &dialect{
		special: "%{$@", lenient: true,
		directive: anchored(`%\{\w+\}|%<\w+>(?:[-+#0\d.]*[a-z])?|%[a-z_]{2,}%|\{\{[^{}]*\}\}|\$t\([^()]*\)|` +
			LinkedMessage + `|` + bracedArgument),
	}
	// noBraces keeps a text from gaining an argument of MessageFormat.
	noBraces = &dialect{
		special: "{", lenient: true, directive: messageFormat.directive, neutralize: bracesToBrackets.Replace,
	}
	// xmlCodes is for a message that is still XML, with an empty element for each placeholder.
	xmlCodes = &dialect{
		special: "<&", lenient: true, directive: anchored(`<[^<>]*>|&#?\w+;`), positional: anchored(`<[^>]*[^/]>|` +
			`<x id="(?:START|CLOSE)_`),
		neutralize: strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace,
	}
)

var (
	bracesToBrackets = strings.NewReplacer("{", "(", "}", ")")
	curlOpening      = replacing(`([\s(\[])'`, "$1‘")
	// curlQuoting changes the apostrophes that could quote ICU's syntax: one before a directive, and two in a row.
	curlQuoting = replacing(`'('|[<>|]|$)`, "’$1")
)

func curlApostrophes(s string) string { return strings.ReplaceAll(curlOpening(s), "'", "’") }

func icuDialect(special string, neutralize func(string) string) *dialect {
	return &dialect{
		special: special, doubled: "'", keepsSingle: true, lenient: true,
		directive:  anchored(`#|'#'|` + bracedArgument + `|` + quotedSyntax),
		neutralize: func(s string) string { return curlQuoting(curlQuoting(neutralize(s))) },
	}
}

// numberInGuards is numberJava for directives of which some lie inside an <xliff:g>.
func numberInGuards(marks []string) []string {
	var directives []string
	for _, mark := range marks {
		found := unnumberedJava.FindAllString(mark[strings.IndexByte(mark, '>')+1:], -1)
		if len(found) != 1 {
			return nil
		}
		directives = append(directives, found[0])
	}
	numbered := printf.Number(directives)
	for i, mark := range marks {
		at := strings.LastIndex(mark, directives[i])
		numbered[i] = mark[:at] + numbered[i] + mark[at+len(directives[i]):]
	}
	return numbered
}

// printfFor returns a dialect of printf for a text that is a format string. For any other text, in which a percent
// sign is written once, it returns a dialect that only keeps the translation from gaining a directive.
func printfFor(d *dialect, text string) *dialect {
	directives := strings.Split(strings.ReplaceAll(text, "%%", ""), "%")[1:]
	isStray := func(rest string) bool { return d.directiveAtStart("%"+rest[:min(len(rest), maxDirectiveBytes)]) == "" }
	if strings.Contains(text, "%") && !slices.ContainsFunc(directives, isStray) {
		return d
	}
	loose := *d
	loose.lenient, loose.keepsSingle, loose.neutralize = true, true, separatePercent
	return &loose
}

var separatePercent = replacing(`%+([\w@#])`, "% $1")

// Android returns the syntax of a string resource, whose tags are part of the text.
func Android(text string) Syntax { return Syntax{printfFor(android, text)} }

// Apple returns the syntax of a string for Foundation or SwiftUI.
func Apple(text string) Syntax { return Syntax{printfFor(apple, text), appleInflection} }

// AppleVariable returns the syntax of a form of a variable. Its directives cannot be numbered, since they count on
// from those of the string that holds the variable.
func AppleVariable(text string) Syntax {
	d := *printfFor(apple, text)
	d.number = nil
	return Syntax{&d, appleInflection}
}

// Qt returns the syntax of a text for QString::arg.
func Qt(string) Syntax {
	syntax, _ := SyntaxOf([]string{"qt-format"})
	return syntax
}

// Template returns the syntax of a text in YAML or JSON, where each framework has placeholders of its own.
func Template(text string) Syntax {
	if directives, isFormat := printf.Arguments(text); isFormat && len(directives) > 0 {
		if !namedInPercents.MatchString(text) {
			return Syntax{plainPrintf}
		}
	}
	return Syntax{template}
}

// XMLCodes returns the syntax of a text that is XML, and may have the placeholders of any program.
func XMLCodes(string) Syntax { return Syntax{xmlCodes, anyDirective[0]} }

var (
	namedInPercents = regexp.MustCompile(`%[a-z_]{2,}%`)
	javaArgument    = regexp.MustCompile(`\{\d+[,}]`)
	// foreignBraces matches the start of a ${name} or the like, which MessageFormat would refuse.
	foreignBraces = regexp.MustCompile(`(?:^|[^'])\{(?:\D|$)`)
	doubledInWord = regexp.MustCompile(`\pL''\pL`)
)

// Java returns the function that gives the syntax of each value of a resource bundle, by the evidence of them all.
// Most programs pass only the values with arguments to MessageFormat, which needs apostrophes doubled. Some pass all,
// and some double the apostrophes themselves.
func Java(values []string) func(text string) Syntax {
	var withArguments, without int // how many more values double their apostrophes than do not
	for _, value := range values {
		vote := 0
		if strings.Contains(strings.ReplaceAll(value, "''", ""), "'") {
			vote = -1
		} else if strings.Contains(value, "''") {
			vote = 1
		}
		if javaArgument.MatchString(value) {
			withArguments += vote
		} else if vote < 0 || doubledInWord.MatchString(value) {
			without += vote
		}
	}
	return func(text string) Syntax {
		switch hasArgument := javaArgument.MatchString(text); {
		case foreignBraces.MatchString(text) && !HasSelection(text):
			return Syntax{template}
		case hasArgument && withArguments < 0:
			return Syntax{looseMessageFormat}
		case hasArgument || without > 0 || doubledInWord.MatchString(text):
			return Syntax{messageFormat}
		case !strings.ContainsAny(text, "{}"):
			return Syntax{printfFor(javaPrintf, text), noBraces}
		}
		return Syntax{printfFor(javaPrintf, text)}
	}
}
