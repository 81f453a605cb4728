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
	// Origins counts the lines that a translation memory had a part in, by their pipeline.Translation.Origin.
	// Recalled lists the first MaxPlaces of them, with the origin and the place of the memory's pair as the Reason.
	Origins  FlagCounts `json:"origins,omitempty"`
	Recalled []Place    `json:"recalled,omitempty"`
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
	c.Places, c.Recalled = joinPlaces(c.Places, other.Places), joinPlaces(c.Recalled, other.Recalled)
	c.Flags, c.Origins = c.Flags.plus(other.Flags), c.Origins.plus(other.Origins)
}

func joinPlaces(first, more []Place) []Place {
	if len(first) >= MaxPlaces || len(more) == 0 {
		return first
	}
	return slices.Concat(first, more[:min(len(more), MaxPlaces-len(first))])
}

func (f FlagCounts) plus(other FlagCounts) FlagCounts {
	if len(other) == 0 {
		return f
	}
	sum := maps.Clone(other)
	for name, count := range f {
		sum[name] += count
	}
	return sum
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
