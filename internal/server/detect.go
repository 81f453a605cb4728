package server

import (
	"cmp"
	"math"
	"net/http"
	"strings"
	"sync"

	"github.com/abadojack/whatlanggo"

	"nmtx/internal/language"
	"nmtx/internal/token"
)

const (
	autoLanguage = "auto"
	// sampleBytes is how much of a text its language is told from.
	sampleBytes = 4096
)

// detectable returns the languages that can be told, by their shortest codes.
var detectable = sync.OnceValue(func() map[string]whatlanggo.Lang {
	byCode := map[string]whatlanggo.Lang{}
	for known := range whatlanggo.Langs {
		byCode[cmp.Or(known.Iso6391(), known.Iso6393())] = known
	}
	return byCode
})

type detection struct {
	// Confidence goes from 0 to 100.
	Confidence float64 `json:"confidence"`
	Language   string  `json:"language"`
}

// identify tells which of some languages the texts are in. If none fits, it names the first with no confidence.
func identify(texts, codes []string) detection {
	var sample strings.Builder
	for _, t := range texts {
		if room := sampleBytes - sample.Len(); room > 0 {
			sample.WriteString(t[:token.FitBytes(t, room)] + " ")
		}
	}
	options := whatlanggo.Options{Whitelist: map[whatlanggo.Lang]bool{}}
	codeOf := map[whatlanggo.Lang]string{}
	for _, code := range codes {
		known, isKnown := detectable()[language.Primary(code)]
		if isKnown && codeOf[known] == "" {
			options.Whitelist[known] = true
			codeOf[known] = code
		}
	}
	found := whatlanggo.DetectWithOptions(sample.String(), options)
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

// detectSource chooses among the languages that are translated into target. Texts that look like target itself get
// no confidence, but are translated all the same: too many short English texts look French to leave them as they are.
func (s *Server) detectSource(texts []string, target string) detection {
	var sources []string
	for _, m := range s.models {
		if language.Fit(m.target, target) > 0 {
			sources = append(sources, m.source)
		}
	}
	if len(sources) == 0 {
		return identify(texts, s.codes())
	}
	found := identify(texts, append(sources, target))
	if found.Language == target {
		return detection{Language: identify(texts, sources).Language}
	}
	return found
}
