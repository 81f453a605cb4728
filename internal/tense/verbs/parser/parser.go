// Package parser is a greedy dependency parser. It builds a projective tree by arc-hybrid transitions,
// in linear time, and then labels each arc with a relation.
package parser

import "nmtx/internal/tense/verbs/perceptron"

// Word is what the parser sees of a word, as hashes, and what it finds.
type Word struct {
	Form, Tag, POS uint64
	Head           int // -1 for the root
	Relation       int
}

// Parser is safe for concurrent use.
type Parser struct {
	Moves         *perceptron.Model // chooses the next transition
	Relations     *perceptron.Model // chooses the relation of an arc
	RelationCount int
}

// The transitions, and their number.
const (
	Shift    = iota // the next word goes on the stack
	LeftArc         // the top of the stack depends on the next word
	RightArc        // the top of the stack depends on the word under it
	Moves
)

// node is a word with the children that it has so far. Indices are those of State.nodes.
type node struct {
	form, tag, pos uint64
	left, right    int    // the outermost children; 0 for none
	left2          int    // the second child from the left
	lefts          uint64 // the parts of speech of the children on the left, as a set of bits
	head           int
}

// State is the working memory of a parse. The zero value is ready, and it can be used again.
type State struct {
	nodes    []node // one empty node, the words, and three empty nodes
	Stack    []int  // indices of nodes, above StackPadding zeros
	Next     int    // the first node of the buffer, which holds the words that have not been on the stack
	words    int    // the sentence's length
	features perceptron.Features
	Scores   perceptron.Scores
}

// StackPadding is how many empty nodes lie at the bottom of the stack, so that features can always read three.
const StackPadding = 3

// Parse sets the Head and Relation of each word. One word is the root.
func (p *Parser) Parse(s *State, words []Word) {
	s.Start(words)
	for !s.Done() {
		move := Shift
		if legal := s.Legal(); legal != [Moves]bool{Shift: true} {
			clear(s.Scores[:Moves])
			p.Moves.Score(s.DescribeMove(), &s.Scores)
			move = s.Best(legal)
		}
		s.Apply(move)
	}
	for i := range words {
		clear(s.Scores[:p.RelationCount])
		p.Relations.Score(s.DescribeArc(i+1), &s.Scores)
		words[i].Head = s.nodes[i+1].head - 1
		words[i].Relation = s.Scores.Best(p.RelationCount)
	}
}

// Start puts the words in the buffer and empties the stack. Word i becomes node i+1.
func (s *State) Start(words []Word) {
	s.nodes = append(s.nodes[:0], node{})
	for _, w := range words {
		s.nodes = append(s.nodes, node{form: w.Form, tag: w.Tag, pos: w.POS})
	}
	s.nodes = append(s.nodes, node{}, node{}, node{})
	s.Stack = append(s.Stack[:0], 0, 0, 0)
	s.Next = 1
	s.words = len(words)
}

// Done reports whether the buffer is empty and only the root is left on the stack.
func (s *State) Done() bool { return s.Next > s.words && len(s.Stack) <= StackPadding+1 }

// Legal reports which transitions are possible.
func (s *State) Legal() [Moves]bool {
	more, depth := s.Next <= s.words, len(s.Stack)-StackPadding
	return [Moves]bool{Shift: more, LeftArc: more && depth > 0, RightArc: depth > 1}
}

// Best returns the move with the highest score among some, or -1.
func (s *State) Best(among [Moves]bool) int {
	best := -1
	for move, ok := range among {
		if ok && (best < 0 || s.Scores[move] > s.Scores[best]) {
			best = move
		}
	}
	return best
}

// Apply makes a transition.
func (s *State) Apply(move int) {
	if move == Shift {
		s.Stack = append(s.Stack, s.Next)
		s.Next++
		return
	}
	child := s.Stack[len(s.Stack)-1]
	s.Stack = s.Stack[:len(s.Stack)-1]
	if move == LeftArc {
		s.Attach(child, s.Next)
	} else {
		s.Attach(child, s.Stack[len(s.Stack)-1])
	}
}

// Attach adds an arc. The children on each side of a head must be attached from the inside out.
func (s *State) Attach(child, head int) {
	c, h := &s.nodes[child], &s.nodes[head]
	c.head = head
	if child < head {
		h.left2 = h.left
		h.left = child
		h.lefts |= 1 << (c.pos >> 58) // the hash's top six bits choose one of 64
	} else {
		h.right = child
	}
}
