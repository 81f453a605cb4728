package cli

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"nmtx/internal/runfolder"
	"nmtx/internal/testenv"
)

func TestTheEmbeddingLossCopiesANameAndFindsACloseWordForOtherRareOnes(t *testing.T) {
	t.Chdir(t.TempDir())
	var pairs strings.Builder
	var names []string
	for i := range 100 {
		name := fmt.Sprintf("P%c%c", 'a'+i/10, 'a'+i%10)
		names = append(names, name)
		fmt.Fprintf(&pairs, "%s\tsalut %s\n", name, name)
		pairs.WriteString("i see the house today\tje vois la maison ce jour\n")
		pairs.WriteString("i see the cat today\tje vois le chat ce jour\n")
	}
	pairs.WriteString(strings.Repeat("i see the dwelling today\tje vois la demeure ce jour\n", 20))
	write(t, "pairs.tsv", pairs.String())
	write(t, "valid.tsv", "Zed\tsalut Zed\nsee the house today\tje vois la maison ce jour\n")
	var vectors strings.Builder
	for i, word := range strings.Fields("maison je salut ce jour vois la le chat") {
		fmt.Fprintln(&vectors, word, strings.Repeat("0 ", i)+"1"+strings.Repeat(" 0", 8-i))
	}
	for _, word := range append([]string{"demeure"}, names...) {
		fmt.Fprintln(&vectors, word, "1 0.1 0 0 0 0 0 0 0")
	}
	write(t, "fr.vec", vectors.String())
	const train = "train --corpus pairs.tsv --valid-corpus valid.tsv --src-lang en --tgt-lang fr --preset paper " +
		"--tokenizer space --src-vocab 7 --tgt-vocab 9 --dim 24 --layers 1 --lr 0.02 --batch 16 --dropout 0 " +
		"--loss ent+emb --vectors fr.vec --threads 1 --epochs "
	nmtx(t, "", train+"4")
	nmtx(t, "", train+"8")
	if got := testenv.Must(runfolder.Folder("run").Load()).Header.VerbatimWords; !slices.Equal(got, names) {
		t.Errorf("the words without a stand-in are %q", got)
	}
	nmtx(t, "", "export")
	got := nmtx(t, "Marguerite\ni see the dwelling today\n", "infer")
	if want := "salut Marguerite\nje vois la maison ce jour\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
