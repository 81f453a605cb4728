package clean

import (
	"fmt"
	"slices"
	"strings"
)

// Reason says why a pair is dropped. A pair gets the first that applies.
type Reason uint8

// The reasons.
const (
	Kept      Reason = iota
	Blank            // a side is missing, or only white space
	Invalid          // a side has a character that no text may have
	TooLong          // a side has over MaxSideBytes
	Excluded         // a side is a sentence of an excluded file
	Duplicate        // an earlier pair has the same text
	Copy             // both sides have the same text, which is more than a name
	Swapped          // each side is in the language of the other
	Language         // a side is not in the language of the others in its column
	Ratio            // one side is far too long for the other
	Unrelated        // the aligner links too few of the words
	reasons
)

var reasonNames = [reasons]string{
	"kept", "blank", "invalid", "too-long", "excluded",
	"duplicate", "copy", "swapped", "language", "ratio", "unrelated",
}

func (r Reason) String() string { return reasonNames[r] }

// OptionalNames lists the reasons whose checks can be turned off.
func OptionalNames() []string { return slices.Clone(reasonNames[Duplicate:]) }

// ParseOptional returns the reason that has one of the OptionalNames.
func ParseOptional(name string) (Reason, error) {
	i := slices.Index(OptionalNames(), name)
	if i < 0 {
		return Kept, fmt.Errorf("%q is none of %s", name, strings.Join(OptionalNames(), ", "))
	}
	return Duplicate + Reason(i), nil
}

// Counts has the number of pairs for each Reason, Kept among them.
type Counts [reasons]int

// Total counts all the pairs.
func (c Counts) Total() (total int) {
	for _, n := range c {
		total += n
	}
	return total
}

// String has a line for the kept pairs, and one for each reason.
func (c Counts) String() string {
	var s strings.Builder
	fmt.Fprintf(&s, "kept %d of %d pairs, and dropped:\n", c[Kept], c.Total())
	for r := Kept + 1; r < reasons; r++ {
		fmt.Fprintf(&s, "  %-10s %9d %5.1f%%\n", r, c[r], 100*float64(c[r])/float64(max(c.Total(), 1)))
	}
	return s.String()
}
