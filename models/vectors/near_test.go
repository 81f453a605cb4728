package vectors

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func compass() *Table {
	return &Table{
		Words: []string{"North", "south", "east", "west", "northeast", "nowhere"},
		Dim:   2,
		Data:  []float32{0, 1, 0, -1, 1, 0, -1, 0, 5, 5, 0, 0},
	}
}

func TestNearRanksByCosine(t *testing.T) {
	all := []string{"northeast", "east", "west", "nowhere", "south"}
	for n := -1; n < 8; n++ {
		near, err := compass().Near("north", n)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, neighbor := range near {
			got = append(got, neighbor.Word)
		}
		if want := all[:max(0, min(n, len(all)))]; !slices.Equal(got, want) {
			t.Errorf("n = %d: got %q, want %q", n, got, want)
		}
	}
}

func TestNearNeedsADirection(t *testing.T) {
	for word, want := range map[string]string{"up": `no vector for "up"`, "nowhere": "is zero"} {
		if _, err := compass().Near(word, 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", word, err, want)
		}
	}
}

func TestVectorNeedsTheExactSpelling(t *testing.T) {
	if got := compass().Vector("north"); got != nil {
		t.Errorf("got %v, want nil", got)
	}
}

func ExampleTable_Near() {
	table := &Table{Words: []string{"cat", "kitten", "tax"}, Dim: 2, Data: []float32{1, 0, 4, 3, 0, 1}}
	fmt.Println(table.Near("cat", 1))
	// Output: [{kitten 0.8}] <nil>
}
