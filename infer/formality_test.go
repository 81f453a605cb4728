package infer

import (
	"testing"

	"nmtx/internal/testenv"
)

const formalityModel = "../cli/testdata/formats/3/formality.onnx"

func TestACallOverridesTheTranslatorsFormOfAddress(t *testing.T) {
	informal := openFile(t, formalityModel, Options{Formality: Informal})
	formal := testenv.Must(informal.With(CallOptions{Formality: Formal}))
	for translator, want := range map[*Translator]string{informal: "Je t'aime.", formal: "Je vous aime."} {
		if got := translateOne(t, translator, "I love you."); got.Text != want || !translator.HasFormality() {
			t.Errorf("got %q, want %q", got.Text, want)
		}
	}
}

func TestTheFormOfAddressOfAChainIsItsSecondModels(t *testing.T) {
	paths := chainModels(t)
	chain := openChain(t, []string{paths[0], formalityModel}, Options{})
	memory := []Pair{{Source: "s1", Target: "Je vous aime."}}
	for formality, isRecalled := range map[string]bool{Formal: true, Informal: false} {
		got := translateOne(t, testenv.Must(chain.With(CallOptions{Formality: formality, Memory: memory})), "s1")
		if (got.Origin == "memory") != isRecalled {
			t.Errorf("%s: got %q from the %s", formality, got.Text, got.Origin)
		}
	}
	_, err := OpenChain(paths, Options{Formality: Formal})
	testenv.ExpectError(t, err, "en-fr.onnx has not learned the forms of address")
}
