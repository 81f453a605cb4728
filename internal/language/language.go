// Package language reads language tags, in all the spellings that files, clients and models use, and matches them.
//
// It takes BCP 47 (pt-BR, zh-Hant), three-letter codes of ISO 639-2 and 639-3 (eng-GB, fre-FR, cmn_Hans), POSIX
// locales (pt_BR.UTF-8, sr@latin), Android's qualifiers (pt-rBR, b+sr+Latn), and the private codes of OPUS-MT and
// LibreTranslate. Case does not matter. It links no names of languages, whose tables take megabytes.
package language

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/language"
)

// aliases holds the codes that OPUS-MT and LibreTranslate use in place of the standard ones.
var aliases = map[string]string{
	"jap": "ja", "pob": "pt-BR", "zhs": "zh-Hans", "zht": "zh-Hant",
	"pb": "pt-BR", "zt": "zh-Hant",
}

// modifiers maps the part of a POSIX locale after "@" to the subtag that it stands for.
var modifiers = map[string]string{"latin": "Latn", "cyrillic": "Cyrl", "valencia": "valencia"}

var androidRegion = regexp.MustCompile(`-r([a-z]{2})$`)

// Parse returns the canonical tag of a code, for use with x/text. ok is false if the code is malformed or names no
// registered language; the tag is then "und".
func Parse(code string) (tag language.Tag, ok bool) {
	standard, modifier := respell(code)
	tag, err := (language.Default | language.SuppressScript).Parse(standard)
	if base, _, _ := tag.Raw(); err != nil || base == (language.Base{}) {
		return language.Und, false
	}
	// This turns cmn into zh. Together with the rules above it would also turn no into nb.
	tag, _ = (language.Macro | language.CLDR).Canonicalize(tag)
	if script, err := language.ParseScript(modifier); err == nil {
		tag, _ = language.Compose(tag, script)
	} else if variant, err := language.ParseVariant(modifier); err == nil {
		tag, _ = language.Compose(tag, variant)
	}
	return tag, true
}

// respell rewrites a code in the syntax of BCP 47, and returns the subtag of its POSIX modifier apart.
func respell(code string) (standard, modifier string) {
	code, modifier, _ = strings.Cut(strings.ToLower(strings.TrimSpace(code)), "@")
	code, _, _ = strings.Cut(code, ".")
	code = strings.ReplaceAll(strings.TrimPrefix(code, "b+"), "+", "-")
	code = androidRegion.ReplaceAllString(strings.ReplaceAll(code, "_", "-"), "-$1")
	first, _, _ := strings.Cut(code, "-")
	return cmp.Or(aliases[first], first) + code[len(first):], modifiers[modifier]
}

// Canonical returns the standard spelling of a code, with the script and region that it names: en-GB for eng_gb.
// A code that Parse refuses comes back unchanged.
func Canonical(code string) string {
	if tag, ok := Parse(code); ok {
		return tag.String()
	}
	return code
}

// Primary returns the shortest code of the language alone: fr for fr-CA and for fre. If that language is not
// registered, it returns the first subtag in lower case.
func Primary(code string) string {
	standard, _ := respell(code)
	first, _, _ := strings.Cut(standard, "-")
	tag, ok := Parse(standard)
	if !ok {
		tag, ok = Parse(first)
	}
	if !ok {
		return first
	}
	base, _, _ := tag.Raw()
	return base.String()
}

// Script returns the ISO 15924 code of the script that a code names or implies: Hant for zh-TW, Latn for fr.
// It is Zzzz if that is unknown.
func Script(code string) string {
	tag, ok := Parse(code)
	if !ok {
		return "Zzzz"
	}
	script, _ := tag.Script()
	if script.String() == "Hang" { // models write kor_Hang for ordinary Korean
		return "Kore"
	}
	return script.String()
}

// The values of Fit above zero, from the worst to the best.
const (
	otherRegion     = iota + 1 // pt-PT for pt-BR
	usualRegion                // pt-BR for pt
	noRegion                   // pt for pt-BR
	enclosingRegion            // es-419 for es-MX, pt-PT for pt-AO
	sameRegion                 // nb for no, ca for ca-valencia
	equivalent                 // zh-Hans for zh
)

// Fit says how well the language offered serves one who wants another: the higher, the better.
// It is 0 for another language or another script.
func Fit(wanted, offered string) int {
	w, wantedOK := Parse(wanted)
	o, offeredOK := Parse(offered)
	switch {
	case wanted == "" || offered == "":
		return 0
	case strings.EqualFold(wanted, offered):
		return equivalent
	case !sameLanguage(Primary(wanted), Primary(offered)):
		return 0
	case !wantedOK || !offeredOK:
		return otherRegion
	case Script(wanted) != Script(offered):
		return 0
	}
	wantedBase, _, wantedRegion := w.Raw()
	offeredBase, _, offeredRegion := o.Raw()
	_, _, parentRegion := w.Parent().Raw()
	likelyRegion, _ := w.Region()
	switch none := (language.Region{}); {
	case offeredRegion == wantedRegion && offeredBase == wantedBase && slices.Equal(o.Variants(), w.Variants()):
		return equivalent
	case offeredRegion == wantedRegion:
		return sameRegion
	case offeredRegion == none:
		return noRegion
	case offeredRegion == parentRegion || wantedRegion != none && offeredRegion.Contains(wantedRegion):
		return enclosingRegion
	case offeredRegion == likelyRegion:
		return usualRegion
	}
	return otherRegion
}

// sameLanguage compares two primary languages. Text tagged as Norwegian is nearly always Bokmål.
func sameLanguage(a, b string) bool {
	return a == b || min(a, b) == "nb" && max(a, b) == "no"
}

// Best returns the index of the offered code with the highest Fit, the first among equals, or -1 if none fits.
func Best(wanted string, offered []string) int {
	best, bestFit := -1, 0
	for i, code := range offered {
		if fit := Fit(wanted, code); fit > bestFit {
			best, bestFit = i, fit
		}
	}
	return best
}
