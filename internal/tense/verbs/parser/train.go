package parser

import (
	"context"

	"nmtx/internal/tense/verbs/perceptron"
)

const (
	moveEpochs, nameEpochs = 6, 3
	margin                 = 12
	leastWeight            = 2 * perceptron.Unit
)

// Train learns from trees, and returns the encoded Moves and Names of a Parser.
func Train(ctx context.Context, trees [][]Word, relations int) (moveWeights, nameWeights []byte, err error) {
	var s State
	mover, namer := perceptron.NewTrainer(margin), perceptron.NewTrainer(margin/2)
	for epoch := range moveEpochs {
		for _, i := range mover.Order(len(trees)) {
			if err := ctx.Err(); err != nil {
				return nil, nil, err
			}
			s.learnMoves(mover, trees[i], epoch > 0)
			if epoch < nameEpochs {
				s.learnNames(namer, trees[i], relations)
			}
		}
	}
	return mover.Encode(leastWeight), namer.Encode(leastWeight), nil
}

// learnMoves follows the model's own mistakes if it may explore, so that it learns to recover from them.
func (s *State) learnMoves(t *perceptron.Trainer, tree []Word, explore bool) {
	for s.start(tree); !s.done(); {
		can, costs := s.legal(), s.costs(tree)
		least := len(tree)
		for move, ok := range can {
			if ok {
				least = min(least, costs[move])
			}
		}
		var good, bad [moves]bool
		for move, ok := range can {
			good[move], bad[move] = ok && costs[move] == least, ok && costs[move] > least
		}
		f := t.Drop(s.describeMove())
		clear(s.scores[:moves])
		t.Score(f, &s.scores)
		t.Learn(f, &s.scores, s.best(good), s.best(bad))
		if explore {
			good = can
		}
		s.apply(s.best(good))
	}
}

// costs counts the arcs of the tree that each move puts out of reach: the dynamic oracle.
func (s *State) costs(tree []Word) (costs [moves]int) {
	head := func(i int) int { return tree[i-1].Head + 1 }
	top, under := s.stack[len(s.stack)-1], s.stack[len(s.stack)-2]
	if s.next <= s.words {
		for _, i := range s.stack[floor:] {
			if head(i) == s.next || head(s.next) == i && i != top {
				costs[shift]++
			}
		}
		if head(s.next) == 0 && top != 0 {
			costs[shift]++
		}
	}
	if top == 0 {
		return costs
	}
	for i := s.next; i <= s.words; i++ {
		if head(i) == top {
			costs[left]++
			costs[right]++
		}
	}
	if head(top) == under || head(top) > s.next {
		costs[left]++
	}
	if head(top) >= s.next {
		costs[right]++
	}
	return costs
}

func (s *State) learnNames(t *perceptron.Trainer, tree []Word, relations int) {
	s.start(tree)
	for i := range tree {
		if j := len(tree) - 1 - i; tree[j].Head > j {
			s.attach(j+1, tree[j].Head+1)
		}
		if head := tree[i].Head; 0 <= head && head < i {
			s.attach(i+1, head+1)
		}
	}
	for i, w := range tree {
		f := t.Drop(s.describeArc(i + 1))
		clear(s.scores[:relations])
		t.Score(f, &s.scores)
		t.Learn(f, &s.scores, w.Relation, s.scores.Rival(relations, w.Relation))
	}
}
