// Package parser is a greedy dependency parser. It builds a projective tree by arc-hybrid transitions,
// in linear time, and then names each arc.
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
	Moves     *perceptron.Model // chooses the next transition
	Names     *perceptron.Model // chooses the relation of an arc
	Relations int               // how many relations there are
}

// The moves.
const (
	shift = iota // the next word goes on the stack
	left         // the top of the stack depends on the next word
	right        // the top of the stack depends on the word under it
	moves
)

// node is a word with the children that it has so far. Indices are those of State.nodes.
type node struct {
	form, tag, pos uint64
	left, right    int    // the outermost children; 0 for none
	left2          int    // the second child from the left
	lefts, rights  uint64 // the parts of speech of the children on each side, as a set of bits
	head           int
}

// State is the working memory of a parse. The zero value is ready, and it can be used again.
type State struct {
	nodes    []node // a blank, the words, three blanks
	stack    []int  // three blanks at the bottom
	next     int    // the first node of the buffer, which holds the words that have not been on the stack
	words    int    // how many the sentence has
	features perceptron.Features
	scores   perceptron.Scores
}

const stackBlanks = 3 // so that features can always read three nodes of State.stack

// Parse sets the Head and Relation of each word. One word is the root.
func (p *Parser) Parse(s *State, words []Word) {
	s.start(words)
	for !s.done() {
		move := shift
		if legal := s.legal(); legal != [moves]bool{shift: true} {
			clear(s.scores[:moves])
			p.Moves.Score(s.describeMove(), &s.scores)
			move = s.best(legal)
		}
		s.apply(move)
	}
	for i := range words {
		clear(s.scores[:p.Relations])
		p.Names.Score(s.describeArc(i+1), &s.scores)
		words[i].Head = s.nodes[i+1].head - 1
		words[i].Relation = s.scores.Best(p.Relations)
	}
}

func (s *State) start(words []Word) {
	s.nodes = append(s.nodes[:0], node{})
	for _, w := range words {
		s.nodes = append(s.nodes, node{form: w.Form, tag: w.Tag, pos: w.POS})
	}
	s.nodes = append(s.nodes, node{}, node{}, node{})
	s.stack = append(s.stack[:0], 0, 0, 0)
	s.next = 1
	s.words = len(words)
}

func (s *State) done() bool { return s.next > s.words && len(s.stack) <= stackBlanks+1 }

func (s *State) legal() [moves]bool {
	more := s.next <= s.words
	return [moves]bool{shift: more, left: more && len(s.stack) > stackBlanks, right: len(s.stack) > stackBlanks+1}
}

// best returns the move with the highest score among some, or -1.
func (s *State) best(among [moves]bool) int {
	best := -1
	for move, ok := range among {
		if ok && (best < 0 || s.scores[move] > s.scores[best]) {
			best = move
		}
	}
	return best
}

func (s *State) apply(move int) {
	if move == shift {
		s.stack = append(s.stack, s.next)
		s.next++
		return
	}
	child := s.stack[len(s.stack)-1]
	s.stack = s.stack[:len(s.stack)-1]
	if move == left {
		s.attach(child, s.next)
	} else {
		s.attach(child, s.stack[len(s.stack)-1])
	}
}

// attach adds an arc. The children on each side of a head must be attached from the inside out.
func (s *State) attach(child, head int) {
	c, h := &s.nodes[child], &s.nodes[head]
	c.head = head
	posBit := uint64(1) << (c.pos >> 58) // the hash's top six bits choose one of 64
	if child < head {
		h.left2 = h.left
		h.left = child
		h.lefts |= posBit
	} else {
		h.right = child
		h.rights |= posBit
	}
}
