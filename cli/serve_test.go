//go:build unix

package cli

import (
	"bufio"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"nmtx/export"
	"nmtx/internal/testenv"
	"nmtx/models/catalog"
)

func TestServeTakesItsKeyLogsNoTextAndEndsWellAtSIGTERM(t *testing.T) {
	keyFile := testenv.File(t, "key", []byte("\uFEFFfrom-file\r\n\r\n"))
	for key, flags := range map[string][]string{"from-variable": nil, "from-file": {"--api-key-file", keyFile}} {
		args := []string{"serve", "--model", "testdata/formats/1/model.onnx", "--listen", "0"}
		server := exec.CommandContext(t.Context(), "nmtx", append(args, flags...)...)
		server.Env = append(os.Environ(), apiKeyVariable+"=from-variable")
		log := bufio.NewReader(testenv.Must(server.StderrPipe()))
		if err := server.Start(); err != nil {
			t.Fatal(err)
		}
		greeting, _ := log.ReadString('\n')
		port, onLoopback := strings.CutPrefix(strings.TrimSpace(greeting), "serving en-fr at http://127.0.0.1:")
		if !onLoopback {
			t.Fatal(greeting)
		}
		for given, want := range map[string]string{key: "Je bois de l'eau.", "other": "Invalid API key"} {
			fields := url.Values{"q": {"I drink water."}, "source": {"en"}, "target": {"fr"}, "api_key": {given}}
			response := testenv.Must(http.PostForm("http://127.0.0.1:"+port+"/translate", fields))
			if got := string(testenv.Must(io.ReadAll(response.Body))); !strings.Contains(got, want) {
				t.Errorf("the key %s got %s", given, got)
			}
			_ = response.Body.Close()
		}
		if err := server.Process.Signal(syscall.SIGTERM); err != nil {
			t.Fatal(err)
		}
		rest := string(testenv.Must(io.ReadAll(log)))
		if err := server.Wait(); err != nil || rest != "stopping, once the requests under way have ended\n" {
			t.Errorf("it ended with %v, and logged %q", err, rest)
		}
	}
}

func TestServeOffersTheInstalledModelsAndTheFolder(t *testing.T) {
	folder, installed := t.TempDir(), t.TempDir()
	german := testenv.Model(1, 8, 1, 20)
	german.Text.SourceLang, german.Text.TargetLang = "de", "en"
	for path, content := range map[string][]byte{
		filepath.Join(folder, defaultModel):  testenv.Must(os.ReadFile("testdata/formats/1/model.onnx")),
		filepath.Join(installed, "any.onnx"): export.Encode(german, export.Options{}),
	} {
		if err := os.WriteFile(path, content, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	server := exec.CommandContext(t.Context(), "nmtx", "serve", "--listen", "0")
	server.Dir, server.Env = folder, append(os.Environ(), catalog.DirVariable+"="+installed)
	log := bufio.NewReader(testenv.Must(server.StderrPipe()))
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	if greeting, _ := log.ReadString('\n'); !strings.HasPrefix(greeting, "serving en-fr, de-en at ") {
		t.Error(greeting)
	}
}
