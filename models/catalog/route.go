package catalog

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"nmtx/internal/field"
	"nmtx/internal/language"
)

// ErrNoModel is wrapped by the error for a pair that no installed model translates and that cannot be fetched, because
// the catalogue lacks it or Options.Offline is set. The error's text gives the nearest advice.
var ErrNoModel = errors.New("no model")

// Route returns the models that translate from one language to another: one, or two that lead through English.
// It uses the network only if the installed models do not suffice, and then fetches what is missing.
func (s *Store) Route(ctx context.Context, from, to string) ([]Model, error) {
	pair := Pair{from, to}.canonical()
	return s.find(ctx, pair, pair.legs())
}

// Direct is Route for a caller that needs a single model, such as one to fine-tune.
func (s *Store) Direct(ctx context.Context, from, to string) (Model, error) {
	route, err := s.find(ctx, Pair{from, to}.canonical(), nil)
	if err != nil {
		return Model{}, err
	}
	return route[0], nil
}

// find returns a model for the pair or, failing that, one for each of the legs, which may be none.
func (s *Store) find(ctx context.Context, pair Pair, legs []Pair) ([]Model, error) {
	installed, err := s.Installed()
	if err != nil {
		return nil, err
	}
	if route := Choose(installed, pair); len(route) == 1 || len(route) > 1 && legs != nil {
		return route, nil
	}
	if err := s.checkFetchable(pair); err != nil {
		return nil, err
	}
	offers, err := s.Offers(ctx)
	if err != nil {
		return nil, fmt.Errorf("no model for %s is installed, and %w", pair, err)
	}
	if _, isOffered := bestOffer(offers, pair); isOffered || legs == nil {
		legs = []Pair{pair}
	}
	// Nothing is fetched unless the whole route exists.
	for _, leg := range legs {
		_, isInstalled := best(installed, leg)
		if _, isOffered := bestOffer(offers, leg); !isInstalled && !isOffered {
			return nil, advise(pair, leg, offers, installed)
		}
	}
	route := make([]Model, len(legs))
	for i, leg := range legs {
		var isInstalled bool
		if route[i], isInstalled = best(installed, leg); !isInstalled {
			offer, _ := bestOffer(offers, leg)
			if route[i], err = s.fetch(ctx, offer); err != nil {
				return nil, fmt.Errorf("fetching the model for %s: %w", offer.Pair, err)
			}
		}
	}
	return route, nil
}

// checkFetchable refuses a pair for which the catalogue need not or must not be asked.
func (s *Store) checkFetchable(pair Pair) error {
	for _, code := range []string{pair.Source, pair.Target} {
		if _, ok := language.Parse(code); !ok {
			return fmt.Errorf("there is %w for %.40q, which is not a language code such as en, pt-BR or zh-Hant",
				ErrNoModel, code)
		}
	}
	switch {
	case pair.isOneLanguage():
		return fmt.Errorf("there is %w for %s, since those are one language", ErrNoModel, pair)
	case s.options.Offline:
		return field.Errorf("%w for %s is installed in %s, and %s forbids fetching one; run nmtx models pull %[2]s",
			ErrNoModel, pair, s.Dir(), field.Name("Offline"))
	}
	return nil
}

// advise returns the error for a pair whose route lacks the leg missing, with what comes nearest to it.
func advise(pair, missing Pair, offers []Offer, installed []Model) error {
	problem := fmt.Sprintf("for %s is installed, and Mozilla has released none", pair)
	if missing != pair {
		problem += fmt.Sprintf(", nor one for %s to go through English", missing)
	}
	var near []string
	consider := func(other Pair) {
		primary := func(p Pair) Pair { return Pair{language.Primary(p.Source), language.Primary(p.Target)} }
		isReverse := other.fit(Pair{missing.Target, missing.Source}) > 0
		if (primary(other) == primary(missing) || isReverse) && !slices.Contains(near, other.String()) {
			near = append(near, other.String())
		}
	}
	for _, m := range installed {
		consider(m.Pair)
	}
	for _, offer := range offers {
		consider(offer.Pair)
	}
	if len(near) > 0 {
		problem += "; the nearest is " + strings.Join(near, " or ")
	}
	return fmt.Errorf(`%w %s.
If OPUS-MT has this pair (see https://huggingface.co/Helsinki-NLP), these install it:
  nmtx import Helsinki-NLP/opus-mt-%s-%s --run opus
  nmtx export opus.onnx --run opus
  nmtx models add opus.onnx`, ErrNoModel, problem, language.Primary(missing.Source), language.Primary(missing.Target))
}
