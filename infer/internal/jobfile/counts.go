package jobfile

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Counts sums up the lines that are done. It may be copied, since its methods change no map or slice in place.
type Counts struct {
	// Lines counts the lines, the rows of data and the segments of documents. Skipped counts the rows that lack
	// the column, the lines that could not be scored, and the texts of documents that stay untranslated.
	Lines   int64 `json:"lines"`
	Skipped int64 `json:"skipped"`
	// Tokens counts the target tokens, with </s>.
	Tokens int64 `json:"tokens"`
	// UnknownSource and UnknownTarget count the tokens outside the vocabularies.
	UnknownSource int64 `json:"unknown_source"`
	UnknownTarget int64 `json:"unknown_target"`
	// Flagged counts the lines that a person should review, and Flags says why.
	Flagged int64      `json:"flagged,omitzero"`
	Flags   FlagCounts `json:"flags,omitempty"`
	// Places lists the first MaxPlaces of the flagged and the skipped lines.
	Places []Place `json:"places,omitempty"`
}

// MaxPlaces is the most Places that are kept.
const MaxPlaces = 1000

// Place is a line of an input that is flagged or skipped.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
	// Reason names the flags, or says in words what is wrong.
	Reason  string `json:"reason"`
	Skipped bool   `json:"skipped,omitzero"`
}

// FlagCounts holds the number of lines that have each flag, by its name.
type FlagCounts map[string]int64

// Add adds other to the counts.
func (c *Counts) Add(other Counts) {
	c.Lines += other.Lines
	c.Skipped += other.Skipped
	c.Tokens += other.Tokens
	c.UnknownSource += other.UnknownSource
	c.UnknownTarget += other.UnknownTarget
	c.Flagged += other.Flagged
	if len(c.Places) < MaxPlaces && len(other.Places) > 0 {
		c.Places = slices.Concat(c.Places, other.Places[:min(len(other.Places), MaxPlaces-len(c.Places))])
	}
	if len(other.Flags) > 0 {
		sum := maps.Clone(other.Flags)
		for name, count := range c.Flags {
			sum[name] += count
		}
		c.Flags = sum
	}
}

// Review counts a line that is skipped, or else flagged with the named flags.
func (c *Counts) Review(place Place, flags ...string) {
	line := Counts{Skipped: 1, Places: []Place{place}}
	if !place.Skipped {
		line.Skipped, line.Flagged, line.Flags = 0, 1, FlagCounts{}
		for _, name := range flags {
			line.Flags[name] = 1
		}
	}
	c.Add(line)
}

// String lists the counts, as in "number 2, term 1".
func (f FlagCounts) String() string {
	var list []string
	for _, name := range slices.Sorted(maps.Keys(f)) {
		list = append(list, fmt.Sprint(name, " ", f[name]))
	}
	return strings.Join(list, ", ")
}
