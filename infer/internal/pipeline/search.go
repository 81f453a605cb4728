package pipeline

import (
	"cmp"
	"context"
	"math"
	"slices"

	"nmtx/infer/internal/batch"
	"nmtx/internal/guard/memory"
	"nmtx/internal/guard/review"
	"nmtx/models/vocab"
)

// shortRequestBytes is the most text in a request that the scheduler starts at once: about a paragraph.
const shortRequestBytes = 1000

// markIfBulk returns the context for the searches of some inputs.
func markIfBulk(ctx context.Context, inputs []Input) context.Context {
	bytes := 0
	for _, in := range inputs {
		bytes += len(in.Text)
	}
	if bytes > shortRequestBytes {
		return batch.Bulk(ctx)
	}
	return ctx
}

// candidate is a hypothesis for a sentence, with what is wrong with it.
type candidate struct {
	batch.Hypothesis
	obedience
	// verdict is filled in by rank.
	verdict
	// isRepaired says that the hypothesis comes from a repair, and not from the sentence's first search.
	isRepaired bool
	// parts holds the parts of a sentence that was divided, each with its own translation. Attended is then nil.
	parts []*sentence
	// near is the near match whose wording the hypothesis has taken over, or nil.
	near *memory.Pair
}

func (c candidate) isInvented() bool { return c.flags&review.Invented != 0 }

// search fills in the candidates of each sentence. Those that miss fewer demands come first, and among equals
// those with the higher normalized score.
func (pl *Pipeline) search(ctx context.Context, sentences []*sentence) error {
	queries := make([]*batch.Sentence, len(sentences))
	for i, s := range sentences {
		queries[i] = &batch.Sentence{Source: s.source, Factors: s.factors, Prefix: s.prefix, Search: pl.searchFor(s)}
	}
	if err := pl.Scheduler.Search(ctx, queries); err != nil {
		return err
	}
	for i, s := range sentences {
		pl.setCandidates(s, queries[i].Hypotheses)
	}
	return nil
}

// searchFor returns the settings of a sentence's search. The model's own margin is safe only in a search
// for the one hypothesis with the best log-probability per token.
func (pl *Pipeline) searchFor(s *sentence) batch.Search {
	o := &pl.options
	search := batch.Search{Beam: cmp.Or(s.beam, o.Beam), BanUnknown: o.BanUnknown}
	switch {
	case s.prefix != nil:
		search.Beam = 1
	case pl.Model.Margin == 0: // the graph takes no margin
	case o.Margin > 0:
		search.Margin = o.Margin
	case !s.listsAll && o.LengthPenalty == 1 && !slices.ContainsFunc(s.demands, demand.isTense):
		search.Margin = pl.Model.Margin
	}
	return search
}

func (pl *Pipeline) setCandidates(s *sentence, hypotheses []batch.Hypothesis) {
	s.candidates = make([]candidate, len(hypotheses))
	for i, h := range hypotheses {
		s.candidates[i].Hypothesis = h
		for j, position := range h.Attended {
			if s.origins != nil {
				h.Attended[j] = int64(s.origins[position])
			}
		}
	}
	slices.SortStableFunc(s.candidates, func(a, b candidate) int {
		return cmp.Compare(b.normalizedScore(pl.options.LengthPenalty), a.normalizedScore(pl.options.LengthPenalty))
	})
	if len(s.demands) == 0 {
		return
	}
	rival := s.candidates[0].Target
	if s.original != nil {
		rival = s.original.candidates[0].Target
	}
	for i := range s.candidates {
		s.candidates[i].obedience = pl.obedienceOf(s, s.candidates[i].Target, rival)
	}
	slices.SortStableFunc(s.candidates, func(a, b candidate) int { return a.misses - b.misses })
}

// normalizedScore returns the log-probability divided by the length to the power of lengthPenalty.
func (c candidate) normalizedScore(lengthPenalty float64) float64 {
	length := len(c.Target)
	if !slices.Contains(c.Target, vocab.End) {
		length++ // a hypothesis that was cut short is counted as if it had its </s>
	}
	return c.Score / math.Pow(float64(length), lengthPenalty)
}
