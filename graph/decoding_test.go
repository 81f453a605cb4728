package graph

import (
	"fmt"
	"testing"

	"nmtx/internal/kernel"
)

// keeper is the criterion that keeps the logits, by position.
type keeper [128][miniatureTokens]float32

func (*keeper) Prepare(_, _ int)                       {}
func (k *keeper) Judge(position int, logits []float32) { copy(k[position][:], logits) }

// stepper feeds the miniature its targets a token at a time, and drops each sentence at its end.
type stepper struct {
	*miniature
	sentences []int
	tokens    []int32
	logits    keeper // of the last step, with a row for each of sentences
}

func (s *stepper) run(afterStep func(step int)) {
	s.Begin(Pass{})
	source, _, _ := s.Sequences(miniatureSources, nil)
	memory := s.encode(source)
	for step := 0; ; step++ {
		s.sentences = s.sentences[:0]
		s.tokens = s.tokens[:0]
		for i, target := range miniatureTargets {
			if step < len(target) {
				s.sentences = append(s.sentences, i)
				s.tokens = append(s.tokens, target[step])
			}
		}
		if len(s.sentences) == 0 {
			return
		}
		s.decode(s.NextTokens(s.sentences, s.tokens), memory, &s.logits)
		afterStep(step)
	}
}

func TestTokenByTokenGivesTheLogitsOfTheWholeSequence(t *testing.T) {
	for _, path := range kernel.Paths() {
		s := stepper{miniature: newMiniature(t, path, 2)}
		for range 2 { // the second round must take up the changed weights, and not see the first's caches
			var whole keeper
			s.Begin(Pass{})
			source, _, target := s.Sequences(miniatureSources, miniatureTargets)
			s.decode(target, s.encode(source), &whole)
			spans := append([]span(nil), s.target.spans...)

			s.run(func(step int) {
				for row, sentence := range s.sentences {
					what := fmt.Sprint(path, " sentence ", sentence, " step ", step)
					expectClose(t, what, s.logits[row][:], whole[spans[sentence].first+step][:], 1e-4)
				}
			})
			for _, p := range s.named {
				s.engine.Scale(p.Data, -0.9)
			}
		}
	}
}

func (a *arena) floatsInUse() (n int) {
	for _, chunk := range a.chunks {
		n += len(chunk)
	}
	return n
}

func TestOnlyTheCachesGrowWithTheSteps(t *testing.T) {
	s := stepper{miniature: newMiniature(t, "", 1)}
	var firstStep, lasting, values int
	s.run(func(step int) {
		cachesGrew := step >= firstCapacity && step&(step-1) == 0 // at each power of two
		switch {
		case step == 0:
			firstStep = s.stepArena.floatsInUse()
			values = s.tensors.used
		case s.stepArena.floatsInUse() > firstStep || s.tensors.used != values:
			t.Fatalf("step %d takes more memory than the first", step)
		case s.passArena.floatsInUse() != lasting && !cachesGrew:
			t.Fatalf("step %d keeps memory for the pass", step)
		}
		lasting = s.passArena.floatsInUse()
	})
	if got := len(s.decoding.projections); got != len(s.decoder) {
		t.Errorf("the source's keys and values were computed %d times, want once for each layer", got)
	}
	if allocations := testing.AllocsPerRun(steadyRuns, func() { s.run(func(int) {}) }); allocations != 0 {
		t.Errorf("decoding a batch again allocates %g times", allocations)
	}
}

func TestAFinishedSentenceCannotComeBack(t *testing.T) {
	f := newFixture(t, "", 1)
	f.Begin(Pass{})
	f.Sequences(raggedSources, nil)
	f.NextTokens([]int{0, 1, 2}, []int32{1, 1, 1})
	f.NextTokens([]int{0, 2}, []int32{1, 1})
	defer func() {
		if recover() == nil {
			t.Error("a sentence came back, with a gap in its cache")
		}
	}()
	f.NextTokens([]int{0, 1}, []int32{1, 1})
}
