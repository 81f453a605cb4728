package testenv

import (
	"bytes"
	"math/rand/v2"
	"reflect"
	"testing"
)

// FlipBits gives read n copies of a file, each with another bit flipped, and fails the test unless read
// refuses each or returns what it does for the file itself. The bits are the same in every run.
func FlipBits[T any](t testing.TB, file []byte, n int, read func(file []byte) (T, error)) {
	t.Helper()
	want, err := read(file)
	if err != nil {
		t.Fatalf("the whole file is refused: %v", err)
	}
	bits := rand.New(rand.NewPCG(1, 1)).Perm(8 * len(file))
	refused := 0
	for _, bit := range bits[:min(n, len(bits))] {
		flipped := bytes.Clone(file)
		flipped[bit/8] ^= 1 << (bit % 8)
		got, err := read(flipped)
		if err != nil {
			refused++
		} else if !reflect.DeepEqual(got, want) {
			t.Fatalf("bit %d of byte %d changes the result, and there is no error", bit%8, bit/8)
		}
	}
	if refused == 0 {
		t.Fatal("no change is refused, so the file seems not to be read")
	}
	t.Logf("%d of %d changes are refused", refused, min(n, len(bits)))
}
