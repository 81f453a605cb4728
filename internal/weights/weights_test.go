package weights

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"nmtx/internal/testenv"
)

// fixtures hold the same state dict in every form. testdata/make_fixtures.py writes them.
var fixtures = []string{"zip2.bin", "zip4.bin", "stream2.bin", "stream4.bin", "model.safetensors"}

func fixture(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func write(t *testing.T, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "weights.bin")
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func open(t *testing.T, paths ...string) *File {
	t.Helper()
	f, err := Open(paths...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = f.Close() })
	return f
}

func section(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}

func safetensorsOf(header string, dataSize int) []byte {
	data := binary.LittleEndian.AppendUint64(nil, uint64(len(header)))
	return append(append(data, header...), make([]byte, dataSize)...)
}

// rezip returns zip2.bin with one record's content replaced, or with the record dropped if content is nil.
func rezip(t *testing.T, name string, content []byte, method uint16) []byte {
	t.Helper()
	data := fixture(t, "zip2.bin")
	reader, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	writer := zip.NewWriter(&out)
	for _, record := range reader.File {
		if record.Name != "zip2/"+name {
			err = errors.Join(err, writer.Copy(record))
		}
	}
	if content != nil {
		w, createErr := writer.CreateHeader(&zip.FileHeader{Name: "zip2/" + name, Method: method})
		if createErr != nil {
			t.Fatal(createErr)
		}
		_, writeErr := w.Write(content)
		err = errors.Join(err, writeErr)
	}
	if err := errors.Join(err, writer.Close()); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func sameBits(a, b float32) bool { return math.Float32bits(a) == math.Float32bits(b) }

func TestEveryFormReadsAsInPyTorch(t *testing.T) {
	var expected map[string]struct {
		Shape  []int
		Values []float32 // nil for integers
	}
	if err := json.Unmarshal(fixture(t, "expected.json"), &expected); err != nil {
		t.Fatal(err)
	}
	for _, file := range fixtures {
		f := open(t, filepath.Join("testdata", file))
		if !slices.Equal(f.Names(), slices.Sorted(maps.Keys(expected))) {
			t.Errorf("%s has tensors %v", file, f.Names())
		}
		for name, want := range expected {
			if shape, ok := f.Shape(name); !ok || !slices.Equal(shape, want.Shape) {
				t.Errorf("%s: %s has shape %v, want %v", file, name, shape, want.Shape)
			}
			got := make([]float32, len(want.Values))
			err := f.Read(name, got)
			if want.Values == nil {
				testenv.ExpectError(t, err, file, name, "I64")
			} else if err != nil || !slices.EqualFunc(got, want.Values, sameBits) {
				t.Errorf("%s: %s is %v, %v; want %v", file, name, got, err, want.Values)
			}
		}
	}
}

func TestReadRefuses(t *testing.T) {
	f := open(t, "testdata/not_finite.safetensors")
	two := make([]float32, 2)
	testenv.ExpectError(t, f.Read("nan", two), "not_finite.safetensors", `tensor "nan"`, "element 1 is NaN")
	testenv.ExpectError(t, f.Read("infinite", two), `tensor "infinite"`, "element 1 is -Inf")
	testenv.ExpectError(t, f.Read("huge", two), `tensor "huge"`, "element 1 is +Inf")
	testenv.ExpectError(t, f.Read("nan", two[:1]), "has 2 elements, not the 1")
	testenv.ExpectError(t, f.Read("absent", two), `no tensor "absent"`)
	if _, ok := f.Shape("absent"); ok {
		t.Error("an absent tensor has a shape")
	}
	f = open(t, write(t, safetensorsOf(`{"w":{"dtype":"F8_E4M3","shape":[2],"data_offsets":[0,2]}}`, 2)))
	testenv.ExpectError(t, f.Read("w", two), `its type is "F8_E4M3"`)
}

func TestOpenRefuses(t *testing.T) {
	pickled := func(pickle string) []byte { return rezip(t, "data.pkl", []byte(pickle), zip.Store) }
	oneTensor := func(shape, offsets string, dataSize int) []byte {
		return safetensorsOf(`{"w":{"dtype":"F32","shape":`+shape+`,"data_offsets":`+offsets+`}}`, dataSize)
	}
	pointer := "version https://git-lfs.github.com/spec/v1\noid sha256:" + strings.Repeat("0", 64) + "\nsize 9\n"
	for _, c := range []struct {
		data []byte
		want string
	}{
		{fixture(t, "foreign_zip.bin"), `names "fractions.Fraction"`},
		{fixture(t, "foreign_stream.bin"), `names "fractions.Fraction"`},
		{fixture(t, "nested.bin"), `"state_dict" is not a tensor`},
		{fixture(t, "expanded.bin"), "repeats 1 stored numbers"},
		{fixture(t, "negated.bin"), "negated"},
		{[]byte(pointer), "git lfs pull"},
		{[]byte("<!DOCTYPE html><title>Sign in to continue</title>"), `begins with "<!DOCTYPE html>`},
		{nil, "only 0 bytes"},
		{append(fixture(t, "stream2.bin"), 0), "1 bytes follow"},
		{rezip(t, "data.pkl", nil, zip.Store), "no data.pkl"},
		{rezip(t, "data/0", nil, zip.Store), `no record "data/0"`},
		{rezip(t, "data/0", make([]byte, 20), zip.Store), "has 20 bytes, and its tensors expect 24"},
		{rezip(t, "data/0", make([]byte, 24), zip.Deflate), "compressed"},
		{rezip(t, "byteorder", []byte("big"), zip.Store), `byte order is "big"`},
		{pickled("\x80\x02]."), "no dictionary"},
		{pickled("\x80\x02}K\x01Ns."), "not a name"},
		{pickled("\x80\x02X\xff\xff\xff\xff"), "a string of 4294967295 bytes"},
		{pickled("\x80\x02N)\x81."), "opcode 0x81"},
		{pickled("\x80\x02N)R."), "malformed"},
		{pickled("\x80\x02h\x07."), "malformed"},
		{pickled("\x80\x02}(Nu."), "malformed"},
		{pickled("\x80\x02N(\x85t."), "malformed"},
		{pickled(strings.Repeat("(", maxOpcodes+1)), "past the limit"},
		{oneTensor("[2]", "[0,4]", 4), "4 bytes are not shape [2]"},
		{oneTensor("[1]", "[4,8]", 8), "does not begin where"},
		{oneTensor("[1]", "[0,4]", 5), "1 bytes follow"},
		{oneTensor("[-1,-1]", "[0,4]", 4), "has shape [-1 -1]"},
		{oneTensor("[65536,65536,65536,65536]", "[0,0]", 0), "past the limit"},
		{oneTensor("null", "[0,4]", 4), "cannot be read"},
	} {
		path := write(t, c.data)
		_, err := Open(path)
		testenv.ExpectError(t, err, path, c.want)
	}
	_, err := Open(t.TempDir())
	testenv.ExpectError(t, err, "not a regular file")
	_, err = Open()
	testenv.ExpectError(t, err, "no weight file")
}

func TestEveryTruncationIsRefusedAtOpen(t *testing.T) {
	for _, file := range fixtures {
		data := fixture(t, file)
		for size := range data {
			if _, err := list(section(data[:size])); !errors.Is(err, ErrDamaged) {
				t.Fatalf("%s cut to %d bytes: got error %v", file, size, err)
			}
		}
	}
}

// readAll returns every floating-point tensor of a file, but for those too large for a test.
func readAll(data []byte) (map[string][]float32, error) {
	tensors, err := list(section(data))
	if err != nil {
		return nil, err
	}
	all := map[string][]float32{}
	for name, tensor := range tensors {
		if tensor.storage.dtype.decode != nil && tensor.elements < 1<<16 {
			all[name] = make([]float32, tensor.elements)
			if err := tensor.read(all[name]); err != nil {
				return nil, err
			}
		}
	}
	return all, nil
}

func TestNoDamagedByteOfAZipChangesAWeight(t *testing.T) {
	data := fixture(t, "zip2.bin")
	want, err := readAll(data)
	if err != nil {
		t.Fatal(err)
	}
	for i := range data {
		data[i] ^= 0x10
		if got, err := readAll(data); err == nil && !maps.EqualFunc(got, want, slices.Equal) {
			t.Fatalf("damage to byte %d went unnoticed", i)
		}
		data[i] ^= 0x10
	}
}

func TestShardsOpenAsOneFile(t *testing.T) {
	f := open(t, "testdata/not_finite.safetensors", "testdata/stream2.bin")
	testenv.ExpectError(t, f.Read("nan", make([]float32, 2)), "not_finite.safetensors", "NaN")
	if err := f.Read("bias", make([]float32, 2)); err != nil {
		t.Error(err)
	}
	_, err := Open("testdata/zip2.bin", "testdata/stream2.bin")
	testenv.ExpectError(t, err, "stream2.bin", `"base" is also in testdata/zip2.bin`)
}

func TestShardsListsOnlyFilesBesideTheIndex(t *testing.T) {
	names, err := Shards([]byte(`{"metadata":{"total_size":1},"weight_map":{"a":"2.bin","b":"1.bin","c":"2.bin"}}`))
	if err != nil || !slices.Equal(names, []string{"1.bin", "2.bin"}) {
		t.Errorf("got %v, %v", names, err)
	}
	for _, name := range []string{"", ".", "..", "../a.bin", "/a.bin", "b/a.bin", `b\\a.bin`, "c:a.bin", `a\n`} {
		_, err := Shards([]byte(`{"weight_map":{"a":"` + name + `"}}`))
		testenv.ExpectError(t, err, "not the name of a file beside it")
	}
	_, err = Shards([]byte(`{}`))
	testenv.ExpectError(t, err, "no shard")
	_, err = Shards([]byte(`{"weight_map":`))
	testenv.ExpectError(t, err, "not an index")
}

func TestEveryFloat16HasTheValueOfItsDefinition(t *testing.T) {
	for bits := range 1 << 16 {
		exponent, fraction := bits>>10&31, float64(bits&1023)/1024
		want := math.Ldexp(1+fraction, exponent-15)
		switch {
		case exponent == 0:
			want = math.Ldexp(fraction, -14)
		case exponent == 31 && fraction == 0:
			want = math.Inf(1)
		case exponent == 31:
			want = math.NaN()
		}
		if bits>>15 == 1 {
			want = -want
		}
		var got [1]float32
		decodeFloat16(got[:], []byte{byte(bits), byte(bits >> 8)})
		bothNaN := math.IsNaN(want) && math.IsNaN(float64(got[0]))
		if !bothNaN && !sameBits(got[0], float32(want)) {
			t.Fatalf("%#04x is %v, want %v", bits, got[0], want)
		}
	}
}

// countingStorage holds the numbers 0, 1, 2 and so on.
func countingStorage(length int) *storage {
	var data []byte
	for i := range length {
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(float32(i)))
	}
	return &storage{dtype: dtypes[0], length: int64(length), data: section(data)}
}

func TestAViewIsReadByItsStridesOrRefused(t *testing.T) {
	s := countingStorage(60)
	rapid.Check(t, func(t *rapid.T) {
		shape := rapid.SliceOfN(rapid.IntRange(1, 4), 0, 4).Draw(t, "shape")
		strides := rapid.SliceOfN(rapid.IntRange(0, 16), len(shape), len(shape)).Draw(t, "strides")
		offset := rapid.IntRange(0, 60).Draw(t, "offset")
		want := []float32{float32(offset)}
		for d, size := range shape {
			var next []float32
			for _, start := range want {
				for i := range size {
					next = append(next, start+float32(i*strides[d]))
				}
			}
			want = next
		}
		view, err := newTensor(s, int64(offset), shape, strides)
		if inside := slices.Max(want) < 60; inside != (err == nil) {
			t.Fatalf("a view up to element %v got error %v", slices.Max(want), err)
		}
		if err != nil {
			return
		}
		got := make([]float32, len(want))
		if err := view.read(got); err != nil || !slices.Equal(got, want) {
			t.Fatalf("got %v, %v; want %v", got, err, want)
		}
	})
}

func TestATensorOfSeveralChunks(t *testing.T) {
	const offset, size = 5, 2*chunkElements + 3
	view, err := newTensor(countingStorage(offset+size), offset, []int{size}, nil)
	if err != nil {
		t.Fatal(err)
	}
	got := make([]float32, size)
	if err := view.read(got); err != nil {
		t.Fatal(err)
	}
	for i, value := range got {
		if value != float32(offset+i) {
			t.Fatalf("element %d is %v", i, value)
		}
	}
}

// marianFixtures are tiny models that scripts/reference/tiny_marian.py writes. The importer tests their values.
var marianFixtures = []string{
	"../../../cli/testdata/import/firefox-two-vocabularies/model.enfr.intgemm.alphas.bin",
	"../../../cli/testdata/import/marian-npz/opus.npz",
}

func TestADamagedMarianFileIsRefused(t *testing.T) {
	data := fixture(t, marianFixtures[0])
	for size := 0; size < len(data); size += 97 {
		if _, err := list(section(data[:size])); !errors.Is(err, ErrDamaged) {
			t.Fatalf("cut to %d bytes: got error %v", size, err)
		}
	}
	for offset, want := range map[int]string{13: "limit is 16384", 20: "cannot be read", 26: "type 0x10101 is not"} {
		changed := bytes.Clone(data)
		changed[offset]++
		_, err := list(section(changed))
		testenv.ExpectError(t, err, want)
	}
}

func TestGunzipStopsAtItsLimit(t *testing.T) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	if _, err := w.Write(make([]byte, 1<<20+1)); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	_, err := Gunzip(section(packed.Bytes()), 1<<20)
	testenv.ExpectError(t, err, "more than the limit of 1 MiB")
}

func FuzzNpy(f *testing.F) {
	f.Add([]byte(npyMagic + "\x01\x00\x38\x00{'descr': '<f4', 'fortran_order': False, 'shape': (1,), }\x00\x00\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if array, err := npyTensor(section(data)); err == nil && array.elements > len(data) {
			t.Errorf("%d bytes hold %d elements", len(data), array.elements)
		}
	})
}

// FuzzFile checks that no file causes a panic, and that all that is read is finite. The stream form has no
// checksum, so its seeds take the fuzzer into the pickle interpreter.
func FuzzFile(f *testing.F) {
	refused := []string{"foreign_stream.bin", "nested.bin", "negated.bin"}
	for _, file := range slices.Concat(refused, fixtures, marianFixtures) {
		f.Add(fixture(f, file))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		all, _ := readAll(data)
		for name, values := range all {
			for _, value := range values {
				if math.IsNaN(float64(value)) || math.IsInf(float64(value), 0) {
					t.Fatalf("%s holds %v", name, value)
				}
			}
		}
	})
}

func FuzzShards(f *testing.F) {
	f.Add([]byte(`{"weight_map":{"a":"1.bin","b":"..2"}}`))
	f.Fuzz(func(t *testing.T, index []byte) {
		names, _ := Shards(index)
		for _, name := range names {
			if filepath.Dir(filepath.Join("model", name)) != "model" {
				t.Fatalf("shard %q is not beside its index", name)
			}
		}
	})
}
