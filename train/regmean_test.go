package train

import (
	"math/rand/v2"
	"regexp"
	"testing"

	"nmtx/internal/runfolder"
	"nmtx/internal/testenv"
	"nmtx/internal/token/sentencepiece"
)

func TestRegMeanChangesOnlyTheResultAndResumesBitForBit(t *testing.T) {
	whole := tuning(t, importedFirefox)
	whole.Epochs = 2
	run(t, whole)

	broken := elsewhere(t, whole)
	broken.Threads = 1
	interrupt(t, broken, logOf(whole.Run)[1].Step+1)
	run(t, broken)
	if stored(t, broken.Run, runfolder.BestFile) != stored(t, whole.Run, runfolder.BestFile) {
		t.Error("a resumed run differs")
	}

	plain := elsewhere(t, whole)
	plain.Given = append(plain.Given, "regmean")
	run(t, plain)
	if lastOf(t, plain) != lastOf(t, whole) {
		t.Error("training differs")
	}
	if logOf(plain.Run)[2].ValidLoss == logOf(whole.Run)[2].ValidLoss {
		t.Error("the result is that of plain interpolation")
	}
}

func TestRegMeanIsRefusedForAnLSTM(t *testing.T) {
	o := tuning(t, "../cli/testdata/formats/1/run")
	o.RegMean = true
	testenv.ExpectError(t, Run(t.Context(), o), "RegMean needs a Transformer")
}

func TestRandomSentencesLookLikeSentences(t *testing.T) {
	pieces := testenv.Must(sentencepiece.Parse(testenv.Must(Load(importedFirefox)).stored.Header.SourcePieces))
	for _, sentence := range randomSentences(pieces, 50, rand.New(rand.NewPCG(1, 2))) {
		if !regexp.MustCompile(`^\p{Lu}[\pL ,]+\.$`).MatchString(sentence) {
			t.Errorf("got %q", sentence)
		}
	}
}
