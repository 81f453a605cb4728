package tagger

import (
	"context"

	"nmtx/internal/tense/verbs/parser"
)

const (
	moveEpochs     = 6
	relationEpochs = 3
	margin         = 12             // the lead that the right transition needs; a relation needs half of it
	leastWeight    = 2 * updateUnit // smaller weights are not stored
)

// trainParser learns from trees, and returns the encoded classifiers of transitions and of relations.
func trainParser(ctx context.Context, trees [][]parser.Word, relations int) (moves, arcs []byte, err error) {
	var s parser.State
	moveTrainer, relationTrainer := newPerceptronTrainer(margin), newPerceptronTrainer(margin/2)
	for epoch := range moveEpochs {
		for _, i := range moveTrainer.order(len(trees)) {
			if err := ctx.Err(); err != nil {
				return nil, nil, err
			}
			learnMoves(&s, moveTrainer, trees[i], epoch > 0)
			if epoch < relationEpochs {
				learnRelations(&s, relationTrainer, trees[i], relations)
			}
		}
	}
	return moveTrainer.encode(leastWeight), relationTrainer.encode(leastWeight), nil
}

// learnMoves trains the transition classifier on one tree. If explore is set, it follows the model's own choices, even
// wrong ones, so that it learns to recover from them.
func learnMoves(s *parser.State, t *perceptronTrainer, tree []parser.Word, explore bool) {
	s.Start(tree)
	for !s.Done() {
		legal, costs := s.Legal(), moveCosts(s, tree)
		least := len(tree)
		for move, ok := range legal {
			if ok {
				least = min(least, costs[move])
			}
		}
		var good, bad [parser.Moves]bool
		for move, ok := range legal {
			good[move] = ok && costs[move] == least
			bad[move] = ok && costs[move] > least
		}
		f := t.drop(s.DescribeMove())
		clear(s.Scores[:parser.Moves])
		t.score(f, &s.Scores)
		t.learn(f, &s.Scores, s.Best(good), s.Best(bad))
		if explore {
			s.Apply(s.Best(legal))
		} else {
			s.Apply(s.Best(good))
		}
	}
}

// moveCosts is the dynamic oracle: it counts the arcs of the gold tree that each transition would make unreachable.
func moveCosts(s *parser.State, tree []parser.Word) (costs [parser.Moves]int) {
	head := func(i int) int { return tree[i-1].Head + 1 }
	top, under := s.Stack[len(s.Stack)-1], s.Stack[len(s.Stack)-2]
	if s.Next <= len(tree) {
		for _, i := range s.Stack[parser.StackPadding:] {
			if head(i) == s.Next || head(s.Next) == i && i != top {
				costs[parser.Shift]++
			}
		}
		if head(s.Next) == 0 && top != 0 {
			costs[parser.Shift]++
		}
	}
	if top == 0 {
		return costs
	}
	for i := s.Next; i <= len(tree); i++ {
		if head(i) == top {
			costs[parser.LeftArc]++
			costs[parser.RightArc]++
		}
	}
	if head(top) == under || head(top) > s.Next {
		costs[parser.LeftArc]++
	}
	if head(top) >= s.Next {
		costs[parser.RightArc]++
	}
	return costs
}

// learnRelations builds the right tree, and learns the relation of each of its arcs.
func learnRelations(s *parser.State, t *perceptronTrainer, tree []parser.Word, relations int) {
	s.Start(tree)
	// Left children are attached from the end and right children from the start, so both go from the inside out.
	for i := range tree {
		if j := len(tree) - 1 - i; tree[j].Head > j {
			s.Attach(j+1, tree[j].Head+1)
		}
		if head := tree[i].Head; 0 <= head && head < i {
			s.Attach(i+1, head+1)
		}
	}
	for i, w := range tree {
		f := t.drop(s.DescribeArc(i + 1))
		clear(s.Scores[:relations])
		t.score(f, &s.Scores)
		t.learn(f, &s.Scores, w.Relation, bestRival(&s.Scores, relations, w.Relation))
	}
}
