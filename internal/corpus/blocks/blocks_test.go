package blocks

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"nmtx/internal/corpus"
	"nmtx/internal/testenv"
	"nmtx/models"
)

// numbered writes corpora of so many pairs, in blocks of 5 and windows of 4 blocks. A pair's source starts with
// the number of its corpus and its own.
func numbered(t testing.TB, sizes ...int) ([]byte, File) {
	var file bytes.Buffer
	w := testenv.Must(NewWriter(&file))
	random := rand.New(rand.NewPCG(1, 1))
	for c, size := range sizes {
		w.NextCorpus()
		for first := 0; first < size; first += 5 {
			var block []byte
			for number := first; number < min(first+5, size); number++ {
				pair := models.Pair{Source: []int32{int32(c), int32(number)}, Target: make([]int32, 1+random.IntN(9))}
				block = corpus.AppendPacked(block, pair)
			}
			if err := w.Write(block); err != nil {
				t.Fatal(err)
			}
		}
	}
	f := File{
		Reader:  bytes.NewReader(file.Bytes()),
		Size:    int64(file.Len()),
		Layouts: w.Layouts,
		Packing: corpus.Packing{TargetIDs: 1},
		Batch:   corpus.BatchSize{Tokens: 24},
	}
	if err := f.Count(t.Context(), 4); err != nil {
		t.Fatal(err)
	}
	return file.Bytes(), f
}

// batchAt returns a batch's corpus and the numbers of its pairs.
func batchAt(m *Mix, epoch, place int) (from int32, numbers []int32, err error) {
	c, pairs, err := m.Batch(epoch, place)
	for _, pair := range pairs {
		from = c.Source.Sentence(pair)[0]
		numbers = append(numbers, c.Source.Sentence(pair)[1])
	}
	return from, numbers, err
}

// epochOf returns the numbers of an epoch's pairs in their order, by corpus.
func epochOf(m *Mix, epoch int) (map[int32][]int32, error) {
	order := map[int32][]int32{}
	for place := range m.PerEpoch() {
		from, numbers, err := batchAt(m, epoch, place)
		if err != nil {
			return nil, err
		}
		order[from] = append(order[from], numbers...)
	}
	return order, nil
}

// expectEach fails unless each number below size occurs so many times.
func expectEach(t *testing.T, numbers []int32, size, times int) {
	t.Helper()
	counts := make([]int, size)
	for _, number := range numbers {
		counts[number]++
	}
	if slices.Min(counts) != times || slices.Max(counts) != times {
		t.Errorf("each of %d pairs should occur %d times: %v", size, times, counts)
	}
}

func TestAnEpochHasEachPairOnceInAnOrderOfItsOwn(t *testing.T) {
	for _, size := range []int{1, 5, 21, 203} {
		_, f := numbered(t, size)
		m := testenv.Must(NewMix(f, []float64{1}, 1))
		first, second := testenv.Must(epochOf(m, 0))[0], testenv.Must(epochOf(m, 1))[0]
		expectEach(t, first, size, 1)
		expectEach(t, second, size, 1)
		otherSeed := testenv.Must(epochOf(testenv.Must(NewMix(f, []float64{1}, 2)), 0))[0]
		if size > 20 && (slices.Equal(first, second) || slices.Equal(first, otherSeed)) {
			t.Errorf("%d pairs: the order repeats", size)
		}
	}
}

func TestAWindowComesFromAllOverASortedCorpus(t *testing.T) {
	_, f := numbered(t, 400)
	window := testenv.Must(epochOf(testenv.Must(NewMix(f, []float64{1}, 1)), 0))[0][:20]
	if slices.Min(window) >= 100 || slices.Max(window) < 300 {
		t.Errorf("the first window has %v", window)
	}
}

func TestABatchDependsOnItsPlaceAlone(t *testing.T) {
	_, f := numbered(t, 203, 61)
	weights := []float64{0.7, 2.5}
	inOrder := testenv.Must(NewMix(f, weights, 3))
	for epoch := range 3 {
		for place := range inOrder.PerEpoch() {
			from, want, _ := batchAt(inOrder, epoch, place)
			fromAgain, got, err := batchAt(testenv.Must(NewMix(f, weights, 3)), epoch, place)
			if err != nil || from != fromAgain || !slices.Equal(got, want) {
				t.Fatalf("epoch %d, place %d: got %v, want %v: %v", epoch, place, got, want, err)
			}
		}
	}
}

func TestWeightsRepeatACorpusOrGoThroughItOverSeveralEpochs(t *testing.T) {
	_, f := numbered(t, 40, 400, 90)
	f.Batch = corpus.BatchSize{Sentences: 5}
	if err := f.Count(t.Context(), 4); err != nil {
		t.Fatal(err)
	}
	m := testenv.Must(NewMix(f, []float64{3, 0.25, 1}, 1))
	var large []int32
	for epoch := range 4 {
		order := testenv.Must(epochOf(m, epoch))
		expectEach(t, order[0], 40, 3)
		expectEach(t, order[2], 90, 1)
		large = append(large, order[1]...)
	}
	expectEach(t, large, 400, 1)

	seen := make([]float64, 3)
	for place := range m.PerEpoch() {
		from, _, _ := batchAt(m, 0, place)
		seen[from]++
		if due := float64((place+1)*m.Shares()[from]) / float64(m.PerEpoch()); math.Abs(seen[from]-due) > 2 {
			t.Errorf("by place %d, corpus %d has given %v batches, not about %.1f", place, from, seen[from], due)
		}
	}
}

func TestDamageIsRefused(t *testing.T) {
	whole, f := numbered(t, 30)
	read := func(file []byte) (map[int32][]int32, error) {
		f.Reader = bytes.NewReader(file)
		f.Size = int64(len(file))
		m, err := NewMix(f, []float64{1}, 1)
		if err != nil {
			return nil, err
		}
		return epochOf(m, 0)
	}
	testenv.FlipBits(t, whole, 500, read)
	_, err := read(whole[:len(whole)-1])
	testenv.ExpectError(t, err, "damaged", "bytes")
}
