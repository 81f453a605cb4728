package modelfile

import (
	"path/filepath"
	"reflect"
	"testing"

	"nmtx/internal/onnx"
	"nmtx/internal/testenv"
	"nmtx/models"
	"nmtx/models/vocab"
)

var example = Info{
	Source: vocab.New([]string{"<unk>", "é"}), Target: vocab.New([]string{"a\u2028b"}),
	Text: models.Text{Tokenizer: "moses", SourceLang: "en", MaxLength: 60}, Network: "n", Weights: 5, Precision: Int8, Shortlist: 16,
}

func fileWith(change map[string]string) []byte {
	metadata := example.Metadata()
	for key, value := range change {
		metadata[key] = value
	}
	return (&onnx.Model{Graph: new(onnx.Graph), Metadata: metadata}).Encode()
}

func TestMetadataRoundTrip(t *testing.T) {
	if got := testenv.Must(decode(fileWith(nil))).Info; !reflect.DeepEqual(got, example) {
		t.Errorf("got %+v", got)
	}
}

func TestOtherFilesAreRefusedByName(t *testing.T) {
	for want, content := range map[string][]byte{
		"not an ONNX file":          []byte("hello\n"),
		"cut short":                 fileWith(nil)[:len(fileWith(nil))-1],
		"nmtx export did not write": (&onnx.Model{Graph: new(onnx.Graph)}).Encode(),
		"upgrade nmtx":              fileWith(map[string]string{"nmtx.version": "2"}),
		"nmtx.tgt_vocab":            fileWith(map[string]string{"nmtx.tgt_vocab": ""}),
		"nmtx.max_length":           fileWith(map[string]string{"nmtx.max_length": "-1"}),
	} {
		path := testenv.File(t, "other.onnx", content)
		_, err := Read(path)
		testenv.ExpectError(t, err, path, want)
	}
	_, err := Read(filepath.Join(t.TempDir(), "none.onnx"))
	testenv.ExpectError(t, err, "none.onnx", "nmtx export")
}

func FuzzDecode(f *testing.F) {
	f.Add(fileWith(nil))
	f.Fuzz(func(t *testing.T, data []byte) {
		if file, err := decode(data); err == nil && (len(file.Source.Words()) == 0 || len(file.Target.Words()) == 0 || len(file.Parts()) == 0) {
			t.Error("a file without words or graphs was accepted")
		}
	})
}
