// Package pivot translates through a third language, with two models in a chain. Like package pipeline,
// it is pure Go and opens no files.
package pivot

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"nmtx/infer/internal/batch"
	"nmtx/infer/internal/pipeline"
	"nmtx/internal/guard/glossary"
	"nmtx/internal/guard/memory"
	"nmtx/internal/language"
	"nmtx/internal/parallel"
)

// Chain has the methods of a pipeline.Pipeline. It gives the translations of one pipeline to another.
//
// Each model protects the placeholders that it finds, and the marks of a document are passed on.
// The first model writes the glossary's final terms into its translation, and the second is made to keep them.
// The memory holds pairs of the outer languages.
type Chain struct {
	// The first pipeline is embedded, since it is the one that reads the caller's text and labels.
	*pipeline.Pipeline
	second  *pipeline.Pipeline
	options pipeline.Options
}

// New returns a chain of two models with the given options. The n-best list, the tenses and the form of address are
// the second model's.
func New(first, second *pipeline.Pipeline, o pipeline.Options) (*Chain, error) {
	writes, reads := first.Model.Text.TargetLang, second.Model.Text.SourceLang
	if writes != "" && reads != "" && language.Fit(writes, reads) == 0 {
		return nil, fmt.Errorf("%s writes %s, and %s reads %s", first.Model.Name, writes, second.Model.Name, reads)
	}
	if err := second.CheckFactors(nil); err != nil {
		return nil, fmt.Errorf("%s needs labels for its source, so it cannot be the second of two", second.Model.Name)
	}
	o.Glossary = o.Glossary.For(first.Model.Text.SourceLang, second.Model.Text.TargetLang)
	forFirst, forSecond := o, o
	forFirst.NBest, forFirst.Tense, forFirst.VerbTenses, forFirst.Formality = 0, "", nil, ""
	forFirst.Memory, forSecond.Memory, forSecond.Glossary = nil, nil, nil
	first, err := first.With(forFirst)
	if err != nil {
		return nil, err
	}
	second, err = second.With(forSecond)
	if err != nil {
		return nil, err
	}
	return &Chain{Pipeline: first, second: second, options: o}, nil
}

// Beam returns the width of the wider search.
func (c *Chain) Beam() int { return max(c.Pipeline.Beam(), c.second.Beam()) }

// memories returns those of the options. One in a model's file is of other languages than the chain.
func (c *Chain) memories() memory.Stack { return c.options.Memory.Over(nil) }

// Remembers reports whether the input's own Memory or the chain's have all of its text.
func (c *Chain) Remembers(in pipeline.Input) bool { return c.Recalls(in, c.memories(), c.second) }

// Idle reports whether both models have a thread with nothing to do.
func (c *Chain) Idle() bool { return c.Pipeline.Idle() && c.second.Idle() }

// CanScore returns an error, since the text between the two models is not known.
func (c *Chain) CanScore() error {
	return errors.New("two models in a chain cannot score given translations; that needs one model for the pair")
}

// Score returns the error of CanScore.
func (c *Chain) Score(context.Context, []pipeline.Input) ([]pipeline.Result, error) {
	return nil, c.CanScore()
}

// Translate returns a result for each input.
func (c *Chain) Translate(ctx context.Context, inputs []pipeline.Input) ([]pipeline.Result, error) {
	return c.Recall(ctx, inputs, c.memories(), c.second, c.translateByModels)
}

func (c *Chain) translateByModels(ctx context.Context, inputs []pipeline.Input) ([]pipeline.Result, error) {
	results, err := c.Pipeline.Translate(ctx, inputs)
	if err != nil {
		return nil, err
	}
	// The second model keeps only the terms that a line's own source has: the French "chat" for "gato" must not
	// hold back the English "chat" of another line. So the lines are grouped by their terms.
	var keys []string
	groups := map[string][]int{}
	for i, in := range inputs {
		key := c.termsOf(in.Text)
		if groups[key] == nil {
			keys = append(keys, key)
		}
		groups[key] = append(groups[key], i)
	}
	const groupsAtOnce = 64
	if len(keys) > groupsAtOnce/8 {
		ctx = batch.Bulk(ctx)
	}
	return results, parallel.For(ctx, groupsAtOnce, len(keys), func(k int) error {
		second, err := c.keeping(keys[k])
		if err != nil {
			return err
		}
		var between []pipeline.Input
		for _, i := range groups[keys[k]] {
			in := inputs[i]
			in.Text, in.Marks, in.Factors = results[i].Text, results[i].Marks, nil
			between = append(between, in)
		}
		final, err := second.Translate(ctx, between)
		for n, result := range final {
			i := groups[keys[k]][n]
			results[i] = compose(results[i], result)
			if slices.Contains(results[i].Flags, "invented") {
				keepSource(&results[i], inputs[i])
			}
		}
		return err
	})
}

// termsOf returns the glossary's translations of the terms in a text, one on each line.
func (c *Chain) termsOf(text string) string {
	if c.options.Glossary == nil {
		return ""
	}
	var targets []string
	for _, match := range c.options.Glossary.Find(text, true) {
		targets = append(targets, match.Target)
	}
	slices.Sort(targets)
	return strings.Join(slices.Compact(targets), "\n")
}

// keeping returns the second pipeline with a glossary that translates each of some terms as itself.
func (c *Chain) keeping(terms string) (*pipeline.Pipeline, error) {
	if terms == "" {
		return c.second, nil
	}
	o := c.options
	o.Glossary = new(glossary.Glossary)
	for term := range strings.SplitSeq(terms, "\n") {
		if _, err := o.Glossary.AddTerm(term, term); err != nil {
			return nil, err
		}
	}
	return c.second.With(o)
}

// keepSource makes a line its own translation. A model that can only invent leaves its source, which after
// the first model is a language that the second cannot read, and after the second one that nobody asked for.
func keepSource(result *pipeline.Result, in pipeline.Input) {
	result.Text, result.Marks, result.Words, result.IDs, result.NBest = in.Text, in.Marks, result.Source, nil, nil
	result.Links = make([]int, len(result.Words))
	for i := range result.Links {
		result.Links[i] = i
	}
}

// compose describes the second model's result as a translation of the first model's source.
func compose(first, second pipeline.Result) pipeline.Result {
	// The two models may cut the text between them into different words.
	toSource := make([]int, len(second.Source))
	word, firstBytes, secondBytes := 0, 0, 0
	for i, w := range second.Source {
		for word+1 < len(first.Words) && firstBytes+len(first.Words[word]) <= secondBytes {
			firstBytes += len(first.Words[word])
			word++
		}
		if word < len(first.Links) {
			toSource[i] = first.Links[word]
		}
		secondBytes += len(w)
	}
	addFirst := func(t *pipeline.Translation) {
		links := make([]int, len(t.Links))
		for i, link := range t.Links {
			if link < len(toSource) {
				links[i] = toSource[link]
			}
		}
		t.Links = links
		t.Include(first.Translation)
		// Nobody has approved the result, even if a memory in one of the models' files went into it.
		t.Origin, t.Place = pipeline.FromModel, ""
	}
	addFirst(&second.Translation)
	for i := range second.NBest {
		addFirst(&second.NBest[i])
	}
	second.Source = first.Source
	second.UnknownSource = first.UnknownSource
	return second
}
