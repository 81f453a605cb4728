package train

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"nmtx/internal/runfolder"
	"nmtx/internal/testenv"
	"nmtx/models/arch"
)

func resolved(pairs int, change func(*Options)) Config {
	o := Defaults()
	o.Corpus = "pairs.tsv"
	change(&o)
	return testenv.Must(Resolve(o, Facts{Pairs: pairs}, nil))
}

func TestACorpusGetsAutoAndTheSampleThePapersRecipe(t *testing.T) {
	if c := resolved(3000, func(*Options) {}); c.Preset != PresetAuto || c.Pieces == 0 || c.Optimizer != OptimizerMuon {
		t.Errorf("a corpus gets %+v", c)
	}
	if c := resolved(8000, func(o *Options) { o.Corpus = "" }); c.Preset != PresetPaper || c.Dim != 96 {
		t.Errorf("the sample gets %+v", c)
	}
	c := resolved(3000, func(o *Options) { o.Preset = PresetPaper })
	if c.Dim != 512 || c.Layers != 2 || c.TargetVocab != 10000 || c.Batch != 64 || c.Rate != 0.001 || c.Dropout != 0.3 {
		t.Errorf("the paper's preset gives %+v", c)
	}
}

func TestAGivenSettingStaysEvenIfItIsZeroOrThePapers(t *testing.T) {
	c := resolved(3000, func(o *Options) {
		o.Preset = PresetSmall
		o.Dim, o.Epochs, o.Batch, o.Dropout, o.Warmup = 24, 10, 64, 0.3, 0
		o.Given = []string{"tie-weights"}
	})
	if c.Dim != 24 || c.Epochs != 10 || c.BatchTokens != 0 || c.Dropout != 0.3 || c.Warmup != 0 || c.Tied {
		t.Errorf("the user's settings are lost: %+v", c)
	}
	if c.Arch != arch.Transformer || c.Layers != 3 || c.Optimizer != OptimizerMuon || c.Pieces != 8000 {
		t.Errorf("the preset's settings are lost: %+v", c)
	}
}

func TestSettingsThatAreAboutWordsGetAVocabularyOfWords(t *testing.T) {
	for name, change := range map[string]func(*Options){
		"the embedding loss": func(o *Options) { o.Loss = LossBoth },
		"word vectors":       func(o *Options) { o.Vectors = "fr.vec" },
		"a vocabulary size":  func(o *Options) { o.TargetVocab = 1000 },
		"tokenized text":     func(o *Options) { o.Tokenizer = "space" },
	} {
		if c := resolved(3000, change); c.Pieces != 0 || c.BPE != 0 || c.SourceVocab != 20000 {
			t.Errorf("%s gives %+v", name, c.Model)
		}
	}
}

// The corpus is read by the settings for no pairs, before its size is known.
func TestHowTextIsReadDoesNotDependOnItsSize(t *testing.T) {
	for _, change := range []func(*Options){
		func(*Options) {}, func(o *Options) { o.Lowercase = true }, func(o *Options) { o.Loss = LossBoth },
	} {
		first := resolved(0, change)
		for pairs := 1; pairs < 1e9; pairs *= 3 {
			c := resolved(pairs, change)
			got, want := c.Text(c.MaxLength, nil), first.Text(first.MaxLength, nil)
			if !reflect.DeepEqual(got, want) || c.Pieces > 0 != (first.Pieces > 0) {
				t.Errorf("%d pairs give %+v, and none %+v", pairs, c, first)
			}
		}
	}
}

func TestARunResumesByItsStoredSettingsWhateverThePresetsNowChoose(t *testing.T) {
	whole := smallPreset(t)
	whole.Dropout = 0.05
	run(t, whole)
	broken := elsewhere(t, whole)
	interrupt(t, broken, 2)
	broken.Config = Defaults().Config
	run(t, broken)
	if lastOf(t, broken) != lastOf(t, whole) {
		t.Error("the weights differ")
	}
}

func TestTheRecipeFileGivesTheSameSettingsOnAnotherCorpus(t *testing.T) {
	for _, o := range []Options{tiny(t), smallPreset(t)} {
		want := started(t, o).Config
		text := testenv.Must(os.ReadFile(filepath.Join(o.Run, runfolder.ConfigFile)))
		got := resolved(5e6, func(o *Options) {
			var keys map[string]any
			if json.Unmarshal(text, &o.Config) != nil || json.Unmarshal(text, &keys) != nil {
				t.Fatalf("%s", text)
			}
			o.Given = slices.Collect(maps.Keys(keys))
		})
		got.Preset = want.Preset
		if found := differences(got, want); found != nil {
			t.Error(found)
		}
	}
}
