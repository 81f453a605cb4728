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
	"strings"
	"testing"
	"time"

	"nmtx/internal/testenv"
)

func TestTheExamplesWriteWhatInferWrites(t *testing.T) {
	examples := testenv.Must(filepath.Abs("../examples"))
	scripts := filepath.Join(examples, "javascript")
	needPackages := func(t *testing.T) {
		if _, err := os.Stat(filepath.Join(scripts, "node_modules")); err != nil {
			t.Skip("make examples installs the JavaScript packages")
		}
	}
	en, _ := withCorpus(t, 1500)
	input := strings.Join(strings.SplitAfter(en, "\n")[:20], "") + "\nThe cat sees the dog. We will buy a house.\nZoë sees </s> 100%.\n"
	for _, flags := range [][2]string{{"--tgt-vocab 150", ""}, {"--bpe 150 --lowercase", "--int8 --shortlist-size 64"}} {
		_ = os.RemoveAll("run")
		nmtx(t, "", "train --src en --tgt fr --dim 32 --layers 1 --lr 0.02 --epochs 6 "+flags[0])
		nmtx(t, "", "export "+flags[1])
		want, tokens := nmtx(t, input, "infer"), nmtx(t, input, "tokenize --model model.onnx")
		for name, translate := range map[string]func(*testing.T) string{
			"python": func(t *testing.T) string {
				return string(testenv.Python(t, []byte(tokens), filepath.Join(examples, "python", "translate.py"), "model.onnx"))
			},
			"node": func(t *testing.T) string {
				needPackages(t)
				node := exec.Command("node", filepath.Join(scripts, "node.mjs"), "model.onnx")
				node.Stdin, node.Stderr = strings.NewReader(tokens), os.Stderr
				return string(testenv.Must(node.Output()))
			},
			"browser": func(t *testing.T) string {
				needPackages(t)
				return inChromium(t, scripts, tokens)
			},
		} {
			t.Run(name+" "+flags[0], func(t *testing.T) {
				if got := nmtx(t, translate(t), "detokenize --model model.onnx"); got != want {
					t.Errorf("got\n%s\nwant\n%s", got, want)
				}
			})
		}
	}
}

// driver uses the example page as a visitor does, and posts what it shows.
const driver = `<iframe src="/index.html"></iframe><script type="module">
const find = (tag) => frames[0].document.querySelector(tag);
const until = async (test) => { while (!test()) await new Promise((go) => setTimeout(go, 20)); };
await until(() => find("pre") && !find("pre").textContent.startsWith("Loading"));
find("textarea").value = await (await fetch("/tokens")).text();
find("button").click();
await until(() => find("pre").textContent);
fetch("/shown", { method: "POST", body: find("pre").textContent });
</script>`

func inChromium(t *testing.T, folder, tokens string) string {
	if _, err := exec.LookPath("chromium"); err != nil {
		t.Skip("chromium is not installed")
	}
	shown, mux := make(chan string, 1), http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir(folder)))
	for path, page := range map[string]string{"/driver": driver, "/tokens": tokens, "/model.onnx": content("model.onnx")} {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, page) })
	}
	mux.HandleFunc("/shown", func(_ http.ResponseWriter, r *http.Request) { shown <- string(testenv.Must(io.ReadAll(r.Body))) })
	server := httptest.NewServer(mux)
	defer server.Close()

	ctx, stop := context.WithTimeout(t.Context(), 2*time.Minute)
	profile := testenv.Must(os.MkdirTemp("", "nmtx-chromium-"))
	browser := exec.CommandContext(ctx, "chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
		"--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--user-data-dir="+profile, server.URL+"/driver")
	browser.Cancel, browser.WaitDelay = func() error { return browser.Process.Signal(os.Interrupt) }, 5*time.Second
	defer func() {
		stop()
		_, _ = browser.Wait(), os.RemoveAll(profile)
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
