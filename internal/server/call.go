package server

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"nmtx/infer"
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
	// model and translator are nil if the texts are in the target language already.
	model      *model
	translator *infer.Translator
	// detected is nil unless the source language was left to the server.
	detected     *detection
	alternatives int
	// tensesAt holds forced tenses by the position of a verb in the text, in characters.
	tensesAt map[int]string
}

// parseCall reads the fields that /translate and /translate_file share. The source language may be told from texts.
// Only plain text gets alternatives.
func (s *Server) parseCall(f *fields, texts []string, isPlain bool) (*call, error) {
	source, target := f.required("source"), f.required("target")
	o := &call{alternatives: f.count("alternatives", maxAlternatives), tensesAt: map[int]string{}}
	options := infer.CallOptions{Beam: f.count("beam", maxBeam), Terms: f.table("glossary", maxTerms)}
	if o.alternatives > 0 && isPlain {
		options.NBest = o.alternatives + 1
	}
	if options.Beam > 0 && options.Beam < options.NBest {
		f.failf("%d alternatives need a beam of %d or more", o.alternatives, options.NBest)
	}
	o.readTenses(f, &options)
	if f.err != nil {
		return nil, f.err
	}
	if source == autoLanguage {
		o.detected = new(s.detectSource(texts, target))
		source = o.detected.Language
	}
	var err error
	o.model, err = s.modelFor(source, target)
	if err != nil || o.model == nil {
		return o, err
	}
	if o.model.verbs == nil && (options.Tense != "" || len(options.VerbTenses)+len(o.tensesAt) > 0) {
		return nil, invalidf("the model for %s takes no tense; it must be trained with --tense", o.model.pair())
	}
	o.translator, err = o.model.translator.With(options)
	if err != nil {
		return nil, invalidf("%v", err)
	}
	return o, nil
}

// readTenses sorts the tenses of a request into that of all verbs, those of named verbs, and those at a position.
func (o *call) readTenses(f *fields, options *infer.CallOptions) {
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
