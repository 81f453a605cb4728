package protect

import (
	"regexp"
	"strings"

	"nmtx/internal/format/printf"
	"nmtx/internal/token"
)

// anchored matches any of the alternatives at the start of a text, and prefers the earlier.
func anchored(alternatives ...string) *regexp.Regexp {
	return regexp.MustCompile(`^(?:` + strings.Join(alternatives, "|") + `)`)
}

const identifier = `[A-Za-z_]\w*`

// placeholders holds the patterns of placeholders, by their first byte.
var placeholders = map[byte]*regexp.Regexp{
	'%': anchored(
		`%%`,
		`%#@\w+@`,                                   // Apple's stringsdict
		`%[A-Z][A-Z0-9_]+%`,                         // Windows
		`%\{[^{}]+\}`, `%<\w+>(?:[-+#0\d.]*[a-z])?`, // Ruby
		printf.InProse,         // C, Java, Apple, Python and strftime
		`%L?\d+(?:![^!\s]+!)?`, // Qt, KDE and FormatMessage
	),
	'{': anchored(
		`\{\{\{[^{}]*\}\}\}`, `\{\{[^{}]*\}\}`, // Mustache, Jinja, Angular and i18next
		`\{%[^{}]*%\}`, `\{#[^{}]*#\}`, // Jinja and Liquid
		// Python, .NET, ICU and Fluent
		`\{ *[$-]?[\pL\d_.\[\]@#/*-]*(?:\([^(){}]*\))? *(?:[,:!|=](?:[^{}]|\{[^{}]*\})*)?\}`,
	),
	'$': anchored(
		`\$\$[^$]+\$\$`, `\$(?:[^\s$\d][^$]*)?[\\^=][^$]*[^\s$]\$`, // mathematics
		`\$\{(?:[^{}]|\{[^{}]*\})*\}`, `\$t?\([^()]+\)`,
		`\$`+identifier+`\$`, // browser extensions
		`\$`+identifier+`(?:(?:->|::)`+identifier+`)*`,
		`\$[@*#?]`, // $1 is money, unless a document marks it
	),
	'#':  anchored(`#\{[^{}]+\}`, `#\pL[\pL\d_]+`, `#[\da-fA-F]{6}\b`, `#\d{2,}\b`),
	'@':  anchored(`@[A-Z][A-Z\d_]*@`, `@\{[^{}]+\}`, `@\w+(?:[./-]\w+)*(?:@\w+(?:[.-]\w+)+)?`),
	'`':  anchored("```.+?```", "``.+?``", "`[^`'\\s]+'\\B", "`[^`\\s](?:[^`]*[^`\\s])?`"),
	'\\': anchored(`\\\([\w.]+\)`, `\\u[\da-fA-F]{4}`, `\\x[\da-fA-F]{2}`, `\\\\[\w.$-]+(?:\\[\w.$-]+)+`),
	'-':  anchored(`--[A-Za-z][\w-]*\w`),
	':': anchored(
		"(?::[\\w+.-]+)+:`[^`]+`", // a role of reStructuredText
		`:[a-z][a-z\d_+-]+:`,      // an emoji's short code
		`:`+identifier,            // Laravel, Rails and SQL
	),
	'*': anchored(`\*\.[\w*]+`),
	'/': anchored(`(?:/` + pathPart + `)+/?`),
	'~': anchored(`~\w*(?:/` + pathPart + `)+/?`),
	'.': anchored(`\.\.?(?:/` + pathPart + `)+/?`),
	'<': anchored(`<%.*?%>`, `<\?.*?\?>`),
}

// startsWord holds the first bytes of the patterns that cannot follow a letter or a digit.
const startsWord = "#@-:/~."

const (
	pathPart   = `[\w.+@~*-]*[\w+*]`
	hostPart   = `[A-Za-z\d][A-Za-z\d-]*`
	domains    = `com|org|net|edu|gov|info|io|dev|app|eu|fr|de|uk|ca|ch`
	extensions = `txt|md|pdf|docx?|xlsx?|pptx?|odt|csv|tsv|json|ya?ml|toml|ini|cfg|conf|log|xml|html?|css|js|ts|py|` +
		`go|rs|java|cpp|sh|exe|dll|so|png|jpe?g|gif|svg|mp[34]|zip|tar|gz|deb|rpm`
)

var (
	// url matches the start of a URL. urlBytes finds its end.
	url = anchored(`[A-Za-z][A-Za-z\d+.-]*://[\w/\[%{$]`, `(?:mailto|tel|urn):[\w+]`, `www\.\w`,
		`(?:`+hostPart+`\.)+[a-z]{2,}(?::\d+)?/\w`)
	// name matches an e-mail address, a Windows path, a file name, a host name or an identifier with underscores.
	name = anchored(
		`[\pL\d][\pL\d_.+-]*@[\pL\d][\pL\d-]*(?:\.[\pL\d][\pL\d-]*)+`,
		`[A-Za-z]:(?:[\\/]+(?:Program Files(?: \(x86\))?|`+pathPart+`))+\\?`,
		`\w[\w.-]*(?:[/\\][\w.-]+)*\.(?:`+extensions+`)\b`,
		`(?:`+hostPart+`\.)+(?:`+domains+`)\b`,
		`[A-Za-z][A-Za-z\d]+(?:_+[A-Za-z\d]+)+(?:\(\))?`,
	)

	entity = anchored(`&(?:[A-Za-z][A-Za-z\d]+|#\d+|#[xX][\da-fA-F]+);`)
	// tag captures the slash of a closing tag, the name, and the slash of an empty element.
	tag = anchored(`<(/?)([A-Za-z][\w:.-]*|\d+)(?:\s(?:"[^"<]*"|'[^'<]*'|[^<>])*?)?(/?)>`)
	// phraseInBrackets matches prose that only looks like a tag: <no current directory>.
	phraseInBrackets = anchored(`<\pL+(?: \pL+){2,}>`)
	// comment matches an HTML comment or declaration, and a subtitle's tags for times, voices and positions.
	comment = anchored(`<!--.*?-->`, `<![A-Za-z][^<>]*>`, `<\d[\d:.]+>`, `<v[ .][^<>]*>`, `\{\\[^{}]*\}`)

	// measure matches a number with its unit, as in 24.0kB, and ordinal an English ordinal number.
	measure = regexp.MustCompile(`\d\pL{1,3}\b`)
	ordinal = regexp.MustCompile(`\d(?:st|nd|rd|th)\b`)
	// amount matches an amount of money with its symbol first.
	amount     = anchored(`\p{Sc}\d+(?:[.,]\d+)*`)
	possessive = anchored(`['’]s `)
	// positional matches the directives that take their arguments by their order.
	positional = regexp.MustCompile(printf.Positional + `|\{(?:[:!][^{}]*)?\}`)
)

var (
	// blockTags are the elements of HTML that no sentence runs through.
	blockTags = token.WordSet(`p div li ul ol dl dt dd table thead tbody tr td th h1 h2 h3 h4 h5 h6 hr blockquote
		section article header footer nav form body head html option caption figcaption`)
	// inlineTags are the elements that mean nothing without their partner. Any other unpaired tag is a placeholder, as
	// <file> is.
	inlineTags = token.WordSet(`a b i u s em strong span small big sub sup font mark br wbr bx ex bpt ept sc ec sm it`)
	// takesBareAttributes holds the elements that often have several attributes without values.
	takesBareAttributes = token.WordSet(`input video audio select option button textarea script iframe div span`)
	// codeTags hold text that is not translated.
	codeTags = token.WordSet(`code kbd samp tt var pre script style`)
)
