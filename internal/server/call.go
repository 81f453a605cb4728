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
	// source and target are the languages that the client asked for, until findRoute settles them.
	// The target keeps any region that the model lacks.
	source, target string
	// route is empty if the texts are in the target language already.
	route   []*model
	options infer.CallOptions
	// prefersFormality says that options.Formality is dropped for a model that cannot choose a form of address.
	prefersFormality bool
	// detected is nil unless the source language was left to the server.
	detected     *detection
	alternatives int
	// paragraphs says that the lines of a wrapped paragraph are joined.
	paragraphs bool
	// sentences says that each sentence is translated and reported by itself.
	sentences bool
	// revise, unless it is nil, may change the translation of each line of plain text.
	revise func(source, translation string) string
	// progress is told the share of the text that is done, from 0 to 1.
	progress func(share float64)
	// tensesAt holds forced tenses by the position of a verb in the text, in characters.
	tensesAt map[int]string
	limits   *bodyLimits
	// translator is set while run does the call's work.
	translator *infer.Translator
}

// newCall reads the fields that all the routes that translate share.
func (s *Server) newCall(f *fields, source, target string) *call {
	return &call{
		source:     source,
		target:     target,
		options:    infer.CallOptions{Terms: f.table("glossary", maxTerms)},
		paragraphs: f.isTrue("paragraphs"),
		progress:   func(float64) {},
		tensesAt:   map[int]string{},
		limits:     &s.bodies,
	}
}

// readCall reads the fields that /translate and /translate_file share. Only plain text gets alternatives.
func (s *Server) readCall(f *fields, isPlain bool) *call {
	o := s.newCall(f, f.required("source"), f.required("target"))
	o.options.Beam = f.count("beam", maxBeam)
	o.alternatives = f.count("alternatives", maxAlternatives)
	if o.alternatives > 0 && isPlain {
		o.options.NBest = o.alternatives + 1
	}
	if o.options.Beam > 0 && o.options.Beam < o.options.NBest {
		f.failf("%d alternatives need a beam of %d or more", o.alternatives, o.options.NBest)
	}
	o.options.Formality = f.choice("formality", infer.Formal, infer.Informal)
	o.readTenses(f)
	return o
}

// findRoute settles the languages and the models of a call. It calls prose only if it must detect the source language.
func (s *Server) findRoute(o *call, prose func() []string) (err error) {
	if o.source == autoLanguage {
		if o.detected, err = s.detectSource(prose(), o.target); err != nil {
			return err
		}
		o.source = o.detected.Language
	}
	if o.route, err = s.routeFor(o.source, o.target); err != nil {
		return err
	}
	o.target = language.Canonical(o.target)
	if n := len(o.route); n > 0 && language.Primary(o.target) == o.target {
		o.target = o.route[n-1].Target // it may name a region or a script, which the client has not
	}
	return o.settleFormality()
}

// settleFormality refuses, or drops if it is only preferred, a form of address that the call's route cannot choose.
func (o *call) settleFormality() error {
	if o.options.Formality == "" || len(o.route) == 0 || o.route[len(o.route)-1].Formality {
		return nil
	}
	if o.prefersFormality {
		o.options.Formality = ""
		return nil
	}
	return invalidf("the model for %s takes no formality; it must be trained with --formality",
		o.route[len(o.route)-1].Pair)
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
		if o.translator, err = s.pool.chain(o.route[0], last); err != nil {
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
