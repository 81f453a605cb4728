package container

import (
	"bytes"
	"compress/gzip"
	"io"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"nmtx/internal/testenv"
)

var format = Format{Name: "test file", Magic: "test\n", Version: 1, Sections: 2, MaxBytes: 1 << 20}

func TestTheLayoutIsAsDescribed(t *testing.T) {
	compressed, ok := bytes.CutPrefix(format.Pack([]byte("abc"), nil), []byte("test\n\x01"))
	if !ok {
		t.Fatal("the file does not start with its magic string and version")
	}
	stream := testenv.Must(gzip.NewReader(bytes.NewReader(compressed)))
	if body := testenv.Must(io.ReadAll(stream)); string(body) != "\x03abc\x00" {
		t.Errorf("the stream holds %q", body)
	}
}

func TestSectionsComeBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.SliceOfN(rapid.SliceOfN(rapid.Byte(), 0, 300), 2, 2).Draw(t, "sections")
		got, err := format.Unpack(format.Pack(want...))
		if err != nil || !slices.EqualFunc(got, want, bytes.Equal) {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}

func TestUnpackNamesTheFault(t *testing.T) {
	whole := format.Pack([]byte("abc"), []byte("de"))
	for _, c := range []struct {
		data []byte
		want string
	}{
		{nil, "not a test file"},
		{[]byte("test\n"), "not a test file"},
		{[]byte("test\n\x07"), "format version 7"},
		{whole[:len(whole)-1], "unexpected EOF"},
		{format.Pack([]byte("one section")), "unexpected EOF"},
		{format.Pack(nil, make([]byte, format.MaxBytes)), "more than 1 MiB"},
	} {
		_, err := format.Unpack(c.data)
		testenv.ExpectError(t, err, c.want)
	}
}

func TestEveryFlippedBitIsRefusedOrChangesNothing(t *testing.T) {
	file := format.Pack(bytes.Repeat([]byte("a section "), 20), []byte("another"))
	testenv.FlipBits(t, file, 8*len(file), format.Unpack)
}

// FuzzUnpack also compresses its input, since gzip's checksum stops most changes to a file.
func FuzzUnpack(f *testing.F) {
	f.Add(format.Pack([]byte("abc"), nil))
	f.Add([]byte("\x03abc\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		compressed := bytes.NewBufferString("test\n\x01")
		stream := gzip.NewWriter(compressed)
		testenv.Must(stream.Write(data))
		if err := stream.Close(); err != nil {
			t.Fatal(err)
		}
		for _, file := range [][]byte{data, compressed.Bytes()} {
			if sections, err := format.Unpack(file); err == nil && len(sections) != format.Sections {
				t.Errorf("got %d sections", len(sections))
			}
		}
	})
}
