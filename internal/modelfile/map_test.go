//go:build unix

package modelfile_test

import (
	"bytes"
	"os"
	"testing"

	"nmtx/export"
	"nmtx/internal/modelfile"
	"nmtx/internal/testenv"
)

func TestAMappedFileOutlivesARenameAndTellsOfAWrite(t *testing.T) {
	content := export.Encode(testenv.Model(1, 8, 1, 20), export.Options{Int8: true})
	path := testenv.File(t, "model.onnx", content)
	replaced := testenv.Must(modelfile.Map(path))
	if err := modelfile.Write(path, content); err != nil {
		t.Fatal(err)
	}
	overwritten := testenv.Must(modelfile.Map(path))
	if err := os.WriteFile(path, content[:100], 0o666); err != nil {
		t.Fatal(err)
	}
	if err := replaced.Changed(); err != nil || !bytes.Equal(replaced.Bytes, content) {
		t.Errorf("the replaced file has changed: %v", err)
	}
	testenv.ExpectError(t, overwritten.Changed(), "overwritten while in use")
	for _, f := range []*modelfile.File{replaced, overwritten, overwritten} {
		if err := f.Close(); err != nil {
			t.Error(err)
		}
	}
}

func TestMapRefusesWhatReadDoes(t *testing.T) {
	content := export.Encode(testenv.Model(1, 8, 1, 20), export.Options{Int8: true})
	content[len(content)/2]++
	for _, damaged := range [][]byte{nil, content[:100], content} {
		path := testenv.File(t, "model.onnx", damaged)
		_, want := modelfile.Read(path)
		if _, err := modelfile.Map(path); err == nil || err.Error() != want.Error() {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}
