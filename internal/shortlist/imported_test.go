package shortlist

import (
	"reflect"
	"slices"
	"testing"

	"nmtx/internal/testenv"
	"nmtx/models"
	"nmtx/models/vocab"
)

// withOwnList returns a model of 100 words whose source token s has the candidates s+10 and s+11.
func withOwnList() *models.Translator {
	model := testenv.Model(1, 2, 1, 100)
	lists := make([][]int32, 60)
	for s := range int32(len(lists)) {
		lists[s] = []int32{s + 10, s + 11}
	}
	model.Shortlist = models.NewShortlist(6, lists)
	return model
}

func TestAnImportedListIsTheUnionOfItsTokensCandidates(t *testing.T) {
	model := withOwnList()
	table := FromModel(model)
	// 13 and 14 are the candidates of </s>, and the token 90 is past the end of the table.
	want := []int32{0, 1, 2, 3, 4, 5, 13, 14, 30, 31, 32, 77}
	if got := table.Select([]int32{21, 90, 20, 20}, []int32{77, 31}); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
	model.Shortlist = table.ToModel()
	if again := FromModel(model); !reflect.DeepEqual(again, table) {
		t.Errorf("after a round trip the common tokens are %v", again.Common)
	}
}

func TestFineTuningListsItsWordsForEverySentence(t *testing.T) {
	model := withOwnList()
	for _, learned := range []int32{88, 99} {
		pairs := []models.Pair{{Source: []int32{7}, Target: []int32{learned}}}
		model.Shortlist = Extend(model.Shortlist, pairs, model.Target.Size())
	}
	got := FromModel(model).Select([]int32{20}, nil)
	if !slices.Equal(got[vocab.Controls+4:], []int32{30, 31, 88, 99}) {
		t.Errorf("got %v", got)
	}
	most := []models.Pair{{Target: firstIDs(70)}}
	if Extend(model.Shortlist, most, model.Target.Size()) != nil || Extend(nil, most, 1000) != nil {
		t.Error("a list of most tokens was kept, or one was made from none")
	}
}
