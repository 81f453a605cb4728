package server

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/text/language/display"

	"nmtx/internal/language"
	"nmtx/models/catalog"
)

// addModels lists the models of the options, of which the first for each pair counts, and loads the pinned ones.
func (s *Server) addModels() error {
	samePair := func(m catalog.Model) int {
		return slices.IndexFunc(s.offered, func(other catalog.Model) bool { return other.Pair == m.Pair })
	}
	for _, path := range s.options.Models {
		m, err := catalog.Describe(path)
		if err != nil {
			return err
		}
		if i := samePair(m); i >= 0 {
			return fmt.Errorf("%s and %s both translate %s; give one model for each language pair",
				s.offered[i].Path, path, m.Pair)
		}
		s.offered = append(s.offered, m)
	}
	for _, m := range s.options.Installed {
		if samePair(m) < 0 {
			s.offered = append(s.offered, m)
		}
	}
	for i, m := range s.offered {
		s.pool.models = append(s.pool.models, &model{Model: m, pinned: i < len(s.options.Models)})
	}
	s.languages = listLanguages(s.offered)
	release, err := s.pool.use(s.pool.models[:len(s.options.Models)])
	if err == nil {
		release()
	}
	return err
}

// servedLanguage is a language that is read or written, with those that it is translated into.
type servedLanguage struct {
	namedLanguage
	Targets []string `json:"targets"`
	// FormalityTargets lists those of Targets for which the form of address can be chosen.
	FormalityTargets []string `json:"formalityTargets,omitempty"`
}

// listLanguages lists the languages in the order of the models. Clients look a target's name up in the same list, so a
// language that is only written is there too.
func listLanguages(offered []catalog.Model) (languages []servedLanguage) {
	var codes []string
	for _, m := range offered {
		for _, code := range []string{m.Source, m.Target} {
			if !slices.Contains(codes, code) {
				codes = append(codes, code)
			}
		}
	}
	for _, code := range codes {
		// Only these models can be part of a route from the language, which makes the search much shorter.
		candidates := slices.DeleteFunc(slices.Clone(offered), func(m catalog.Model) bool {
			return m.Source != code && language.Primary(m.Source) != "en"
		})
		served := servedLanguage{namedLanguage: named(code), Targets: []string{}}
		for _, target := range codes {
			route := catalog.Choose(candidates, catalog.Pair{Source: code, Target: target})
			if route == nil || route[0].Source != code || route[len(route)-1].Target != target {
				continue
			}
			served.Targets = append(served.Targets, target)
			if route[len(route)-1].Formality {
				served.FormalityTargets = append(served.FormalityTargets, target)
			}
		}
		languages = append(languages, served)
	}
	return languages
}

// codes lists the languages that are read or written.
func (s *Server) codes() (codes []string) {
	for _, l := range s.languages {
		codes = append(codes, l.Code)
	}
	return codes
}

// checkServed refuses a language that no model reads or writes.
func (s *Server) checkServed(code string) error {
	const longestCode = 64
	if len(code) > longestCode || language.Best(code, s.codes()) < 0 {
		return refusef(http.StatusBadRequest, "%.40s is not supported; this server translates %s",
			code, strings.Join(s.Pairs(), ", "))
	}
	return nil
}

// routeFor returns the model whose languages fit best, or else two that lead through English.
// It returns none for a text that needs no translation.
func (s *Server) routeFor(source, target string) (route []*model, err error) {
	if err := cmp.Or(s.checkServed(source), s.checkServed(target)); err != nil {
		return nil, err
	}
	for _, m := range catalog.Choose(s.offered, catalog.Pair{Source: source, Target: target}) {
		route = append(route, s.pool.models[slices.Index(s.offered, m)])
	}
	if route == nil && language.Fit(source, target) == 0 {
		return nil, refusef(http.StatusBadRequest, "No model goes from %.40s to %.40s; this server translates %s",
			source, target, strings.Join(s.Pairs(), ", "))
	}
	return route, nil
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

// settings tells a client's interface what to offer.
func (s *Server) settings(*http.Request) (any, error) {
	const noLimit, typingPauseMilliseconds = -1, 300
	first := s.offered[0]
	return map[string]any{
		"apiKeys":              s.options.APIKey != "",
		"keyRequired":          s.options.APIKey != "",
		"charLimit":            noLimit,
		"frontendTimeout":      typingPauseMilliseconds,
		"suggestions":          false,
		"filesTranslation":     true,
		"supportedFilesFormat": fileEndings,
		"maxFileBytes":         archiveFactor * s.options.MaxBody,
		"language":             map[string]namedLanguage{"source": named(first.Source), "target": named(first.Target)},
	}, nil
}
