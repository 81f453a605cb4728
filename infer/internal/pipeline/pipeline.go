// Package pipeline takes text through one model. It is pure Go and opens no files, so it also builds as WebAssembly.
//
// What a translation memory has of a line is taken from there (recall.go). The rest goes through these stages:
//
//  1. plan (passage.go) hides what the model must not see, such as placeholders and tags, behind stand-ins. That
//     cuts the line into passages, and each passage is cut into sentences of token ids (encode.go).
//  2. Package batch searches all the sentences of a call together.
//  3. rank.go checks each sentence's hypotheses, and orders them by their faults and then by score. It has the model
//     score those that may be invented.
//  4. repair.go searches again for each sentence whose best hypothesis has a fault: with a wider beam, with the source
//     reworded, and in parts. obey.go rewrites or searches again where a forced tense or the form of address is
//     missed. near.go then takes over wording from a memory's near matches.
//  5. correct.go turns the hypotheses into text, mends its letters and punctuation, and hints at missing terms.
//  6. join (translate.go) restores what was hidden, puts the line together, and gives it its confidence and flags.
//
// Every stage looks only at its own line, so no translation depends on the other lines of a call.
package pipeline

import (
	"cmp"
	"fmt"
	"math"
	"regexp"

	"nmtx/infer/internal/batch"
	"nmtx/internal/address"
	"nmtx/internal/field"
	"nmtx/internal/guard/glossary"
	"nmtx/internal/guard/memory"
	"nmtx/internal/guard/mend"
	"nmtx/internal/guard/protect"
	"nmtx/internal/guard/review"
	"nmtx/internal/language"
	"nmtx/internal/tense/label"
	"nmtx/internal/token/codec"
)

// Options says how to translate. The fields are those of infer.Options, which describes them.
type Options struct {
	Beam, NBest                                    int
	Margin, LengthPenalty                          float64
	NoSplit, BanUnknown, ReplaceUnknown, NoProtect bool
	Protect                                        []string
	Glossary                                       *glossary.Glossary
	Memory                                         memory.Stack
	NoNearMatches                                  bool
	Tense, Formality                               string
	VerbTenses                                     map[string]string
}

const (
	// defaultBeam is for a model whose metadata advises none.
	defaultBeam      = 5
	maxBeam          = 1000
	maxLengthPenalty = 10
	maxMargin        = 1_000_000
)

// Check refuses options that are out of range or contradict each other.
func (o *Options) Check() error {
	const outOfRange = "%s is %v; it must be from %d to %d"
	if _, err := address.Parse(o.Formality); err != nil {
		return field.Errorf("%s: %w", formalityField, err)
	}
	switch {
	case o.Beam < 0 || o.Beam > maxBeam:
		return field.Errorf(outOfRange, field.Name("Beam"), o.Beam, 1, maxBeam)
	case o.NBest < 0 || o.NBest > maxBeam:
		return field.Errorf(outOfRange, field.Name("NBest"), o.NBest, 1, maxBeam)
	case math.IsNaN(o.LengthPenalty) || o.LengthPenalty < 0 || o.LengthPenalty > maxLengthPenalty:
		return field.Errorf(outOfRange, field.Name("LengthPenalty"), o.LengthPenalty, 0, maxLengthPenalty)
	case math.IsNaN(o.Margin) || o.Margin < 0 || o.Margin > maxMargin:
		return field.Errorf("%s is %v; it must be more than 0 and at most %d",
			field.Name("Margin"), o.Margin, maxMargin)
	case o.BanUnknown && o.ReplaceUnknown:
		return field.Errorf("%s leaves nothing for %s to replace; give one of them",
			field.Name("BanUnknown"), field.Name("ReplaceUnknown"))
	case o.NoProtect && (len(o.Protect) > 0 || o.Glossary != nil):
		return field.Errorf("%s leaves the text to the model, so %s and %s do not apply",
			field.Name("NoProtect"), field.Name("Protect"), field.Name("Glossary"))
	}
	return nil
}

// Pipeline is a model with one set of options. It is safe for concurrent use.
type Pipeline struct {
	// These are shared with the pipelines that With makes, and must not be changed.
	Model     *batch.Model
	Scheduler *batch.Scheduler
	codec     *codec.Codec
	threads   int
	languages review.Languages
	// blank holds the ids of a source that says nothing.
	blank []int32
	// stored is the memory in the model's file, or nil.
	stored *memory.Memory

	// options has its Beam filled in.
	options   Options
	memories  memory.Stack  // those of the options, and then stored
	tenses    *label.Policy // nil for a model without the tense factor
	formality formality
	protector *protect.Protector
	mender    *mend.Mender
}

// New returns a pipeline that runs a model on a session. It does not use the session before it translates.
// Closing the pipeline's Scheduler closes the session.
func New(model *batch.Model, session batch.Session, batching batch.Options, o Options) (*Pipeline, error) {
	if err := batching.Check(); err != nil {
		return nil, err
	}
	textCodec, err := codec.New(model.Text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", model.Name, err)
	}
	shared := &Pipeline{
		Model:     model,
		Scheduler: batch.NewScheduler(model, session, batching),
		codec:     textCodec,
		threads:   batching.Threads,
		languages: review.Languages{
			Source: language.Primary(model.Text.SourceLang), Target: language.Primary(model.Text.TargetLang),
		},
		blank: model.Source.IDs(textCodec.Whole(textCodec.Source(".")).Tokens),
	}
	if model.Memory != "" {
		if shared.stored, err = memory.Decode(model.Memory, model.Name, model.Text.TargetLang); err != nil {
			return nil, err
		}
	}
	return shared.With(o)
}

// With returns a pipeline with other options, which shares the model and its scheduler.
func (pl *Pipeline) With(o Options) (*Pipeline, error) {
	err := o.Check()
	if err != nil {
		return nil, err
	}
	o.Beam = cmp.Or(o.Beam, pl.Model.Search.Beam, defaultBeam)
	o.Glossary = o.Glossary.For(pl.Model.Text.SourceLang, pl.Model.Text.TargetLang)
	next := *pl
	next.options, next.memories = o, o.Memory.Over(nil)
	if !o.NoProtect {
		next.memories = o.Memory.Over(memory.Stack{pl.stored})
	}
	tenses := label.Request{Tense: o.Tense, VerbTenses: o.VerbTenses}
	if pl.tenses != nil {
		next.tenses, err = pl.tenses.With(tenses) // which does not parse the tense model again
	} else {
		next.tenses, err = label.NewPolicy(tenses, pl.Model.Name, pl.Model.Factors, pl.Model.Tense)
	}
	if err != nil {
		return nil, err
	}
	if next.formality, err = newFormality(o.Formality, pl.Model.Name, &pl.Model.Info); err != nil {
		return nil, err
	}
	if err := next.setUpProtection(); err != nil {
		return nil, err
	}
	return &next, nil
}

// Beam returns the width of the search.
func (pl *Pipeline) Beam() int { return pl.options.Beam }

// Parallelism returns about how many short sentences the scheduler's threads search at once.
func (pl *Pipeline) Parallelism() int { return pl.threads * pl.Scheduler.Capacity(pl.options.Beam, 0) }

// Idle reports whether one of the scheduler's threads has nothing to do.
func (pl *Pipeline) Idle() bool { return pl.Scheduler.Idle() }

// HasSubwords reports whether the model's tokens are parts of words.
func (pl *Pipeline) HasSubwords() bool { return pl.codec.HasSubwords() }

// setUpProtection makes the protector and the mender, which depend on the characters that the model knows.
func (pl *Pipeline) setUpProtection() error {
	model, textCodec := pl.Model, pl.codec
	protection := protect.Options{
		SourceLang:  model.Text.SourceLang,
		TargetLang:  model.Text.TargetLang,
		CanRead:     func(r rune) bool { return textCodec.Reads(r, model.Source) },
		Rarity:      func(word string) int { return textCodec.Rarity(word, model.Source) },
		KnowsEntity: func(entity string) bool { return codec.KnowsEntity(entity, model.Source) },
		Copies:      textCodec.HasPieces(),
		OnlyGiven:   pl.options.NoProtect,
		Glossary:    pl.options.Glossary,
	}
	for _, expression := range pl.options.Protect {
		pattern, err := regexp.Compile(expression)
		if err != nil {
			return field.Errorf("%s %s: %w", field.Name("Protect"), expression, err)
		}
		protection.Patterns = append(protection.Patterns, pattern)
	}
	pl.protector = protect.New(protection)
	if pl.mender != nil {
		return nil // it depends on no option
	}
	var writes func(rune) bool
	if textCodec.HasPieces() {
		writes = func(r rune) bool { return textCodec.Writes(r, model.Target) }
	}
	pl.mender = mend.New(model.Text.TargetLang, pl.protector.CanRead, writes)
	return nil
}
