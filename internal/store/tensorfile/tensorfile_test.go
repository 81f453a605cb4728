package tensorfile

import (
	"bytes"
	"errors"
	"slices"
	"testing"
)

func example(t testing.TB) []byte {
	var file bytes.Buffer
	tensors := []Tensor{Floats("w", 2, 2, []float32{1, 2, 3, 4}), Ints("ids", []int32{-5}), Ints("none", nil)}
	if err := Write(&file, map[string]string{"key": "é\n"}, tensors); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestRoundTripChecksNameTypeAndShape(t *testing.T) {
	data := example(t)
	f, err := Open(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	w, ids := make([]float32, 4), make([]int32, f.Len("ids"))
	err = f.Read(Floats("w", 2, 2, w), Ints("ids", ids), Ints("none", nil))
	if err != nil || !slices.Equal(w, []float32{1, 2, 3, 4}) || ids[0] != -5 || f.Metadata["key"] != "é\n" {
		t.Errorf("got %v, %v, %v", w, ids, err)
	}
	for _, wrong := range []Tensor{Floats("w", 1, 4, w), Floats("ids", 1, 1, w), Floats("x", 2, 2, w)} {
		if err := f.Read(wrong); !errors.Is(err, ErrDamaged) {
			t.Errorf("%s %v: got %v", wrong.name, wrong.shape, err)
		}
	}
}

// FuzzOpen checks that a file either gives the numbers that were written or is called damaged.
func FuzzOpen(f *testing.F) {
	f.Add(example(f))
	f.Fuzz(func(t *testing.T, data []byte) {
		w := make([]float32, 4)
		file, err := Open(bytes.NewReader(data), int64(len(data)))
		if err == nil {
			if 4*file.Len("ids") > len(data) {
				t.Fatal("a tensor is larger than its file")
			}
			err = file.Read(Floats("w", 2, 2, w))
		}
		if err == nil && !slices.Equal(w, []float32{1, 2, 3, 4}) || err != nil && !errors.Is(err, ErrDamaged) {
			t.Errorf("got %v, %v", w, err)
		}
	})
}
