package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"nmtx/internal/testenv"
)

// A translateFiles writes, for each NAME, the translation of NAME.en by NAME.onnx to NAME.out.
type translateFiles func(t *testing.T, names ...string)

// installPython builds the wheel and installs it in the current folder.
func installPython(t *testing.T, examples string) translateFiles {
	if err := os.CopyFS("source", os.DirFS(filepath.Join(examples, "python"))); err != nil {
		t.Fatal(err)
	}
	testenv.Python(t, nil, "-m", "pip", "install", "--no-deps", "--no-index", "--no-build-isolation",
		"--target", "installed", "./source")
	t.Setenv("PYTHONPATH", "installed")
	const program = `import pathlib, sys, nmtx
for name in sys.argv[1:]:
    lines = pathlib.Path(name + ".en").read_text().split("\n")
    pathlib.Path(name + ".out").write_text("\n".join(nmtx.Translator(name + ".onnx").translate(lines)))`
	return func(t *testing.T, names ...string) {
		testenv.Python(t, nil, append([]string{"-c", program}, names...)...)
	}
}

// installNode packs the package and installs it in the current folder, with the examples' runtime.
func installNode(t *testing.T, examples string) translateFiles {
	folder := javascriptFolder(t, examples)
	write(t, "package.json", "{}")
	// With --install-links, npm packs a folder and installs the archive.
	command(t, "npm", "install", "--offline", "--install-links", "--no-audit", filepath.Join(folder, "nmtx"))
	runtime := filepath.Join("node_modules", "onnxruntime-node")
	if err := os.Symlink(filepath.Join(folder, runtime), runtime); err != nil {
		t.Fatal(err)
	}
	write(t, "program.mjs", `import fs from "node:fs";
import { Translator } from "nmtx";
for (const name of process.argv.slice(2)) {
  const lines = fs.readFileSync(name + ".en", "utf8").split("\n");
  fs.writeFileSync(name + ".out", (await new Translator(name + ".onnx").translate(lines)).join("\n"));
}`)
	return func(t *testing.T, names ...string) { command(t, "node", append([]string{"program.mjs"}, names...)...) }
}

// writeFaultyPairs writes a corpus whose model does what infer corrects, and returns lines that show it.
// Its likeliest translation of the first loses a number, and that of the second breaks off.
func writeFaultyPairs(t *testing.T) (lines string) {
	const dogs = "I see 12 dogs."
	clause := strings.Repeat("a b c d e f ", 6) + "g"
	long := clause + ", " + clause + "."
	const half = "Voici toute une longue moitié de la phrase."
	sources := []string{dogs, dogs, dogs, long, clause + ",", clause + "."}
	targets := []string{"Je vois des chiens.", "Je vois des chiens.", "Je vois 12 chiens.", "Un et", half, half}
	write(t, "faulty.en", strings.Repeat(strings.Join(sources, "\n")+"\n", 4))
	write(t, "faulty.fr", strings.Repeat(strings.Join(targets, "\n")+"\n", 4))
	return dogs + "\n" + long + "\n"
}

// exportPackageModels writes a NAME.onnx of each kind that the packages take, and a NAME.en for it.
func exportPackageModels(t *testing.T, imports string) (names []string) {
	// The imported models know two sentences, and only their letters. The last line has over 80 tokens.
	known := "I drink water.\n\n  Where is the cat? I drink water. \nI DRINK WATER.\n...\n" +
		strings.Repeat("is the water ", 6) + "cat, " + strings.Repeat("is the water ", 6) + "cat.\n"
	const few = "I see 12 dogs. The cat is here.\nTHE CAT IS HERE.\n"
	write(t, "few.en", strings.Repeat("I see 12 dogs.\nThe cat is here.\n", 40))
	write(t, "few.fr", strings.Repeat("Je vois 12 chiens.\nLe chat est ici.\n", 40))
	write(t, "new.en", strings.Repeat("I drink.\n", 20))
	write(t, "new.fr", strings.Repeat("Je bœ.\n", 20))
	const small = " --pieces 400 --dim 32 --layers 1"
	for _, model := range []struct{ name, make, exportFlags, input string }{
		{"t5", "import " + filepath.Join(imports, "t5") + " --tgt-lang fr", "", known},
		{"marian", "import " + filepath.Join(imports, "marian-multilingual") + " --src-lang en --tgt-lang fr",
			"--int8", known},
		{"tuned", "train --init t5 --src new.en --tgt new.fr --lr 0.05 --keep 0 --epochs 40", "", "I drink.\n"},
		{"preset", "train --src faulty.en --tgt faulty.fr --valid-src faulty.en --valid-tgt faulty.fr " +
			"--preset tiny --precision fp32 --dropout 0 --lr 0.02 --epochs 80" + small, "", writeFaultyPairs(t)},
		{"lstm", "train --preset paper --src few.en --tgt few.fr --valid-src few.en --valid-tgt few.fr " +
			"--lr 0.01 --dropout 0 --batch 8 --epochs 30" + small,
			"--int8 --shortlist-size 384", few},
	} {
		nmtx(t, "", model.make+" --run "+model.name)
		nmtx(t, "", "export "+model.name+".onnx --run "+model.name+" "+model.exportFlags)
		write(t, model.name+".en", model.input)
		names = append(names, model.name)
	}
	return names
}

func TestThePackagesWriteWhatInferWrites(t *testing.T) {
	examples := testenv.Must(filepath.Abs("../examples"))
	imports := testenv.Must(filepath.Abs("testdata/import"))
	t.Chdir(t.TempDir())
	names := exportPackageModels(t, imports)
	want := map[string]string{}
	// Only infer searches again for a line with a fault, so the packages need not agree on a line that it flags.
	flagged := map[string][]bool{}
	for _, name := range names {
		for record := range strings.Lines(nmtx(t, content(name+".en"), "infer --format jsonl --model "+name+".onnx")) {
			var line struct {
				Translation string
				Flags       []string
			}
			if err := json.Unmarshal([]byte(record), &line); err != nil {
				t.Fatal(err)
			}
			want[name] += line.Translation + "\n"
			flagged[name] = append(flagged[name], line.Flags != nil)
		}
		if !slices.Contains(flagged[name], false) {
			t.Errorf("%s: every line is flagged, which leaves nothing to compare:\n%s", name, want[name])
		}
	}
	const halves = "Voici toute une longue moitié de la phrase, voici toute une longue moitié de la phrase.\n"
	if want["tuned"] != "Je bœ.\n" || want["preset"] != "Je vois 12 chiens.\n"+halves {
		t.Errorf("the models have not learned what the test needs: %q and %q", want["tuned"], want["preset"])
	}
	expect := func(t *testing.T, name, got string) {
		lines := strings.SplitAfter(got, "\n")
		for i, wanted := range strings.SplitAfter(want[name], "\n") {
			if i < min(len(lines), len(flagged[name])) && flagged[name][i] {
				lines[i] = wanted
			}
		}
		if strings.Join(lines, "") != want[name] {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, want[name])
		}
	}
	installers := map[string]func(*testing.T, string) translateFiles{"python": installPython, "node": installNode}
	for language, install := range installers {
		t.Run(language, func(t *testing.T) {
			install(t, examples)(t, names...)
			for _, name := range names {
				expect(t, name, content(name+".out"))
				_ = os.Remove(name + ".out")
			}
		})
	}
	t.Run("browser", func(t *testing.T) {
		expect(t, "marian", usePage(t, examples, "/nmtx/", "marian.onnx", content("marian.en")))
	})
}
