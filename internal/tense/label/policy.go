package label

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"nmtx/internal/field"
	"nmtx/internal/tense/predictor"
	"nmtx/internal/tense/verbpair"
	"nmtx/internal/tense/verbs"
	"nmtx/internal/token/factor"
	"nmtx/models"
	"nmtx/models/vocab"
)

// The modes say where the label of a verb comes from when no tense is forced on it.
const (
	// ModePredicted asks the model's own classifier.
	ModePredicted = "predicted"
	// ModeNone leaves the verb without a label.
	ModeNone = "none"
	// ModeOracle looks in the reference translation, and asks the classifier about a verb that is not found there.
	ModeOracle = "oracle"
)

const tenseField = field.Name("Tense")

// Request is what the user asks of the tenses.
type Request struct {
	// Tense is a mode, or a French tense to force on every verb. Empty: ModePredicted.
	Tense string
	// VerbTenses forces a French tense on single verbs, each named by its form or its lemma.
	VerbTenses map[string]string
}

// Policy chooses the labels of the tense factor. It is safe for concurrent use.
//
// A verb phrase takes the first of these that it has: a tense forced on one of its words, on its verb's form,
// on its lemma, or on every verb; and otherwise what the mode gives.
type Policy struct {
	model  *predictor.Model
	labels *vocab.Vocab
	mode   string
	// everyVerb is the tense that is forced on every verb, or "".
	everyVerb string
	// byVerb holds the tenses that are forced on single verbs, by form or lemma in lower case.
	byVerb map[string]string
}

// NewPolicy returns the policy for the translation model at path, which has the given factors and stores
// the given tense model. It returns nil for a model without the tense factor, of which nothing may be requested.
func NewPolicy(r Request, path string, factors []models.Factor, tenseModel []byte) (*Policy, error) {
	p, err := Policy{}.With(r)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(factors, func(f models.Factor) bool { return f.Name == models.TenseFactor })
	if i < 0 {
		if r.Tense != "" || len(r.VerbTenses) > 0 {
			return nil, field.Errorf("%s: %s has no tense factor; train a model with nmtx train --tense",
				tenseField, path)
		}
		return nil, nil
	}
	if p.model, err = predictor.Load(tenseModel); err != nil {
		return nil, fmt.Errorf("%s: its tense model: %w", path, err)
	}
	p.labels = factors[i].Labels
	return p, nil
}

// With returns the policy for another request of the same model, which it does not load again.
func (p Policy) With(r Request) (*Policy, error) {
	p.mode, p.everyVerb, p.byVerb = cmp.Or(r.Tense, ModePredicted), "", map[string]string{}
	if !slices.Contains([]string{ModePredicted, ModeNone, ModeOracle}, p.mode) {
		if err := CheckTense(r.Tense); err != nil {
			return nil, field.Errorf("%s: %w; or give predicted, none or oracle", tenseField, err)
		}
		p.mode = ModePredicted
		p.everyVerb = r.Tense
	}
	if p.mode == ModeOracle && FrenchTagger == nil {
		return nil, field.Errorf("%s: oracle needs the French tagger, which this program has not loaded", tenseField)
	}
	for verb, name := range r.VerbTenses {
		if err := CheckTense(name); err != nil {
			return nil, field.Errorf("%s %s=%s: %w", tenseField, verb, name, err)
		}
		p.byVerb[strings.ToLower(verb)] = name
	}
	return &p, nil
}

// CheckForced returns an error unless each of a line's labels is a French tense or factor.None.
func CheckForced(labels []string) error {
	for _, name := range labels {
		if name == factor.None {
			continue
		}
		if err := CheckTense(name); err != nil {
			return err
		}
	}
	return nil
}

// Span is the words of a line from First up to, but not including, End.
type Span struct{ First, End int }

// Line is an English line that needs labels.
type Line struct {
	Words []string
	// Sentences are the parts of the line that are translated, and so tagged, one by one.
	Sentences []Span
	// Forced is nil, or has a tense or factor.None for each word.
	Forced []string
	// Reference holds the words of a French translation. Only ModeOracle reads it.
	Reference []string
}

// Choice is what a Policy has chosen for a line.
type Choice struct {
	// IDs holds the id of each word's label in the tense factor's vocabulary.
	IDs []int32
	// Verbs holds the keys of Request.VerbTenses, in lower case, that name a verb of the line.
	Verbs []string

	model *predictor.Model
	// tagged holds the sentences that have a forced tense, to compare them with their translations.
	tagged map[Span]verbs.Sentence
	// wanted has an entry for each word: for a main verb the tense that the user forces on it, and otherwise "".
	wanted []string
}

// Choose labels the words of a line.
func (p *Policy) Choose(line Line) Choice {
	choice := Choice{
		IDs:    slices.Repeat([]int32{vocab.Unknown}, len(line.Words)),
		model:  p.model,
		tagged: map[Span]verbs.Sentence{},
		wanted: make([]string, len(line.Words)),
	}
	// A forced label also holds for a word that the tagger puts in no verb phrase.
	for i, name := range line.Forced {
		if name != factor.None {
			choice.IDs[i] = TenseID(p.labels, name, false)
		}
	}
	observed := p.observe(line)
	for _, sentence := range line.Sentences {
		tagged := p.model.Tag(line.Words[sentence.First:sentence.End])
		for i, prediction := range p.model.Predict(tagged, nil) {
			main, words := tagged.MainVerb(i), verbpair.Tokens(tagged, tagged.Phrases[i])
			verb := sentence.First + main.Token
			form, lemma := strings.ToLower(line.Words[verb]), strings.ToLower(main.Lemma)
			choice.wanted[verb] = cmp.Or(line.forcedOn(sentence, words), p.byVerb[form], p.byVerb[lemma], p.everyVerb)
			for _, key := range []string{form, lemma} {
				if p.byVerb[key] != "" {
					choice.Verbs = append(choice.Verbs, key)
				}
			}
			id := p.id(cmp.Or(choice.wanted[verb], observed[verb]), prediction.Tense)
			for _, word := range words {
				choice.IDs[sentence.First+word] = id
			}
		}
		if choice.Forces(sentence) {
			choice.tagged[sentence] = tagged
		}
	}
	return choice
}

// observe returns the tenses in the reference by the index of the English main verb, if the mode asks for them.
func (p *Policy) observe(line Line) map[int]string {
	if p.mode != ModeOracle {
		return nil
	}
	observed := map[int]string{}
	pair := p.model.Match(p.model.Tag(line.Words), FrenchTagger().Tag(line.Reference))
	for i := range pair.Partners {
		observed[pair.English.MainVerb(i).Token] = pair.FrenchTense(i)
	}
	return observed
}

// forcedOn returns the tense that Forced gives any of some words of a sentence, or "". Of several, the last one wins.
func (l Line) forcedOn(sentence Span, words []int) string {
	for _, word := range slices.Backward(words) {
		if l.Forced != nil && l.Forced[sentence.First+word] != factor.None {
			return l.Forced[sentence.First+word]
		}
	}
	return ""
}

// id returns the id of a phrase's label. known is its forced or observed tense, or "".
func (p *Policy) id(known, predicted string) int32 {
	switch {
	case known != "":
		return TenseID(p.labels, known, false)
	case p.mode == ModeNone:
		return vocab.Unknown
	}
	return TenseID(p.labels, predicted, true)
}

// Forces reports whether the user forces a tense on any verb of a sentence.
func (c Choice) Forces(sentence Span) bool {
	return slices.ContainsFunc(c.wanted[sentence.First:sentence.End], func(name string) bool { return name != "" })
}
