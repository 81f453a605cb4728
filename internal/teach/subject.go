package teach

import (
	"math/rand/v2"

	"nmtx/internal/field"
)

// subject is one thing that a user can choose about a translation. It is safe for concurrent use.
// Here and in reading, labels has an id of the subject's factor for each source word.
type subject interface {
	goal() goal
	// read analyses a training pair.
	read(source, target []string) reading
	// labelValidation labels a pair as new text is when the user chooses nothing.
	labelValidation(labels []int32, source, target []string)
}

// reading is what a subject has found in one pair.
type reading interface {
	// shows reports whether the target has a choice, and lacks whether it has another in that choice's place.
	shows(choice string) bool
	lacks(choice string) bool
	// label draws the labels of the pair as it is. It leaves some out, so that the model also translates without.
	label(labels []int32, random *rand.Rand)
	// recast returns the target's words rewritten with a choice, and sets the labels that ask for that. If it cannot,
	// it returns nil and changes no label. Another subject may have rewritten target already.
	recast(labels []int32, target []string, choice string) []string
}

// goal says what a model must learn to obey.
type goal struct {
	// choices are the labels that pairs are recast in. No two subjects share one.
	choices []string
	// copies is how many recast pairs each choice should get, and leastShare the least share of the pairs that lack a
	// choice which are recast in it.
	copies     int
	leastShare float64
	// field is the option that asks for the subject. usefulPairs ends the advice "add pairs".
	field       field.Name
	usefulPairs string
}

const (
	// maxRepeats is the most copies of one pair with the same choice. More would be learned by heart.
	maxRepeats = 2
	// neededExamples is how many distinct pairs must show a choice, as they are or recast, for a fine-tuned model to
	// learn it. A tiny SSRU gained most of what it could up to that count; make choices measures it.
	neededExamples = 1000
)
