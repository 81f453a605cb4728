package modelfile

import (
	"maps"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"nmtx/internal/onnx"
	"nmtx/internal/testenv"
	"nmtx/models"
	"nmtx/models/vocab"
)

var example = Info{
	Source: vocab.New([]string{"<unk>", "é"}), Target: vocab.New([]string{"a\u2028b"}),
	Text:    models.Text{Tokenizer: "moses", SourceLang: "en", MaxLength: 60},
	Network: "n", Weights: 5, Precision: Int8, Shortlist: 16, Version: Version, Scorable: true,
}

func fileWith(change map[string]string) []byte {
	metadata := example.Metadata()
	for key, value := range change {
		metadata[key] = value
	}
	return (&onnx.Model{Graph: &onnx.Graph{Inputs: []onnx.Port{{Name: Prefix}}}, Metadata: metadata}).Encode()
}

func TestMetadataRoundTrip(t *testing.T) {
	if got := testenv.Must(decode(fileWith(nil))).Info; !reflect.DeepEqual(got, example) {
		t.Errorf("got %+v", got)
	}
}

// imported has what an imported model adds, and tokens that its vocabularies must escape.
func imported() Info {
	info := example
	info.Source = vocab.New([]string{"\n", `\n`, `\`, "a\x00\\\n0", "", "</s>", "\r"})
	info.Text.SourcePieces = []byte{0, 1, 255}
	info.Text.TargetPieces = []byte{2}
	info.Text.MaxTokens = 500
	info.Text.Typography = "’«»"
	info.Origin = models.Origin{Name: "a/b", Revision: "c", License: "mit", Prefix: "d: "}
	info.Margin = 2.5
	info.Search = models.Search{Beam: 1, SplitTokens: 80}
	return info
}

func TestOptionalEntriesRoundTrip(t *testing.T) {
	shared := imported()
	shared.Text.TargetPieces = shared.Text.SourcePieces
	sequence := example
	sequence.Sequence = true
	for _, info := range []Info{imported(), shared, sequence} {
		metadata := info.Metadata()
		if metadata["nmtx.version"] != "3" || strings.Contains(metadata["nmtx.src_vocab"], "\x00") {
			t.Errorf("wrote %q", metadata)
		}
		if got := testenv.Must(ParseInfo(metadata)); !reflect.DeepEqual(*got, info) {
			t.Errorf("got %+v, want %+v", got, info)
		}
	}
	if _, twice := shared.Metadata()["nmtx.tgt_sentencepiece"]; twice {
		t.Error("a shared SentencePiece model is stored twice")
	}
}

func TestEarlierVersionsAreUpgraded(t *testing.T) {
	metadata := map[string]string{
		"nmtx.version": "1", "nmtx.tokenizer": "moses", "nmtx.src_lang": "en", "nmtx.tgt_lang": "",
		"nmtx.network": "attentional LSTM, dim 8, layers 2", "nmtx.precision": "int8", "nmtx.max_length": "60",
		"nmtx.weights": "5", "nmtx.shortlist": "16", "nmtx.lowercase": "false", "nmtx.margin": "4",
		"nmtx.src_vocab": "<pad>\n<unk>\n<s>\n</s>\n<unk>\né", "nmtx.tgt_vocab": "<pad>\n<unk>\n<s>\n</s>\na\\n",
	}
	want := example
	want.Scorable = false
	want.Version, want.Margin, want.Network = 1, 4, metadata["nmtx.network"]
	want.Target = vocab.New([]string{`a\n`})
	want.Architecture = Architecture{Name: "seq2seq", Dim: 8, Layers: 2}
	if got := testenv.Must(ParseInfo(metadata)); !reflect.DeepEqual(*got, want) {
		t.Errorf("version 1: got %+v", got)
	}

	const details = `{"dim":4,"decoder_layers":3}`
	maps.Copy(metadata, map[string]string{
		"nmtx.version": "2", "nmtx.sequence": "true", "nmtx.max_tokens": "0", "nmtx.details": details,
		"nmtx.origin.name": "t5", "nmtx.origin.revision": "", "nmtx.origin.license": "", "nmtx.origin.prefix": "",
	})
	want.Version, want.Sequence, want.Origin.Name, want.Search.SplitTokens = 2, true, "t5", 80
	want.Target = vocab.New([]string{"a\n"})
	want.Architecture = Architecture{Name: "transformer", Dim: 4, Layers: 3, Details: []byte(details)}
	if got := testenv.Must(ParseInfo(metadata)); !reflect.DeepEqual(*got, want) {
		t.Errorf("version 2: got %+v", got)
	}
}

func TestReadInfoAgreesWithRead(t *testing.T) {
	info := imported()
	whole := Encode(new(onnx.Graph), &info)
	if got := testenv.Must(ReadInfo(testenv.File(t, "model.onnx", whole))); !reflect.DeepEqual(*got, info) {
		t.Errorf("got %+v", got)
	}
	_, err := ReadInfo(testenv.File(t, "cut.onnx", whole[:len(whole)-1]))
	testenv.ExpectError(t, err, "cut.onnx", "cut short")
}

func TestDamagedEntriesAreRefusedByKey(t *testing.T) {
	info := imported()
	for _, key := range []string{"sequence", "max_tokens", "src_sentencepiece", "tgt_sentencepiece"} {
		for _, value := range []string{"", "?"} {
			metadata := info.Metadata()
			metadata["nmtx."+key] = value
			_, err := ParseInfo(metadata)
			testenv.ExpectError(t, err, "nmtx."+key)
		}
	}
}

func TestOtherFilesAreRefusedByName(t *testing.T) {
	for want, content := range map[string][]byte{
		"not an ONNX file":          []byte("hello\n"),
		"cut short":                 fileWith(nil)[:len(fileWith(nil))-1],
		"nmtx export did not write": (&onnx.Model{Graph: new(onnx.Graph)}).Encode(),
		"upgrade nmtx":              fileWith(map[string]string{"nmtx.version": "4"}),
		"nmtx.margin":               fileWith(map[string]string{"nmtx.margin": "NaN"}),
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
	info := imported()
	f.Add(fileWith(info.Metadata()))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := decode(data)
		if err != nil {
			return
		}
		if len(file.Source.Words()) == 0 || len(file.Target.Words()) == 0 || len(file.Parts()) == 0 {
			t.Error("a file without words or graphs was accepted")
		}
	})
}
