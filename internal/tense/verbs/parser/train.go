package parser

import (
	"context"

	"nmtx/internal/tense/verbs/perceptron"
)

const (
	moveEpochs  = 6
	nameEpochs  = 3
	margin      = 12                  // by which the right move must lead; the right relation must lead by half as much
	leastWeight = 2 * perceptron.Unit // smaller weights are not stored
)

// Train learns from trees, and returns the encoded Moves and Names of a Parser.
func Train(ctx context.Context, trees [][]Word, relations int) (moveWeights, nameWeights []byte, err error) {
	var s State
	moveTrainer, nameTrainer := perceptron.NewTrainer(margin), perceptron.NewTrainer(margin/2)
	for epoch := range moveEpochs {
		for _, i := range moveTrainer.Order(len(trees)) {
			if err := ctx.Err(); err != nil {
				return nil, nil, err
			}
			s.learnMoves(moveTrainer, trees[i], epoch > 0)
			if epoch < nameEpochs {
				s.learnNames(nameTrainer, trees[i], relations)
			}
		}
	}
	return moveTrainer.Encode(leastWeight), nameTrainer.Encode(leastWeight), nil
}

// learnMoves follows the model's own mistakes if it may explore, so that it learns to recover from them.
func (s *State) learnMoves(t *perceptron.Trainer, tree []Word, explore bool) {
	s.start(tree)
	for !s.done() {
		legal, costs := s.legal(), s.costs(tree)
		least := len(tree)
		for move, ok := range legal {
			if ok {
				least = min(least, costs[move])
			}
		}
		var good, bad [moves]bool
		for move, ok := range legal {
			good[move] = ok && costs[move] == least
			bad[move] = ok && costs[move] > least
		}
		f := t.Drop(s.describeMove())
		clear(s.scores[:moves])
		t.Score(f, &s.scores)
		t.Learn(f, &s.scores, s.best(good), s.best(bad))
		if explore {
			s.apply(s.best(legal))
		} else {
			s.apply(s.best(good))
		}
	}
}

// costs counts the arcs of the tree that each move puts out of reach: the dynamic oracle.
func (s *State) costs(tree []Word) (costs [moves]int) {
	head := func(i int) int { return tree[i-1].Head + 1 }
	top, under := s.stack[len(s.stack)-1], s.stack[len(s.stack)-2]
	if s.next <= s.words {
		for _, i := range s.stack[stackBlanks:] {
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

// learnNames builds the right tree, and learns the relation of each of its arcs.
func (s *State) learnNames(t *perceptron.Trainer, tree []Word, relations int) {
	s.start(tree)
	// Left children are attached from the end and right children from the start, so both go from the inside out.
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
