package server

import (
	"fmt"
	"net/http"
	"runtime/debug"
	"slices"
	"strings"

	"golang.org/x/text/language/display"

	"nmtx/infer"
	"nmtx/internal/language"
	"nmtx/internal/modelfile"
	"nmtx/models"
)

// model serves one language pair.
type model struct {
	path, source, target string
	translator           *infer.Translator
	// verbs is nil unless the model takes tenses.
	verbs *verbFinder
	// queue holds a value for each request under way.
	queue chan struct{}
}

func (m *model) pair() string { return m.source + "-" + m.target }

func (s *Server) addModel(path string) error {
	m, err := describe(path)
	if err != nil {
		return err
	}
	for _, other := range s.models {
		if strings.EqualFold(other.pair(), m.pair()) {
			return fmt.Errorf("%s and %s both translate %s; give one model for each language pair",
				other.path, path, m.pair())
		}
	}
	debug.FreeOSMemory() // the translator reads the file again
	m.queue = make(chan struct{}, s.options.Queue)
	m.translator, err = infer.Open(path, s.options.Translate)
	if err != nil {
		return err
	}
	s.models = append(s.models, m)
	return nil
}

// describe returns what the file says of a model, without loading it.
func describe(path string) (*model, error) {
	file, err := modelfile.Read(path)
	if err != nil {
		return nil, err
	}
	m := &model{path: path, source: file.Text.SourceLang, target: file.Text.TargetLang}
	if m.source == "" || m.target == "" {
		return nil, fmt.Errorf("%s does not name its languages; train it with --src-lang and --tgt-lang", path)
	}
	for _, f := range file.Factors {
		if f.Name != models.TenseFactor {
			return nil, fmt.Errorf("%s needs labels for the factor %s, which requests lack; use nmtx infer --factor",
				path, f.Name)
		}
		m.verbs, err = newVerbFinder(&file.Info)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	return m, nil
}

// codes lists the languages that are read or written, each once, in the order of the models.
func (s *Server) codes() []string {
	var codes []string
	for _, m := range s.models {
		for _, code := range []string{m.source, m.target} {
			if !slices.Contains(codes, code) {
				codes = append(codes, code)
			}
		}
	}
	return codes
}

// modelFor returns the model whose languages fit best. It returns nil for a text that needs no translation.
func (s *Server) modelFor(source, target string) (*model, error) {
	for _, code := range []string{source, target} {
		if !slices.ContainsFunc(s.codes(), func(served string) bool { return language.Fit(served, code) > 0 }) {
			return nil, refusef(http.StatusBadRequest, "%.40s is not supported; this server translates %s",
				code, strings.Join(s.Pairs(), ", "))
		}
	}
	var best *model
	bestFit := 0
	for _, m := range s.models {
		if fit := language.Fit(source, m.source) * language.Fit(target, m.target); fit > bestFit {
			best = m
			bestFit = fit
		}
	}
	if best == nil && language.Fit(source, target) == 0 {
		return nil, refusef(http.StatusBadRequest, "No model goes from %.40s to %.40s; this server translates %s",
			source, target, strings.Join(s.Pairs(), ", "))
	}
	return best, nil
}

type namedLanguage struct {
	Code string `json:"code"`
	Name string `json:"name"`
}

func named(code string) namedLanguage {
	tag, ok := language.Parse(code)
	name := display.English.Tags().Name(tag)
	if !ok || name == "" {
		name = code
	}
	return namedLanguage{Code: code, Name: name}
}

// languages lists every language with those that it is translated into. Clients look a target's name up in the same
// list, so a language that is only written is there too.
func (s *Server) languages(*http.Request) (any, error) {
	type entry struct {
		namedLanguage
		Targets []string `json:"targets"`
	}
	var entries []entry
	for _, code := range s.codes() {
		e := entry{namedLanguage: named(code), Targets: []string{}}
		for _, m := range s.models {
			if m.source == code {
				e.Targets = append(e.Targets, m.target)
			}
		}
		entries = append(entries, e)
	}
	return entries, nil
}

// settings tells a client's interface what to offer.
func (s *Server) settings(*http.Request) (any, error) {
	const noLimit, typingPauseMilliseconds = -1, 300
	first := s.models[0]
	return map[string]any{
		"apiKeys":              s.options.APIKey != "",
		"keyRequired":          s.options.APIKey != "",
		"charLimit":            noLimit,
		"frontendTimeout":      typingPauseMilliseconds,
		"suggestions":          false,
		"filesTranslation":     true,
		"supportedFilesFormat": fileEndings,
		"language":             map[string]namedLanguage{"source": named(first.source), "target": named(first.target)},
	}, nil
}
