package tensorfile

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"testing"

	"nmtx/internal/testenv"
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

// contents reads the example as a caller does who takes a tensor of no length for one that was left out.
func contents(data []byte) (string, error) {
	f, err := Open(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return "", err
	}
	w, ids := make([]float32, 4), make([]int32, f.Len("ids"))
	tensors := []Tensor{Floats("w", 2, 2, w)}
	if len(ids) > 0 {
		tensors = append(tensors, Ints("ids", ids))
	}
	err = f.Read(tensors...)
	return fmt.Sprint(f.Metadata, w, ids, f.Len("none"), f.Numbers(), f.TensorsChecksum()), err
}

func TestEveryFlippedBitIsRefusedOrChangesNothing(t *testing.T) {
	testenv.FlipBits(t, example(t), 8*len(example(t)), contents)
}

func TestADamagedKeyOrEntryIsRefused(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{`"crc32":`, `"crc33":`, "does not match its checksum"},
		{`"crc32.w":`, `"crc33.w":`, "does not match its checksum"},
		{metadataKey, "__metadata_x", "cannot be read"},
		{`"ids":`, `"idz":`, `it has lost tensor "ids"`},
		{`[16,20]`, `[20,20]`, `tensor "ids" does not begin where`},
		{`[2,2]`, `[2,3]`, `the size of tensor "w"`},
		{`F32`, `F16`, `the size of tensor "w"`},
	} {
		_, err := contents(bytes.Replace(example(t), []byte(c.old), []byte(c.new), 1))
		testenv.ExpectError(t, err, c.want)
	}
	_, err := contents(append(example(t), 0))
	testenv.ExpectError(t, err, "1 bytes follow its last tensor")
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
