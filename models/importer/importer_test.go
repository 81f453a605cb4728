package importer

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"nmtx/internal/testenv"
	"nmtx/models/arch"
	"nmtx/models/transformer"
	"nmtx/models/vocab"
)

// The tests of the command import whole models, and compare them with transformers.
var fixtures = filepath.Join("..", "..", "cli", "testdata", "import")

func fixture(parts ...string) []byte {
	return testenv.Must(os.ReadFile(filepath.Join(fixtures, filepath.Join(parts...))))
}

func TestLanguagesChooseTheToken(t *testing.T) {
	tokens := []string{
		">>fr_CA<<", ">>fr<<", ">>deu<<", ">>cmn_Hans<<", ">>cmn_Hant<<", ">>srp_Latn<<", ">>nob<<", ">>cmn<<", "▁a",
	}
	all := marianTokenizer{SourceLang: "en+es", TargetLang: "mul"}.offers(tokens)
	for code, want := range map[string]offer{
		"fr":    {"es", "fr", ">>fr<<"},
		"fra":   {"es", "fr", ">>fr<<"},
		"fr-CA": {"es", "fr-CA", ">>fr_CA<<"},
		"de-AT": {"es", "de", ">>deu<<"},
		"zh":    {"es", "zh-Hans", ">>cmn_Hans<<"},
		"zh-CN": {"es", "zh-Hans", ">>cmn_Hans<<"},
		"zh-TW": {"es", "zh-Hant", ">>cmn_Hant<<"},
		"zht":   {"es", "zh-Hant", ">>cmn_Hant<<"},
		"sr":    {"es", "sr-Latn", ">>srp_Latn<<"},
		"no":    {"es", "nb", ">>nob<<"},
	} {
		if got, err := all.choose(Options{SourceLang: "spa", TargetLang: code}); err != nil || got != want {
			t.Errorf("%s gives %v, %v", code, got, err)
		}
	}
	_, err := all.choose(Options{SourceLang: "en", TargetLang: "sr-Cyrl"})
	testenv.ExpectError(t, err, "does not translate en to sr-Cyrl")
}

func TestTheCodesOfOPUSBecomeStandardTags(t *testing.T) {
	for code, want := range map[string]string{"jap": "ja", "pob": "pt-BR", "zhs": "zh-Hans", "zht": "zh-Hant"} {
		for _, wanted := range []string{"", code, want} {
			all := marianTokenizer{SourceLang: "en", TargetLang: code}.offers(nil)
			if got, err := all.choose(Options{TargetLang: wanted}); got.target != want {
				t.Errorf("%s, asked for as %q: got %v, %v", code, wanted, got, err)
			}
		}
	}
	_, err := marianTokenizer{SourceLang: "en", TargetLang: "ze_zh"}.offers(nil).choose(Options{})
	testenv.ExpectError(t, err, "no single target language")
}

func TestModelWithOnePairNeedsNoLanguagesAndRefusesOthers(t *testing.T) {
	all := marianTokenizer{SourceLang: "eng", TargetLang: "fr"}.offers(nil)
	if got, err := all.choose(Options{}); err != nil || got != (offer{source: "en", target: "fr"}) {
		t.Errorf("got %v, %v", got, err)
	}
	_, err := all.choose(Options{SourceLang: "fr", TargetLang: "en"})
	testenv.ExpectError(t, err, "does not translate fr to en; it offers eng to fr")
}

func TestVocabularyPutsTheControlTokensFirstAndDropsUnusedRows(t *testing.T) {
	rows := map[string]int{"</s>": 0, "<unk>": 1, "b": 2, "a": 4, "<pad>": 5}
	v := testenv.Must(marianVocabulary(rows, 8, controlRows{start: 5}))
	if !slices.Equal(v.Words(), []string{"b", "a"}) || !slices.Equal(v.rows, []int{5, 1, 5, 0, 2, 4}) {
		t.Errorf("got %q from the rows %v", v.Words(), v.rows)
	}
}

// FuzzConfig checks that a config.json that is accepted describes a network within the limit.
func FuzzConfig(f *testing.F) {
	f.Add(fixture("t5", configFile))
	f.Add(fixture("marian-multilingual", configFile))
	f.Add([]byte(`{"model_type": "t5", "feed_forward_proj": "gated-silu", "num_decoder_layers": null}`))
	f.Fuzz(func(t *testing.T, config []byte) {
		family, shape, err := parseConfig(config)
		if err != nil {
			return
		}
		if count := shape.Weights(); count < 1 || count > arch.MaxWeights {
			t.Errorf("%d weights were accepted", count)
		}
		var stored transformer.Config
		if err := json.Unmarshal(testenv.Must(json.Marshal(shape.Config)), &stored); err != nil {
			t.Error(err)
		}
		if c, ok := family.(*t5); ok {
			_, _ = c.offers().choose(Options{TargetLang: "fr"})
			_ = c.check()
		}
	})
}

// FuzzMarianText checks that the rows of a vocabulary that is accepted exist, and that a chosen pair has its token.
func FuzzMarianText(f *testing.F) {
	const storedRows = 100
	f.Add(fixture("marian-multilingual", "vocab.json"), fixture("marian-multilingual", marianTokenizerFile), "fr", 3)
	f.Fuzz(func(t *testing.T, vocabulary, settings []byte, targetLang string, start int) {
		var rows map[string]int
		var tokenizer marianTokenizer
		if parseJSON(vocabulary, &rows) != nil || parseJSON(settings, &tokenizer) != nil {
			return
		}
		v, err := marianVocabulary(rows, storedRows, controlRows{start: start})
		if err != nil {
			return
		}
		if len(v.rows) != v.Size() || slices.Min(v.rows) < 0 || slices.Max(v.rows) >= storedRows {
			t.Errorf("%d tokens have the rows %v", v.Size(), v.rows)
		}
		pair, err := tokenizer.offers(v.Words()).choose(Options{TargetLang: targetLang})
		if err == nil && pair.prefix != "" && v.ID(pair.prefix) == vocab.Unknown {
			t.Errorf("the prefix %q is no token", pair.prefix)
		}
	})
}
