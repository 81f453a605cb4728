package arch

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"nmtx/internal/testenv"
)

func TestDefaultsAreThePapers(t *testing.T) {
	want := Settings{
		Dim: 512, Layers: 2, SourceVocab: 20000, TargetVocab: 10000,
		Tokenizer: "moses", SourceLang: "en", TargetLang: "fr",
	}
	if got := Defaults(); got != want {
		t.Errorf("got %+v", got)
	}
}

func TestOrFillsOnlyZeroFields(t *testing.T) {
	got := Settings{Dim: 8, Tied: true}.Or(Settings{Dim: 4, Layers: 3, Tokenizer: "space", Tense: true})
	if want := (Settings{Dim: 8, Layers: 3, Tokenizer: "space", Tied: true, Tense: true}); got != want {
		t.Errorf("got %+v", got)
	}
}

func TestEverySettingHasANameAndHelpAndEveryNumberARange(t *testing.T) {
	for _, field := range new(Settings).Fields() {
		if field.Name == "" || field.Help == "" {
			t.Errorf("a tag is missing: %+v", field)
		}
		switch field.Value.(type) {
		case *int, *float64:
			if field.most == "" {
				t.Errorf("%s has no range", field.Name)
			}
		case *string, *bool:
		default:
			t.Errorf("no flag can set %s, a %T", field.Name, field.Value)
		}
	}
	largest := Settings{SourceVocab: MaxVocab, TargetVocab: MaxVocab}.Or(Defaults())
	if err := largest.CheckLimits(); err != nil {
		t.Error(err)
	}
}

func TestWhatCannotBeBuiltIsRefusedByName(t *testing.T) {
	for want, shape := range map[string]Shape{
		"Dim is 4098; it must be from 2 to 4096":               {Settings: Settings{Dim: 4098}},
		"Dim is 7; it must be even":                            {Settings: Settings{Dim: 7}},
		"BPE is -1; it must be from 0 to 1000000":              {Settings: Settings{BPE: -1}},
		"TargetVocab is 1000001; it must be from 1 to 1000000": {Settings: Settings{TargetVocab: MaxVocab + 1}},
		"no settings besides its flags":                        {Details: json.RawMessage("{}")},
	} {
		shape.Settings = shape.Or(Defaults())
		_, err := Find(LSTM, shape)
		testenv.ExpectError(t, err, want)
	}
	_, err := Find("other", Shape{Settings: Defaults()})
	testenv.ExpectError(t, err, `no architecture "other"`)
}

func TestLSTMHasTheWeightsThatItCountsAndStartsWithSmallOnes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for i := range 20 {
		settings := Settings{Dim: 2 + 2*random.IntN(8), Layers: 1 + random.IntN(3), Tied: i%2 == 0}
		shape := Shape{
			Settings:     settings.Or(Defaults()),
			SourceTokens: 5 + random.IntN(20),
			TargetTokens: 5 + random.IntN(20),
			FactorLabels: []int{5, 9}[:i%3],
		}
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			architecture := testenv.Must(Find(LSTM, shape))
			network := architecture.New(shape)
			architecture.Initialize(network, random)
			var weights []float32
			for _, p := range network.Params() {
				weights = append(weights, p.Data...)
			}
			if got := architecture.Weights(shape); got != int64(len(weights)) {
				t.Errorf("%+v: Weights is %d, want %d", shape, got, len(weights))
			}
			least, most := slices.Min(weights), slices.Max(weights)
			if least < -0.1 || least > -0.05 || most < 0.05 || most > 0.1 {
				t.Errorf("the weights go from %g to %g", least, most)
			}
		})
	}
}
