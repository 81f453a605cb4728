package server

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"nmtx/infer"
	"nmtx/internal/language"
	"nmtx/internal/tense/label"
)

// The limits of a request's extra fields.
const (
	maxBeam         = 16
	maxAlternatives = 10
	maxTerms        = 10_000
)

// call holds a client's choices for the translation of its texts.
type call struct {
	// route is empty if the texts are in the target language already.
	route []*model
	// target is the language that the client asked for, with any region that the model lacks.
	target  string
	options infer.CallOptions
	// detected is nil unless the source language was left to the server.
	detected     *detection
	alternatives int
	// paragraphs says that the lines of a wrapped paragraph are joined.
	paragraphs bool
	// tensesAt holds forced tenses by the position of a verb in the text, in characters.
	tensesAt map[int]string
	limits   *bodyLimits
	// translator is set while run does the call's work.
	translator *infer.Translator
}

// parseCall reads the fields that /translate and /translate_file share. It calls prose only if it must detect the
// source language. Only plain text gets alternatives.
func (s *Server) parseCall(f *fields, prose func() []string, isPlain bool) (o *call, err error) {
	source, target := f.required("source"), f.required("target")
	o = &call{
		options:      infer.CallOptions{Beam: f.count("beam", maxBeam), Terms: f.table("glossary", maxTerms)},
		alternatives: f.count("alternatives", maxAlternatives),
		paragraphs:   f.isTrue("paragraphs"),
		tensesAt:     map[int]string{},
		limits:       &s.bodies,
	}
	if o.alternatives > 0 && isPlain {
		o.options.NBest = o.alternatives + 1
	}
	if o.options.Beam > 0 && o.options.Beam < o.options.NBest {
		f.failf("%d alternatives need a beam of %d or more", o.alternatives, o.options.NBest)
	}
	o.readTenses(f)
	if f.err != nil {
		return nil, f.err
	}
	if source == autoLanguage {
		if o.detected, err = s.detectSource(prose(), target); err != nil {
			return nil, err
		}
		source = o.detected.Language
	}
	if o.route, err = s.routeFor(source, target); err != nil {
		return nil, err
	}
	o.target = language.Canonical(target)
	if n := len(o.route); n > 0 && language.Primary(target) == o.target {
		o.target = o.route[n-1].Target // it may name a region or a script, which the client has not
	}
	return o, nil
}

// run loads the models of a call that has a route, and does its work.
func (s *Server) run(o *call, work func() error) error {
	release, err := s.pool.use(o.route)
	if err != nil {
		return err
	}
	defer release()
	// A position means nothing to the second model of a route, which reads another text.
	last := o.route[len(o.route)-1]
	wantsTense := o.options.Tense != "" || len(o.options.VerbTenses) > 0
	if wantsTense && last.verbs == nil || len(o.tensesAt) > 0 && o.route[0].verbs == nil {
		return invalidf("the model for %s takes no tense; it must be trained with --tense", o.route[0].Pair)
	}
	o.translator = o.route[0].translator
	if len(o.route) > 1 {
		// The chain is not closed, since the pool owns its two translators.
		if o.translator, err = infer.Chain(o.translator, last.translator); err != nil {
			return err
		}
	}
	if o.translator, err = o.translator.With(o.options); err != nil {
		return invalidf("%s", withFieldNames(err))
	}
	return work()
}

// readTenses sorts the tenses of a request into that of all verbs, those of named verbs, and those at a position.
func (o *call) readTenses(f *fields) {
	options := &o.options
	options.Tense = f.text("tense")
	if !slices.Contains([]string{"", infer.TensePredicted, infer.TenseNone}, options.Tense) {
		if err := label.CheckTense(options.Tense); err != nil {
			f.failf("tense: %v; or give predicted or none", err)
		}
	}
	options.VerbTenses = map[string]string{}
	given := f.table("verb_tenses", maxTerms)
	for _, verb := range slices.Sorted(maps.Keys(given)) {
		if err := label.CheckTense(given[verb]); err != nil {
			f.failf("verb_tenses: %v", err)
		}
		if position, err := strconv.Atoi(verb); err == nil {
			o.tensesAt[position] = given[verb]
		} else {
			options.VerbTenses[strings.TrimSpace(verb)] = given[verb]
		}
	}
}
