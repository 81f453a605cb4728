package document

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"nmtx/internal/language"
	"nmtx/internal/lines"
)

// This file tells an app's texts from the settings and the code that share their extensions.

// holdsTexts has a test for each such extension. It gets the file's path in lower case, with slashes.
var holdsTexts = map[string]func(path string, head func() string) bool{
	".xml": func(path string, head func() string) bool {
		return !strings.HasPrefix(filepath.Base(path), "donottranslate") && androidStrings.MatchString(head())
	},
	".ts":         func(_ string, head func() string) bool { return qtRoot.MatchString(head()) },
	".properties": isBundle,
	".yml":        isLocaleYAML,
	".yaml":       isLocaleYAML,
}

var (
	androidStrings = regexp.MustCompile(`(?s)<resources\b.*<(?:string|string-array|plurals)\s`)
	qtRoot         = regexp.MustCompile(`(?s)^\s*<(?:.*<)?TS[\s>]`)
	// localeFolder matches a path that lies in a folder of translations, or one folder below that.
	localeFolder = regexp.MustCompile(
		`(?:^|/)(?:locales?|i18n|l10n|langs?|languages|translations?)/(?:[^/]+/){0,2}[^/]+$`)
	bundleName = regexp.MustCompile(
		`messages?|bundle|strings|labels|texts|resources|translations?|i18n|_en(?:_\w\w)?\.`)
	// settingsName matches the names of settings that may lie beside translations.
	settingsName = regexp.MustCompile(`^_?(?:mkdocs|crowdin|config|docker-compose|l10n|gradle|application|log4j2?)\b`)
	// languageInName captures what may be a language at the end of a name, as in devise.en.yml and pt-BR.yml.
	languageInName = regexp.MustCompile(`(?:^|[._])([a-z]{2}(?:[-_][a-z]{2,4})?)\.ya?ml$`)
	firstKey       = regexp.MustCompile(`(?m)^["']?([\w-]+)["']?:`)
)

func isBundle(path string, _ func() string) bool {
	name := filepath.Base(path)
	return !settingsName.MatchString(name) && (bundleName.MatchString(name) || localeFolder.MatchString(path))
}

// isLocaleYAML takes the files in a folder of translations, those whose first key is the language in their name, and
// en.yml.
func isLocaleYAML(path string, head func() string) bool {
	name := filepath.Base(path)
	if settingsName.MatchString(name) {
		return false
	}
	if localeFolder.MatchString(path) || strings.HasPrefix(name, "en.") {
		return true
	}
	named, key := languageInName.FindStringSubmatch(name), firstKey.FindStringSubmatch(head())
	return named != nil && key != nil && language.Fit(named[1], key[1]) > 0
}

// sharesOnlyExtension reports whether a file has the extension of a format, but is a setting or code.
func sharesOnlyExtension(path string) bool {
	test := holdsTexts[Extension(path)]
	return test != nil && !test(strings.ToLower(filepath.ToSlash(path)), func() string { return headOf(path) })
}

// headOf returns the start of a text file, or "" if it cannot be read.
func headOf(path string) string {
	const headBytes = 64 << 10
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := lines.Open(path, "")
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	text, err := file.DecodedStream()
	if err != nil {
		return ""
	}
	head, _ := io.ReadAll(io.LimitReader(text, headBytes)) // the parser reports what goes wrong
	return string(head)
}
