package jobfile

import (
	"fmt"
	"slices"
	"strings"
)

// FlagCounts counts the lines that have each reason for a review.
type FlagCounts struct {
	Number      int64 `json:"number,omitzero"`
	Repetition  int64 `json:"repetition,omitzero"`
	Short       int64 `json:"short,omitzero"`
	Long        int64 `json:"long,omitzero"`
	Unknown     int64 `json:"unknown,omitzero"`
	Placeholder int64 `json:"placeholder,omitzero"`
	Term        int64 `json:"term,omitzero"`
	Tense       int64 `json:"tense,omitzero"`
}

type namedCount struct {
	name  string
	count *int64
}

func (f *FlagCounts) all() []namedCount {
	return []namedCount{
		{"number", &f.Number}, {"repetition", &f.Repetition}, {"short", &f.Short}, {"long", &f.Long},
		{"unknown", &f.Unknown}, {"placeholder", &f.Placeholder}, {"term", &f.Term}, {"tense", &f.Tense},
	}
}

// Count adds a line that has the named flags.
func (f *FlagCounts) Count(names []string) {
	for _, c := range f.all() {
		if slices.Contains(names, c.name) {
			*c.count++
		}
	}
}

func (f *FlagCounts) add(other FlagCounts) {
	others := other.all()
	for i, c := range f.all() {
		*c.count += *others[i].count
	}
}

// String lists the counts that are not 0, as in "number 2, term 1".
func (f FlagCounts) String() string {
	var list []string
	for _, c := range f.all() {
		if *c.count > 0 {
			list = append(list, fmt.Sprint(c.name, " ", *c.count))
		}
	}
	return strings.Join(list, ", ")
}
