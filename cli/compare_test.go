package cli

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"nmtx/internal/testenv"
	"nmtx/train"
)

// bleuGain returns a row's gain in BLEU, in the table with a title.
func bleuGain(t *testing.T, report, title, row string) string {
	_, table, _ := strings.Cut(report, "### "+title)
	_, cells, found := strings.Cut(table, "| "+row+" |")
	if !found {
		t.Fatalf("no row %q under %q in:\n%s", row, title, report)
	}
	return strings.TrimSpace(strings.Split(cells, "|")[1])
}

func TestCompareGivesEachGainAgainstTwoBaselines(t *testing.T) {
	en, fr := withCorpus(t, 300)
	firstLines := func(text string) string { return strings.Join(strings.SplitAfter(text, "\n")[:40], "") }
	write(t, "valid.en", firstLines(en))
	write(t, "valid.fr", firstLines(fr))
	const command = "compare --src en --tgt fr --valid-src valid.en --valid-tgt valid.fr --tgt-vocab 60 --beam 1 " +
		"--dim 16 --layers 1 --threads 1 --batch 16 --lr 0.02 --pretrain-epochs 40 --epochs 43 --patience 1"
	report := nmtx(t, "", command)

	for _, run := range []string{"pretraining", "paper-scratch"} {
		if log := testenv.Must(train.Log("compare/" + run)); len(log) >= 40 || log[len(log)-1].Best {
			t.Errorf("%s did not end when its validation loss rose, but after %d epochs", run, len(log))
		}
	}
	for _, run := range []string{"ent", "paper-both", "paper-emb", "nmtx"} {
		if log := testenv.Must(train.Log("compare/" + run)); len(log) != 3 {
			t.Errorf("%s had %d further epochs, want 3", run, len(log))
		}
	}
	if strings.Contains(report, "still falling") {
		t.Errorf("the report doubts that pre-training converged:\n%s", report)
	}
	bleu := func(name string) float64 {
		var scores struct{ BLEU float64 }
		out := nmtx(t, "", "score --json --tok none --ref compare/reference.txt --hyp compare/"+name+".txt")
		if err := json.Unmarshal([]byte(out), &scores); err != nil {
			t.Fatal(err)
		}
		return scores.BLEU
	}
	for title, baseline := range map[string]string{"Against as much": "ent", "Against the pre-trained": "pretraining"} {
		var got float64
		_, err := fmt.Sscan(bleuGain(t, report, title, "paper: ent, then ent+emb"), &got)
		if want := bleu("paper-both") - bleu(baseline); err != nil || max(got-want, want-got) > 0.016 {
			t.Errorf("the gain over %s is %v (%v), want %.2f", baseline, got, err, want)
		}
	}
	if again := nmtx(t, "", command); again != report {
		t.Errorf("the same command again gave another report:\n%s", again)
	}
}
