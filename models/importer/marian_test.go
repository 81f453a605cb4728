package importer

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"nmtx/internal/testenv"
	"nmtx/models/arch"
	"nmtx/models/vocab"
)

func TestAllOfFirefoxsSettingsAreAccepted(t *testing.T) {
	var all map[string]json.RawMessage // JSON is YAML
	file := testenv.Must(os.ReadFile(testenv.Models(t, "firefox", "settings.json")))
	if err := json.Unmarshal(file, &all); err != nil || len(all) != 137 {
		t.Fatalf("%d settings, %v", len(all), err)
	}
	twoVocabularies := 0
	for name, settings := range all {
		s, err := parseMarianSettings(settings)
		if err != nil || !s.SSRU || !s.TiedOutput || s.LinkLayer != s.DecoderLayers-1 || s.LinkHeads != 1 {
			t.Errorf("%s: got %+v, %v", name, s, err)
		}
		if !s.SharedEmbedding {
			twoVocabularies++
		}
	}
	if twoVocabularies != 4 {
		t.Errorf("%d models have two vocabularies", twoVocabularies)
	}
}

var soundSettings = map[string]any{
	"type": "transformer", "dim-vocabs": []int{50, 50}, "dim-emb": 16, "enc-depth": 1, "dec-depth": 2,
	"transformer-heads": 2, "transformer-dim-ffn": 8, "transformer-decoder-autoreg": "rnn", "dec-cell": "ssru",
}

func TestOtherSettingsAreRefusedByName(t *testing.T) {
	for key, value := range map[string]any{
		"type": "s2s", "dec-cell": "gru", "transformer-decoder-autoreg": "average-attention", "right-left": true,
		"transformer-preprocess": "n", "transformer-postprocess": "da", "transformer-tied-layers": []int{1, 1},
		"transformer-ffn-activation": "gelu", "transformer-ffn-depth": 3, "transformer-decoder-dim-ffn": 9,
		"transformer-guided-alignment-layer": "first", "dim-vocabs": []int{50}, "dim-emb": 15, "a-new-one": false,
	} {
		settings := maps.Clone(soundSettings)
		settings[key] = value
		_, err := parseMarianSettings(testenv.Must(json.Marshal(settings)))
		testenv.ExpectError(t, err, key)
	}
}

func TestTheRealFirefoxModel(t *testing.T) {
	m := testenv.Must(Import(t.Context(), Folder(testenv.Models(t, "firefox", "pt-en")), Options{}))
	if m.Text.SourceLang != "pt" || m.Text.TargetLang != "en" || m.Origin.License != "MPL-2.0" || m.Search.Beam != 1 {
		t.Errorf("got %s to %s, %+v, %+v", m.Text.SourceLang, m.Text.TargetLang, m.Origin, m.Search)
	}
	candidates := m.Shortlist.Candidates(m.Source.ID("▁casa"))
	for _, word := range []string{"▁house", "▁casa"} {
		if !slices.Contains(candidates, m.Target.ID(word)) {
			t.Errorf("%s is no candidate for ▁casa", word)
		}
	}
	if m.Shortlist.Common != 52 { // 50, with <pad> and <s>
		t.Errorf("%d tokens are common", m.Shortlist.Common)
	}
}

func TestTheFileNamesGiveTheLanguagesAndTheUserRefinesThem(t *testing.T) {
	folder := Folder(filepath.Join(fixtures, "firefox"))
	m := testenv.Must(Import(t.Context(), folder, Options{TargetLang: "fra_CA"}))
	if m.Text.SourceLang != "en" || m.Text.TargetLang != "fr-CA" {
		t.Errorf("got %s to %s", m.Text.SourceLang, m.Text.TargetLang)
	}
	_, err := Import(t.Context(), folder, Options{TargetLang: "de"})
	testenv.ExpectError(t, err, "it offers en to fr")
}

func TestTokensThatYAMLCouldMisreadStayTokens(t *testing.T) {
	m := testenv.Must(Import(t.Context(), Folder(filepath.Join(fixtures, "marian-npz")),
		Options{SourceLang: "en", TargetLang: "fr"}))
	if got := m.Source.Words(); !slices.Equal(got[len(got)-3:], []string{"null", "~", ": #"}) {
		t.Errorf("got %q", got)
	}
	for name, file := range map[string]string{
		"a.vocab.yml": "\ufeff</s>: 0\r\n\r\nnull: 1\r\n", "a.src.vocab": "\ufeff</s>\r\nnull\r\n\r\n",
	} {
		if got, err := parseMarianTokens(name, []byte(file), 2); !slices.Equal(got, []string{"</s>", "null"}) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestADamagedFileIsNamed(t *testing.T) {
	for _, kind := range []string{"firefox", "firefox-two-vocabularies", "marian-npz"} {
		for _, entry := range testenv.Must(os.ReadDir(filepath.Join(fixtures, kind))) {
			folder, name := t.TempDir(), entry.Name()
			if err := os.CopyFS(folder, os.DirFS(filepath.Join(fixtures, kind))); err != nil {
				t.Fatal(err)
			}
			if err := os.Truncate(filepath.Join(folder, name), int64(len(fixture(kind, name))/4)); err != nil {
				t.Fatal(err)
			}
			_, err := Import(t.Context(), Folder(folder), Options{SourceLang: "en", TargetLang: "fr"})
			testenv.ExpectError(t, err, name)
		}
	}
}

func FuzzMarianSettings(f *testing.F) {
	f.Add(testenv.Must(json.Marshal(soundSettings)))
	f.Fuzz(func(t *testing.T, text []byte) {
		if shape, err := parseMarianSettings(text); err == nil && shape.Weights() > arch.MaxWeights {
			t.Errorf("%d weights were accepted", shape.Weights())
		}
	})
}

func FuzzMarianTokens(f *testing.F) {
	f.Add(fixture("marian-npz", "opus.vocab.yml"))
	f.Fuzz(func(t *testing.T, file []byte) {
		if tokens, err := parseMarianTokens("vocab.yml", file, 100); err == nil && len(tokens) != 100 {
			t.Errorf("got %d tokens", len(tokens))
		}
	})
}

// FuzzMarianShortlist mends the checksum, so that the fuzzer gets past it.
func FuzzMarianShortlist(f *testing.F) {
	f.Add(fixture("firefox-two-vocabularies", "lex.50.50.enfr.s2t.bin"))
	tokens := append([]string{"</s>", "<unk>"}, strings.Split(strings.Repeat("a", 398), "")...)
	v := testenv.Must(newVocabulary(tokens, len(tokens), controlRows{pad: zeroRow, start: zeroRow, unknown: 1}))
	f.Fuzz(func(t *testing.T, file []byte) {
		if file = bytes.Clone(file); len(file) >= 16 {
			binary.LittleEndian.PutUint64(file[8:], marianChecksum(file[16:]))
		}
		s, err := parseMarianShortlist(file, v, v)
		outside := func(id int32) bool { return id < vocab.Controls || int(id) >= v.Size() }
		if err == nil && (s.Common > v.Size() || slices.ContainsFunc(s.Targets, outside)) {
			t.Errorf("got %v", s)
		}
	})
}
