package comparecmd

import (
	"reflect"
	"testing"

	"nmtx/internal/score"
)

func TestARareTenseGetsNoPValue(t *testing.T) {
	scores := []score.Score{{Value: 28.91}, {Value: 38.12, P: 0.001}}
	var got table
	got.addTense("futur_anterieur", 2, scores)
	got.addTense("futur", 20, scores)
	want := [][]string{{"futur_anterieur", "2", "28.91", "38.12", ""}, {"futur", "20", "28.91", "38.12", "0.001"}}
	if !reflect.DeepEqual(got.Rows, want) {
		t.Errorf("got %q", got.Rows)
	}
}
