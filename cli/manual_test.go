package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	ucli "github.com/urfave/cli/v2"

	"nmtx/internal/corpus/sample"
	"nmtx/internal/testenv"
)

// codeBlock is a fenced block of the manual.
type codeBlock struct{ place, language, code string }

var (
	fence       = regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```$")
	commandLine = regexp.MustCompile("\\bnmtx( [^|`'\n#&<>]*)")
	link        = regexp.MustCompile(`\]\(([^):]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor = regexp.MustCompile(`[^\pL\d _-]`)
)

func manualPages() []string {
	return append(testenv.Must(filepath.Glob("../docs/*.md")), "../README.md", "../CHANGELOG.md")
}

func manualBlocks() (blocks []codeBlock) {
	for _, page := range manualPages() {
		text := content(page)
		for _, at := range fence.FindAllStringSubmatchIndex(text, -1) {
			place := fmt.Sprintf("%s:%d", filepath.Base(page), strings.Count(text[:at[0]], "\n")+1)
			blocks = append(blocks, codeBlock{place, text[at[2]:at[3]], text[at[4]:at[5]]})
		}
	}
	return blocks
}

// shortTraining makes each run of the manual tiny, with the flags that its command leaves out.
const shortTraining = `nmtx() {
	case "$*" in
	train*--init*) command nmtx "$@" --steps 2 ;;
	train*) command nmtx "$@" --steps 2 --dim 16 ;;
	compare*) command nmtx "$@" --epochs 2 --dim 8 --layers 1 --beam 1 ;;
	*) command nmtx "$@" ;;
	esac
}
`

// manualFiles makes a folder with the files and the installed models that the manual's examples name.
func manualFiles(t *testing.T) string {
	files := testenv.Must(filepath.Abs("testdata/manual"))
	t5 := testenv.Must(filepath.Abs("testdata/import/t5"))
	folder := t.TempDir()
	t.Chdir(folder)
	for to, from := range map[string]string{".": files, "google-t5/t5-small": t5} {
		if err := os.CopyFS(to, os.DirFS(from)); err != nil {
			t.Fatal(err)
		}
	}
	for seed, split := range []string{"train", "valid", "test", "news"} {
		var english, french, labels string
		for _, pair := range sample.Pairs([]int{300, 10, 10, 50}[seed], uint64(seed)) {
			english += pair.English + "\n"
			french += pair.French + "\n"
		}
		for line := range strings.Lines(nmtx(t, english, "tokenize --lang en")) {
			labels += "polite" + strings.Repeat(" -", len(strings.Fields(line))-1) + "\n"
		}
		write(t, split+".en", english)
		write(t, split+".fr", french)
		write(t, split+".tone", labels)
	}
	t.Setenv("NMTX_MODELS", "installed")
	for _, pair := range []string{"en-pt", "en-de", "pt-en", "fr-en", "en-fr"} {
		source, target, _ := strings.Cut(pair, "-")
		run := filepath.Join(t.TempDir(), "run")
		runIn(t, folder, "nmtx", "import", t5, "--src-lang", source, "--tgt-lang", target, "--run", run,
			"--prefix", "translate English to French: ")
		nmtx(t, "", "export model.onnx --run "+run)
		nmtx(t, "", "models add model.onnx")
	}
	return folder
}

// TestTheManualsExamplesRun runs each block of sh, go, python and js in a folder of its own.
// Blocks of bash and console need a network, a cluster or a real model, so only their flags are checked.
func TestTheManualsExamplesRun(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the examples are for a POSIX shell")
	}
	blocks := manualBlocks()
	root := testenv.Must(filepath.Abs(".."))
	usePackages(t, root)
	files := manualFiles(t)
	for _, block := range blocks {
		if !slices.Contains([]string{"sh", "go", "python", "js"}, block.language) {
			continue
		}
		t.Run(block.place, func(t *testing.T) {
			folder := t.TempDir()
			if err := os.CopyFS(folder, os.DirFS(files)); err != nil {
				t.Fatal(err)
			}
			t.Chdir(folder)
			switch block.language {
			case "sh":
				runIn(t, folder, "bash", "-e", "-o", "pipefail", "-c", shortTraining+block.code)
			case "go":
				write(t, "main.go", block.code)
				runIn(t, root, "go", "build", "-o", folder, filepath.Join(folder, "main.go"))
				runIn(t, folder, "./main")
			case "python":
				testenv.Python(t, nil, "-c", block.code)
			case "js":
				linkNodePackage(t, root)
				runIn(t, folder, "node", "--input-type=module", "--eval", block.code)
			}
		})
	}
}

func runIn(t *testing.T, folder, program string, args ...string) {
	t.Helper()
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir = folder
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

func TestTheManualNamesRealFlags(t *testing.T) {
	commands := newApp(nil, nil, nil).Commands
	checked := 0
	for _, page := range manualPages() {
		for _, line := range commandLine.FindAllString(strings.ReplaceAll(content(page), "\\\n", " "), -1) {
			args := strings.Fields(line)
			command, afterName := findCommand(commands, args)
			if command == nil {
				continue
			}
			for _, arg := range args[afterName:] {
				flag, isFlag := strings.CutPrefix(arg, "--")
				name, _, _ := strings.Cut(flag, "=")
				hasName := func(f ucli.Flag) bool { return slices.Contains(f.Names(), name) }
				if isFlag && name != "help" && !slices.ContainsFunc(command.Flags, hasName) {
					t.Errorf("%s: %s: there is no flag %s", page, line, arg)
				}
				checked++
			}
		}
	}
	if checked < 100 {
		t.Errorf("only %d arguments were found", checked)
	}
}

func TestTheManualsLinksArrive(t *testing.T) {
	for _, page := range manualPages() {
		for _, match := range link.FindAllStringSubmatch(fence.ReplaceAllString(content(page), ""), -1) {
			file, anchor, _ := strings.Cut(match[1], "#")
			target := page
			if file != "" {
				target = filepath.Join(filepath.Dir(page), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
				continue
			}
			hasAnchor := func(h []string) bool {
				return strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-") == anchor
			}
			if anchor != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(content(target), -1), hasAnchor) {
				t.Errorf("%s: %s has no heading #%s", page, target, anchor)
			}
		}
	}
}
