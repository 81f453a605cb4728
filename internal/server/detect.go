package server

import (
	"cmp"
	"math"
	"net/http"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/abadojack/whatlanggo"
	"github.com/kljensen/snowball/english"

	"nmtx/internal/language"
)

const (
	autoLanguage = "auto"
	// sampleBytes is how much of a text its language is detected from.
	sampleBytes = 4096
)

// commonLanguages are the candidates besides the served languages. The detector knows more, but they would mostly
// take the place of their larger neighbours.
var commonLanguages = strings.Fields(`en fr de es pt it nl pl ru uk cs ro sv da nb fi hu tr id vi ar fa he hi bn zh ja
	ko el bg hr sr sl lt lv et th ta`)

// detectable returns the languages that the detector knows, by their shortest codes.
var detectable = sync.OnceValue(func() map[string]whatlanggo.Lang {
	byCode := map[string]whatlanggo.Lang{}
	for known := range whatlanggo.Langs {
		byCode[language.Primary(cmp.Or(known.Iso6391(), known.Iso6393()))] = known
	}
	return byCode
})

type detection struct {
	// Confidence goes from 0 to 100.
	Confidence float64 `json:"confidence"`
	Language   string  `json:"language"`
}

// identify detects the language of some texts. Letter trigrams often mistake a short text, so it returns a language
// other than the expected ones only if the evidence is clear. Otherwise it returns the likeliest of those.
func identify(texts, expected []string) detection {
	var start strings.Builder
	for _, t := range texts {
		if room := sampleBytes - start.Len(); room > 0 {
			start.WriteString(strings.ToValidUTF8(t[:min(len(t), room)], "") + " ")
		}
	}
	sample := start.String()
	found := likeliest(sample, slices.Concat(expected, commonLanguages))
	words := strings.FieldsFunc(strings.ToLower(sample), func(r rune) bool { return !unicode.IsLetter(r) })
	// A quarter of function words marks English more surely than its trigrams do.
	functionWords := len(slices.DeleteFunc(slices.Clone(words), func(w string) bool { return !english.IsStopWord(w) }))
	if i := language.Best("en", expected); i >= 0 && functionWords > 0 && 4*functionWords >= len(words) {
		sure := math.Round(100 * float64(functionWords) / float64(len(words)))
		if byTrigrams := likeliest(sample, []string{expected[i], found.Language}); byTrigrams.Language == expected[i] {
			sure = max(sure, byTrigrams.Confidence)
		}
		return detection{Language: expected[i], Confidence: sure}
	}
	if slices.Contains(expected, found.Language) {
		return found
	}
	const leastWords = 4 // in the Latin script, which many languages share
	isLong := len(words) >= leastWords || whatlanggo.DetectScript(sample) != unicode.Latin
	if rival := likeliest(sample, append(slices.Clone(expected), found.Language)); isLong && rival.Confidence == 100 {
		return rival
	}
	return detection{Language: likeliest(sample, expected).Language}
}

// likeliest returns the one of some languages that a text most resembles. If it resembles none, that is the first,
// with no confidence.
func likeliest(text string, codes []string) detection {
	options := whatlanggo.Options{Whitelist: map[whatlanggo.Lang]bool{}}
	codeOf := map[whatlanggo.Lang]string{}
	for _, code := range codes {
		known, isKnown := detectable()[language.Primary(code)]
		if isKnown && codeOf[known] == "" {
			options.Whitelist[known] = true
			codeOf[known] = code
		}
	}
	found := whatlanggo.DetectWithOptions(text, options)
	if codeOf[found.Lang] == "" {
		return detection{Language: codes[0]}
	}
	return detection{Language: codeOf[found.Lang], Confidence: math.Round(100 * found.Confidence)}
}

func (s *Server) detect(_ *http.Request, f *fields) (any, error) {
	texts, _ := f.texts("q")
	if f.err != nil {
		return nil, f.err
	}
	return []detection{identify(texts, s.codes())}, nil
}

// detectSource detects the language of texts that are to be translated into target. That may be the target itself.
// It refuses a language that no model translates into the target.
func (s *Server) detectSource(texts []string, target string) (*detection, error) {
	if err := s.checkServed(target); err != nil {
		return nil, err
	}
	var sources []string
	for _, l := range s.languages {
		if language.Best(target, l.Targets) >= 0 {
			sources = append(sources, l.Code)
		}
	}
	if len(sources) == 0 {
		sources = []string{target}
	}
	found := identify(texts, sources)
	if !slices.Contains(sources, found.Language) && language.Primary(found.Language) != language.Primary(target) {
		return nil, refusef(http.StatusBadRequest,
			"The text seems to be in %s (%s), which this server does not translate into %s; if it is not, give source",
			named(found.Language).Name, found.Language, named(target).Name)
	}
	return &found, nil
}
