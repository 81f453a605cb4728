package infer

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"nmtx/internal/guard/glossary"
	"nmtx/internal/guard/protect"
)

// CallOptions are the options that may differ between calls of one loaded model.
// A field that is left at its zero value stays as the translator has it.
type CallOptions struct {
	// Beam, NBest, Tense and VerbTenses are as in Options. Without Beam, the beam grows to hold NBest.
	Beam, NBest int
	Tense       string
	VerbTenses  map[string]string
	// Terms holds source terms and their translations. It takes the place of Options.Glossary.
	Terms map[string]string
}

// With returns a translator that has other options, and shares the loaded model. It is cheap enough to make one
// for each call, and needs no Close of its own.
//
// The calls of all such translators go through one scheduler, which puts the sentences of several in one batch, and
// lets the calls take turns, so that a long one does not hold up short ones. That changes no translation.
// A call whose context ends still waits for a batch that it shares with others.
func (t *Translator) With(c CallOptions) (*Translator, error) {
	view := *t
	view.scheduled = true
	view.options = t.optionsFor(c)
	if err := view.options.complete(); err != nil {
		return nil, err
	}
	if t.batchTokens > 0 {
		view.batchTokens = view.options.defaultTokens()
	}
	var err error
	view.tenses, err = view.newTensePolicy()
	if err != nil {
		return nil, err
	}
	if len(c.Terms) > 0 {
		view.protection.Glossary, view.glossaryChecksum, err = glossaryOf(c.Terms)
		if err != nil {
			return nil, err
		}
		view.protector = protect.New(view.protection)
	}
	return &view, nil
}

// optionsFor returns the translator's options as a call changes them. They have yet to be completed.
func (t *Translator) optionsFor(c CallOptions) Options {
	o := t.options
	o.NBest = cmp.Or(c.NBest, o.NBest)
	o.Beam = cmp.Or(c.Beam, max(o.Beam, o.NBest))
	o.Tense = cmp.Or(c.Tense, o.Tense)
	if len(c.VerbTenses) > 0 {
		o.VerbTenses = c.VerbTenses
	}
	if len(c.Terms) > 0 {
		o.Glossary = "the call's terms" // it is not read; it says that there is a glossary
	}
	if t.choosesBatch {
		o.Batch = 0
	}
	return o
}

// glossaryOf is glossary.Read for terms in memory.
func glossaryOf(terms map[string]string) (g *glossary.Glossary, checksum string, err error) {
	oneLine := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	g = new(glossary.Glossary)
	sum := sha256.New()
	for _, term := range slices.Sorted(maps.Keys(terms)) {
		source, target := oneLine(term), oneLine(terms[term])
		switch {
		case max(len(source), len(target)) > glossary.MaxTermBytes:
			return nil, "", fmt.Errorf("a term may have %d bytes at most", glossary.MaxTermBytes)
		case source == "" || target == "":
			return nil, "", fmt.Errorf("the term %q has the translation %q; neither may be blank", source, target)
		}
		g.Add(source, target)
		fmt.Fprintf(sum, "%s\t%s\n", source, target)
	}
	return g, fmt.Sprintf("%x", sum.Sum(nil)[:8]), nil
}
