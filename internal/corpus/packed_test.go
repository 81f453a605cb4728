package corpus

import (
	"bytes"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"nmtx/models"
)

func TestPackedPairsComeBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		packing := Packing{Factors: rapid.IntRange(0, 2).Draw(t, "factors"), TargetIDs: 1 << 20}
		ids := func(least, most int) []int32 {
			return rapid.SliceOfN(rapid.Int32Range(0, 1<<20-1), least, most).Draw(t, "ids")
		}
		var pairs []models.Pair
		var packed []byte
		for range rapid.IntRange(0, 5).Draw(t, "pairs") {
			pair := models.Pair{Source: ids(1, 200), Target: ids(1, 200)}
			for range packing.Factors {
				pair.Factors = append(pair.Factors, ids(len(pair.Source), len(pair.Source)))
			}
			pairs = append(pairs, pair)
			packed = AppendPacked(packed, pair)
		}
		var c Corpus
		if err := c.Unpack(packed, packing); err != nil || len(c.Train) != len(pairs) {
			t.Fatalf("%d of %d pairs: %v", len(c.Train), len(pairs), err)
		}
		for i, want := range pairs {
			got := models.Pair{Source: c.Source.Sentence(int32(i)), Target: c.Target.Sentence(int32(i))}
			for _, labels := range c.Factors {
				got.Factors = append(got.Factors, labels.Sentence(int32(i)))
			}
			if !reflect.DeepEqual(got, want) {
				t.Fatalf("got %v, want %v", got, want)
			}
		}
		if !bytes.Equal(c.AppendPacked(nil, c.Train...), packed) {
			t.Fatal("the corpus packs them otherwise")
		}
	})
}

func FuzzUnpack(f *testing.F) {
	f.Add(AppendPacked(nil, models.Pair{Source: []int32{4, 300}, Target: []int32{9}, Factors: [][]int32{{1, 5}}}))
	f.Add([]byte{1, 1, 4, 10, 1})
	f.Add([]byte{0, 0})
	f.Fuzz(func(t *testing.T, data []byte) {
		var c Corpus
		if c.Unpack(data, Packing{Factors: 1, TargetIDs: 10}) != nil || len(c.Train) == 0 {
			return
		}
		if slices.Max(c.Target.IDs) >= 10 || slices.Min(c.Source.IDs) < 0 {
			t.Errorf("took the ids %v and %v", c.Source.IDs, c.Target.IDs)
		}
		c.Batches(c.Train, BatchSize{Tokens: 10}, nil)
	})
}
