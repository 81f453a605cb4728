package cli

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"nmtx/internal/testenv"
)

// The model learns that "a" ends a sixth of the time, and otherwise goes on with two likely words and many unlikely
// ones. In a beam of 3 the likely words push the ended "a" out, and what follows lies far behind its score per token.
func TestTheMarginNeverEmptiesTheBeam(t *testing.T) {
	const pairs = 600
	random := rand.New(rand.NewPCG(1, 1))
	var target strings.Builder
	for i := range pairs {
		target.WriteString("a")
		if i%6 > 0 {
			fmt.Fprintf(&target, " b%d c%d", random.IntN(2), random.IntN(2))
			for range 4 {
				fmt.Fprintf(&target, " d%d", random.IntN(100))
			}
		}
		target.WriteString("\n")
	}
	sources := testenv.File(t, "en", []byte(strings.Repeat("x\n", pairs)))
	targets := testenv.File(t, "fr", []byte(target.String()))
	run := filepath.Join(t.TempDir(), "run")
	model := filepath.Join(t.TempDir(), defaultModel)
	nmtx(t, "", "train --preset paper --arch transformer --dim 16 --layers 1 --tokenizer space"+
		" --lr 0.01 --dropout 0 --epochs 10"+
		" --src "+sources+" --tgt "+targets+" --run "+run)
	nmtx(t, "", "export "+model+" --run "+run)
	got := nmtx(t, "x\n", "infer --beam 3 --beam-margin 0.5 --no-protect --model "+model)
	if !strings.HasPrefix(got, "a b") {
		t.Errorf("got %q", got)
	}
}
