package pairs

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"nmtx/internal/format/document"
	"nmtx/internal/format/markup"
	"nmtx/internal/format/table"
	"nmtx/internal/language"
)

// Programs keep each language in a file of its own, and put its code somewhere in the path: values-pt-rBR/strings.xml,
// pt.lproj/Main.strings, Bundle_pt_BR.properties, devise.pt.yml, locales/pt/app.json. The file of the default language
// may have no code. So two files belong together if their paths are equal but for such a code.

// A reading is one way to take a path as a language's copy of some file.
type reading struct {
	path string
	// stem is the path without the code, and with a slash for each run of separators.
	stem string
	// code is empty for the reading as a file of the default language. at is its place in the path.
	code string
	at   markup.Span
	// fit is language.Fit for the wanted language.
	fit int
}

var (
	pathWord = regexp.MustCompile(`[^/\\_.-]+`)
	// languageWord captures the language of a word that may start a code. Most words of three letters are the code of
	// some language, so they do not count.
	languageWord = regexp.MustCompile(`^(?:b\+)?([a-z]{2}|fil)(?:$|\+)`)
	// defaultWord matches the words that mark the default language, as in Base.lproj and en.default.json.
	defaultWord = regexp.MustCompile(`^(?:Base|default)$`)
)

// maxCodeWords is the most words in a code, as in zh_Hant_TW.
const maxCodeWords = 3

// stemOf returns the stem of a path, without the words in some spans.
func stemOf(path string, without ...markup.Span) string {
	var words []string
	for _, word := range pathWord.FindAllStringIndex(path, -1) {
		covers := func(s markup.Span) bool { return s.Start <= word[0] && word[1] <= s.End }
		if text := path[word[0]:word[1]]; !slices.ContainsFunc(without, covers) && !defaultWord.MatchString(text) {
			words = append(words, text)
		}
	}
	return strings.Join(words, "/")
}

// readingsOf returns a reading for each code of a language in a path, the last first. A folder far above the file may
// only happen to be named like one, so none is preferred until it is seen which has a partner.
func readingsOf(path, lang string) []reading { return readingsBy(language.Fit, path, lang) }

// readingsBy is readingsOf with another measure of how well a code fits the language.
func readingsBy(fitOf func(wanted, offered string) int, path, lang string) (readings []reading) {
	words := pathWord.FindAllStringIndex(path, -1)
	if FormatOf(path) != table.Text || IsKeyed(path) {
		words = words[:max(0, len(words)-1)] // the extension names the format, and .ts is not Tsonga
	}
	var all []markup.Span
	for first := 0; first < len(words); first++ {
		for last := min(first+maxCodeWords, len(words)) - 1; last >= first; last-- {
			at := markup.Span{Start: words[first][0], End: words[last][1]}
			code := path[at.Start:at.End]
			if _, isCode := language.Parse(code); !isCode || strings.ContainsAny(code, `/\.`) {
				continue
			}
			if fit := fitOf(lang, code); fit > 0 {
				readings, all = append(readings, reading{path, stemOf(path, at), code, at, fit}), append(all, at)
				first = last
				break
			}
			if language.Primary(code) == language.Primary(lang) {
				break // it names another script, which a shorter code would hide
			}
		}
	}
	slices.Reverse(readings)
	if len(all) > 1 { // as in pt/app.pt.json
		everywhere := readings[0]
		everywhere.stem = stemOf(path, all...)
		readings = append(readings, everywhere)
	}
	return readings
}

// A Couple is two files, each in one language, whose texts belong together by their keys or their lines.
type Couple struct {
	// Sources has more than one file where a language overrides only some keys of the default language.
	// The first that has a key counts.
	Sources []string
	Target  string
}

// Couples finds the files of two languages that belong together. Of several regions it takes the one that fits best.
// A file of keys whose partner is not among the paths is paired with one that lies beside it, in the way of its name.
func Couples(paths []string, sourceLang, targetLang string) []Couple {
	couples := couplesAmong(paths, sourceLang, targetLang)
	if len(couples) > 0 {
		return couples
	}
	for _, path := range paths {
		readings := readingsOf(path, targetLang)
		if len(readings) == 0 || !IsKeyed(path) {
			continue
		}
		at := readings[0].at
		before, after := strings.TrimRight(path[:at.Start], "_.-"), path[at.End:]
		siblings, _ := filepath.Glob(escapeGlob(before) + "*" + escapeGlob(after)) // the pattern is well formed
		siblings = slices.DeleteFunc(siblings, func(other string) bool {
			return len(readingsOf(other, targetLang)) >= len(readings)
		})
		couples = append(couples, couplesAmong(append(siblings, filepath.Clean(path)), sourceLang, targetLang)...)
	}
	return couples
}

var escapeGlob = strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]").Replace

func couplesAmong(paths []string, sourceLang, targetLang string) (couples []Couple) {
	type family struct {
		sources, targets []reading
		fallback         string // the file of the default language
	}
	families := map[string]*family{}
	var stems []string
	familyOf := func(stem string) *family {
		if families[stem] == nil {
			families[stem], stems = new(family), append(stems, stem)
		}
		return families[stem]
	}
	for _, path := range paths {
		familyOf(stemOf(path)).fallback = path
		for _, r := range readingsOf(path, sourceLang) {
			familyOf(r.stem).sources = append(familyOf(r.stem).sources, r)
		}
		for _, r := range readingsOf(path, targetLang) {
			familyOf(r.stem).targets = append(familyOf(r.stem).targets, r)
		}
	}
	paired := map[string]bool{}
	for _, stem := range stems {
		f := families[stem]
		sources, targets := bestFirst(f.sources), bestFirst(f.targets)
		// The default language is taken to be English, unless the source language has no file of its own.
		switch isEnglish := func(lang string) bool { return language.Primary(lang) == "en" }; {
		case f.fallback == "":
		case len(targets) > 0 && (len(sources) == 0 || isEnglish(sourceLang)):
			sources = withFallback(f.sources, f.fallback, sourceLang)
		case len(sources) > 0 && isEnglish(targetLang):
			targets = withFallback(f.targets, f.fallback, targetLang)
		}
		if len(targets) == 0 || paired[targets[0]] {
			continue
		}
		sources = slices.DeleteFunc(sources, func(path string) bool { return path == targets[0] })
		if len(sources) > 0 {
			paired[targets[0]] = true
			couples = append(couples, Couple{Sources: sources[:min(len(sources), 2)], Target: targets[0]})
		}
	}
	return couples
}

// bestFirst returns the paths of some readings, in the order of their fit.
func bestFirst(readings []reading) (paths []string) {
	byFit := func(a, b reading) int { return cmp.Compare(b.fit, a.fit) }
	for _, r := range slices.SortedStableFunc(slices.Values(readings), byFit) {
		paths = append(paths, r.path)
	}
	return paths
}

// withFallback is bestFirst with the file of the default language, which comes before those of other regions than
// the wanted one.
func withFallback(readings []reading, fallback, lang string) []string {
	unregional := reading{path: fallback, fit: language.Fit(lang, language.Primary(lang))}
	return bestFirst(append(slices.Clip(readings), unregional))
}

// BestRegions returns the paths without those whose name shows that another holds the same texts in a region that fits
// a language better, as app_pt_BR.ts does beside app_pt_PT.ts.
func BestRegions(paths []string, lang string) []string {
	last := map[string]reading{} // by path
	best := map[string]int{}     // by stem
	for _, path := range paths {
		if readings := readingsOf(path, lang); len(readings) > 0 {
			r := readings[0]
			last[path], best[r.stem] = r, max(best[r.stem], r.fit)
		}
	}
	fitsWorse := func(path string) bool { return last[path].fit < best[last[path].stem] }
	return slices.DeleteFunc(slices.Clone(paths), fitsWorse)
}

// OtherLanguages returns the set of the files of keys, among some paths, that hold the texts of another of them in
// a language that is not sourceLang, as values-fr/strings.xml does beside values/strings.xml.
func OtherLanguages(paths []string, sourceLang string) map[string]bool {
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !IsKeyed(path) })
	named, unnamed := map[string]bool{}, map[string]bool{} // the stems of the source language, and of the default one
	for _, path := range paths {
		unnamed[stemOf(path)] = true
		for _, r := range readingsOf(path, sourceLang) {
			named[r.stem] = true
		}
	}
	others := map[string]bool{}
	for _, path := range paths {
		if named[stemOf(path)] && language.Primary(sourceLang) != "en" { // the default language is taken to be English
			others[path] = true
		}
		for _, word := range pathWord.FindAllString(path, -1) {
			code := languageWord.FindStringSubmatch(word)
			if code == nil || code[1] == language.Primary(sourceLang) {
				continue
			}
			for _, r := range readingsBy(fit, path, code[1]) {
				if named[r.stem] || unnamed[r.stem] {
					others[path] = true
				}
			}
		}
	}
	return others
}

// StemIn returns a path in a form that its copies in other languages share, and whether it has the code of a language.
func StemIn(path, lang string) (stem string, named bool) {
	if readings := readingsOf(path, lang); len(readings) > 0 {
		return readings[0].stem, true
	}
	return stemOf(path), false
}

// IsKeyed reports whether a file's name is that of a format with keys and texts in one language.
func IsKeyed(path string) bool {
	format, _ := document.FormatOf(path)
	return document.Keyed(format) && !document.Bilingual(format)
}
