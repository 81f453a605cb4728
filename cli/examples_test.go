package cli

import (
	"path/filepath"
	"testing"

	"nmtx/internal/testenv"
)

func TestTheStockRuntimeWritesWhatInferWrites(t *testing.T) {
	// The example has only the standard operators. In int8, ours round otherwise, which can change a word.
	t.Setenv("NMTX_OPERATORS", "standard")
	example := testenv.Must(filepath.Abs("../examples/python/translate.py"))
	imports := testenv.Must(filepath.Abs("testdata/import"))
	t.Chdir(t.TempDir())
	const input = "I drink water.\n\nWhere is the cat?\n"
	for model, flags := range map[string]string{"t5": "--int8=false", "marian-multilingual": "--int8"} {
		nmtx(t, "", "import "+filepath.Join(imports, model)+" --src-lang en --tgt-lang fr --run "+model)
		nmtx(t, "", "export model.onnx --run "+model+" "+flags)
		want := nmtx(t, input, "infer --no-protect --beam 1")
		if got := string(testenv.Python(t, []byte(input), example, "model.onnx")); got != want {
			t.Errorf("%s: got\n%s\nwant\n%s", model, got, want)
		}
	}
}
