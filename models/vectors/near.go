package vectors

import (
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"
)

// A Neighbor is a word and the cosine between its vector and that of the word asked for.
type Neighbor struct {
	Word   string
	Cosine float64
}

// Near returns the n other words closest to word by cosine, closest first, with ties in the
// table's order. If the table lacks word, the first word that differs only in case stands in.
func (t *Table) Near(word string, n int) ([]Neighbor, error) {
	self, ok := t.find(word)
	if !ok {
		self = slices.IndexFunc(t.Words, func(w string) bool { return strings.EqualFold(w, word) })
	}
	if self < 0 {
		return nil, fmt.Errorf("no vector for %q among %d words; check the spelling and the language",
			word, len(t.Words))
	}
	query := t.row(self)
	querySquared := dot(query, query)
	if querySquared == 0 {
		return nil, fmt.Errorf("the vector of %q is zero, so it has no neighbours", word)
	}
	best := []Neighbor{}
	for i, w := range t.Words {
		if i == self {
			continue
		}
		c := 0.0 // for a zero vector
		if norms := math.Sqrt(querySquared * dot(t.row(i), t.row(i))); norms > 0 {
			c = dot(query, t.row(i)) / norms
		}
		rank := sort.Search(len(best), func(j int) bool { return best[j].Cosine < c })
		if rank < n {
			best = slices.Insert(best[:min(len(best), n-1)], rank, Neighbor{w, c})
		}
	}
	return best, nil
}

func dot(a, b []float32) float64 {
	var sum float64
	for i, x := range a {
		sum += float64(x) * float64(b[i])
	}
	return sum
}
