package cli

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"nmtx/internal/testenv"
)

func TestTheExamplesWriteWhatInferWrites(t *testing.T) {
	// The examples have only the standard operators. In int8, ours round otherwise, which can change a word.
	t.Setenv("NMTX_OPERATORS", "standard")
	folder := testenv.Must(filepath.Abs("../examples"))
	// Each example translates tokenized lines with model.onnx, and returns tokenized lines.
	examples := map[string]func(t *testing.T, folder, tokens string) string{
		"python":  inPython,
		"node":    inNode,
		"browser": inChromium,
	}
	models := []struct{ trainFlags, exportFlags string }{
		{"--tgt-vocab 150", "--int8=false"},
		{"--bpe 150 --lowercase", "--int8 --shortlist-size 64"},
	}
	en, _ := withCorpus(t, 1500)
	firstLines := strings.Join(strings.SplitAfter(en, "\n")[:20], "")
	input := firstLines + "\nThe cat sees the dog. We will buy a house.\nZoë sees </s> 100%.\n"
	for _, model := range models {
		_ = os.RemoveAll("run")
		nmtx(t, "", "train --preset paper --src en --tgt fr --dim 32 --layers 1 --lr 0.02 --epochs 6 "+
			model.trainFlags)
		nmtx(t, "", "export "+model.exportFlags)
		want := nmtx(t, input, "infer --no-protect --beam-margin 1000") // the examples prune nothing
		tokens := nmtx(t, input, "tokenize --model model.onnx")
		for name, translate := range examples {
			t.Run(name+" "+model.trainFlags, func(t *testing.T) {
				translated := translate(t, folder, tokens)
				if got := nmtx(t, translated, "detokenize --model model.onnx"); got != want {
					t.Errorf("got\n%s\nwant\n%s", got, want)
				}
			})
		}
	}
}

func TestTheExamplesLeadFromRawTextToThePackages(t *testing.T) {
	examples := testenv.Must(filepath.Abs("../examples"))
	programs := map[string]func(t *testing.T) []string{
		"python": func(t *testing.T) []string {
			python := strings.TrimSpace(string(testenv.Python(t, nil, "-c", "import sys; print(sys.executable)")))
			return []string{python, filepath.Join(examples, "python", "translate.py")}
		},
		"node": func(t *testing.T) []string {
			return []string{"node", filepath.Join(javascriptFolder(t, examples), "node.mjs")}
		},
	}
	for name, program := range programs {
		t.Run(name, func(t *testing.T) {
			words := program(t)
			for _, c := range []struct {
				version, input string
				hints          int
			}{
				{"1", "Mrs. Lee sees a cat , a dog , etc .\n", 0},
				{"1", "The cat sees the dog.\r\nThe dog sees the cat.\r\n", 1},
				{"2", "", 1},
			} {
				run := exec.Command(words[0], words[1], filepath.Join("testdata", "formats", c.version, "model.onnx"))
				run.Stdin = strings.NewReader(c.input)
				out, err := run.CombinedOutput()
				refused := err != nil
				hints := len(regexp.MustCompile(`(?m)docs/programs.md\r?$`).FindAll(out, -1))
				if hints != c.hints || refused != (c.version == "2") {
					t.Errorf("%+v: got %s, %v", c, out, err)
				}
			}
		})
	}
}

func inPython(t *testing.T, examples, tokens string) string {
	script := filepath.Join(examples, "python", "translate.py")
	return string(testenv.Python(t, []byte(tokens), script, "model.onnx"))
}

// javascriptFolder returns the folder of the JavaScript examples. It skips the test if that lacks their packages.
func javascriptFolder(t *testing.T, examples string) string {
	folder := filepath.Join(examples, "javascript")
	if _, err := os.Stat(filepath.Join(folder, "node_modules")); err != nil {
		t.Skip("make examples installs the JavaScript packages")
	}
	return folder
}

func inNode(t *testing.T, examples, tokens string) string {
	node := exec.Command("node", filepath.Join(javascriptFolder(t, examples), "node.mjs"), "model.onnx")
	node.Stdin = strings.NewReader(tokens)
	node.Stderr = os.Stderr
	return string(testenv.Must(node.Output()))
}

// driver uses an example's page as a visitor does, and posts what it shows.
const driver = `<iframe src="index.html"></iframe><script type="module">
const find = (tag) => frames[0].document.querySelector(tag);
const until = async (test) => { while (!test()) await new Promise((go) => setTimeout(go, 20)); };
await until(() => find("pre") && !find("pre").textContent.startsWith("Loading"));
find("textarea").value = await (await fetch("input")).text();
find("button").click();
await until(() => find("pre").textContent);
fetch("/shown", { method: "POST", body: find("pre").textContent });
</script>`

func inChromium(t *testing.T, examples, tokens string) string {
	return usePage(t, examples, "/", "model.onnx", tokens)
}

// usePage serves the JavaScript examples, and returns what the page at an address shows for a model and an input.
func usePage(t *testing.T, examples, address, model, input string) string {
	folder := javascriptFolder(t, examples)
	if _, err := exec.LookPath("chromium"); err != nil {
		t.Skip("install chromium")
	}
	shown := make(chan string, 1)
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir(folder)))
	pages := map[string]string{"driver": driver, "input": input, "model.onnx": content(model)}
	for path, page := range pages {
		mux.HandleFunc(address+path, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, page) })
	}
	mux.HandleFunc("/shown", func(_ http.ResponseWriter, r *http.Request) {
		shown <- string(testenv.Must(io.ReadAll(r.Body)))
	})
	server := httptest.NewServer(mux)
	defer server.Close()

	ctx, stop := context.WithTimeout(t.Context(), 2*time.Minute)
	profile := testenv.Must(os.MkdirTemp("", "nmtx-chromium-"))
	browser := exec.CommandContext(ctx, "chromium",
		"--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--no-proxy-server",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		"--user-data-dir="+profile, server.URL+address+"driver")
	browser.Cancel = func() error { return browser.Process.Signal(os.Interrupt) }
	browser.WaitDelay = 5 * time.Second
	defer func() {
		stop()
		_ = browser.Wait()
		_ = os.RemoveAll(profile)
	}()
	if err := browser.Start(); err != nil {
		t.Fatal(err)
	}
	select {
	case text := <-shown:
		return text
	case <-ctx.Done():
		return "the page showed nothing"
	}
}
