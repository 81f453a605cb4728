package pretrained

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"nmtx/internal/modelfile"
	"nmtx/internal/testenv"
	"nmtx/models/catalog"
)

// mirror serves Firefox's real en-pt and pt-en on loopback, and returns the address of their catalogue.
func mirror(t *testing.T) string {
	folder := testenv.Models(t, "firefox")
	var listing map[string]any
	if err := json.Unmarshal(testenv.Must(os.ReadFile(filepath.Join(folder, "models.json"))), &listing); err != nil {
		t.Fatal(err)
	}
	delete(listing, "baseUrl") // the files are then beside the catalogue
	routes := http.NewServeMux()
	routes.Handle("/", http.FileServer(http.Dir(folder)))
	routes.HandleFunc("/models.json", func(w http.ResponseWriter, _ *http.Request) {
		_ = json.NewEncoder(w).Encode(listing)
	})
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	return server.URL + "/models.json"
}

func translate(t *testing.T, from, to, line string, o Options) string {
	translator := testenv.Must(Open(t.Context(), from, to, o))
	defer func() { _ = translator.Close() }()
	return testenv.Must(translator.Translate(t.Context(), []string{line}))[0].Text
}

func TestTwoLanguagesGiveATranslator(t *testing.T) {
	o := Options{Catalog: catalog.Options{Dir: t.TempDir(), URL: mirror(t)}}
	if got := translate(t, "pt", "en", "Eu bebo água.", o); got != "I drink water." {
		t.Errorf("got %q", got)
	}
	store := testenv.Must(OpenStore(o.Catalog))
	origin := testenv.Must(modelfile.ReadInfo(testenv.Must(store.Installed())[0].Path)).Origin
	if origin.Name != "mozilla/pt-en/tiny" || origin.License != "MPL-2.0" {
		t.Errorf("the file's origin is %+v", origin)
	}
	// This English-French model knows the sentence by heart.
	testenv.Must(store.Add("../../../cli/testdata/formats/1/model.onnx", false))
	o.Catalog.Offline = true
	if got := translate(t, "pt-BR", "fr", "Eu bebo água.", o); got != "Je bois de l'eau." {
		t.Errorf("through English: got %q", got)
	}
}
