package message

import (
	"regexp"
	"strings"
)

var (
	// identifier matches the values that no one reads as a sentence.
	identifier = regexp.MustCompile(`^(?:` + strings.Join([]string{
		`true|false|null|undefined|NaN`,
		`[a-z]{2,3}(?:-[A-Z][a-z]{3})?(?:-[A-Z]{2}|-\d{3})|[a-z]{2,3}-(?:Hans|Hant|Latn|Cyrl|Arab)`, // a language
		`(?:application|audio|font|image|message|model|multipart|text|video)/[\w.+*-]+(?:; ?\w+=\S+)*`,
		`(?:Africa|America|Antarctica|Asia|Atlantic|Australia|Etc|Europe|Indian|Pacific|US)/[\w/+-]+`,
		`[a-z][a-z\d+.-]+:(?://|[\w+]+[/@,;=])\S*`,                          // a URL
		`[.~]{0,2}/[\w./@#?=&%-]+|\w[\w-]*(?:[/\\][\w.-]+)*(?:\.\w[\w-]+)+`, // a path, a host or a dotted name
		`[#.@$][a-z_][\w-]*|#[\da-fA-F]{3,8}`,                               // a selector, a variable or a colour
		`[A-Za-z\d]{2,}(?:_+[A-Za-z\d]+)+|[a-z]+(?:[A-Z][a-z\d]+)+`,         // snake_case and camelCase
		`-?\d+(?:\.\d+)?(?:px|r?em|pt|vh|vw|ms)|v\d+(?:\.\d+)*|\d{4}-\d\d-\d\dT[\d:.+-]+Z?`,
		`[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}`,
		shortcut,
		`[Mm] ?-?[\d.]+[, -][\d.]+[\d.,MmLlHhVvCcSsQqTtAaZze -]*`, // the path of a vector drawing
	}, "|") + `)$`)

	// datePattern matches a format of dates or times that has two fields or more, as in CLDR and Moment.js.
	datePattern = regexp.MustCompile(`^` + dateField + `(?:(?:[-/.,: ]+|'?T'?)` + dateField + `)+\.?$`)
	// base64Line matches a long line of base64 or hexadecimal digits, or the first of several.
	base64Line = regexp.MustCompile(`^[A-Za-z\d+/_-]{32}[A-Za-z\d+/_=\r\n-]*$`)
	// hyphenated matches names such as arrow-left, but also words such as read-only.
	hyphenated = regexp.MustCompile(`^[a-z][a-z\d]+(?:-+[a-z\d]+)+$`)
	// settingKey matches the keys that usually hold a setting, also at the end of a name such as iconName.
	settingKey = regexp.MustCompile(`(?:^|[_.-])(?i:` + settings + `)$|[a-z](?:` + settings + `)$`)
	oneName    = regexp.MustCompile(`^[a-z][\w-]*$`)
)

const (
	// shortcut matches a combination of keys, as Qt and Swing read it.
	shortcut  = `(?:(?:(?:Ctrl|Alt|Shift|Meta|Cmd)\+)+\S+|(?:(?:control|ctrl|alt|shift|meta) )+[A-Z\d_]+)`
	dateField = `(?:y+|Y+|M+|L+|d+|Do|D+|E+|H+|h+|m+|s+Z?|S+Z?|a|A|z+|Z+)`
	settings  = `Id|Key|Slug|Icon|IconName|Type|Class|ClassName|Variant|Layout|Align|Dir|Lang|Locale|Route|Href|Src`
)

// IsIdentifier reports whether a value is certainly meant for a program: a language tag, a date format, a media type,
// a time zone, a path, a name in code or encoded data.
func IsIdentifier(value string) bool {
	const maxBytes = 2000 // only the start of a longer value is examined
	value = value[:min(len(value), maxBytes)]
	isData := base64Line.MatchString(value) && (len(value) > 64 || strings.ContainsAny(value, "0123456789+="))
	return isData || identifier.MatchString(value) || datePattern.MatchString(value)
}

// MayBeIdentifier reports whether the value of a key could as well be a program's name for something as a word.
// A value that repeats its key, as in "type": "type", is a word.
func MayBeIdentifier(key, value string) bool {
	if strings.EqualFold(key, value) {
		return false
	}
	return hyphenated.MatchString(value) || settingKey.MatchString(key) && oneName.MatchString(value)
}
