package cli

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"nmtx/internal/ortlib"
	"nmtx/internal/testenv"
	"nmtx/internal/weights"
)

// TestImportScripts runs nmtx import as a user does. Each script has a hub of its own on the loopback interface,
// and these commands:
//
//	model KIND FOLDER           makes FOLDER a fresh copy of the model testdata/import/KIND
//	set FILE KEY JSON           sets a key in a JSON file
//	resize FILE BYTES           cuts a file short, or lengthens it with a hole
//	tensor FOLDER NAME VALUE    fills a tensor with one value, or drops it for "none"; saves safetensors
func TestImportScripts(t *testing.T) {
	library, _ := ortlib.Find("")
	fixtures := testenv.Must(filepath.Abs("testdata/import"))
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/import/script",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			server := httptest.NewServer(&folderHub{work: env.WorkDir})
			env.Defer(server.Close)
			env.Setenv("HF_ENDPOINT", server.URL)
			env.Setenv("HF_HUB_CACHE", filepath.Join(env.WorkDir, "cache"))
			env.Setenv(ortlib.EnvVar, library)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"model": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(os.RemoveAll(ts.MkAbs(args[1])))
				ts.Check(os.CopyFS(ts.MkAbs(args[1]), os.DirFS(filepath.Join(fixtures, args[0]))))
			},
			"resize": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(os.Truncate(ts.MkAbs(args[0]), testenv.Must(strconv.ParseInt(args[1], 10, 64))))
			},
			"set":    setKey,
			"tensor": fillTensor,
		},
	})
}

func setKey(ts *testscript.TestScript, _ bool, args []string) {
	var keys map[string]json.RawMessage
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &keys))
	keys[args[1]] = json.RawMessage(args[2])
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), testenv.Must(json.Marshal(keys)), 0o666))
}

func fillTensor(ts *testscript.TestScript, _ bool, args []string) {
	folder := ts.MkAbs(args[0])
	stored := testenv.Must(weights.Open(filepath.Join(folder, "pytorch_model.bin")))
	defer func() { _ = stored.Close() }()
	header := map[string]any{}
	var data []byte
	for _, name := range stored.Names() {
		if name == args[1] && args[2] == "none" {
			continue
		}
		shape, _ := stored.Shape(name)
		size := 1
		for _, length := range shape {
			size *= length
		}
		numbers := make([]float32, size)
		ts.Check(stored.Read(name, numbers))
		if name == args[1] {
			numbers = slices.Repeat([]float32{float32(testenv.Must(strconv.ParseFloat(args[2], 32)))}, size)
		}
		start := len(data)
		data = testenv.Must(binary.Append(data, binary.LittleEndian, numbers))
		header[name] = map[string]any{"dtype": "F32", "shape": shape, "data_offsets": []int{start, len(data)}}
	}
	text := testenv.Must(json.Marshal(header))
	file := slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(text))), text, data)
	ts.Check(os.WriteFile(filepath.Join(folder, "model.safetensors"), file, 0o666))
}

// folderHub serves the folders hub/OWNER/NAME of a script, and lists the requests in its file "requests".
// FILE.size holds the size to state for FILE. While FILE.stall exists, a download of FILE never ends.
type folderHub struct {
	work  string
	mutex sync.Mutex
	log   []byte
}

func (h *folderHub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name, rest, _ := strings.Cut(r.URL.Path, "/resolve/")
	_, file, _ := strings.Cut(rest, "/")
	h.note(r.Method + " " + file)
	folder := filepath.Join(h.work, "hub", name)
	if _, err := os.Stat(folder); err != nil {
		w.Header().Set("X-Error-Code", "RepoNotFound")
		w.WriteHeader(http.StatusNotFound)
		return
	}
	w.Header().Set("X-Repo-Commit", "0123456789abcdef0123456789abcdef01234567")
	path := filepath.Join(folder, file)
	data, err := os.ReadFile(path)
	if err != nil {
		w.Header().Set("X-Error-Code", "EntryNotFound")
		w.WriteHeader(http.StatusNotFound)
		return
	}
	w.Header().Set("Etag", fmt.Sprintf(`"%x"`, sha256.Sum256(data)))
	if size, err := os.ReadFile(path + ".size"); err == nil {
		w.Header().Set("X-Linked-Size", strings.TrimSpace(string(size)))
	}
	if _, err := os.Stat(path + ".stall"); err == nil && r.Method == http.MethodGet {
		<-r.Context().Done()
		return
	}
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(data))
}

func (h *folderHub) note(request string) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.log = fmt.Appendln(h.log, request)
	_ = os.WriteFile(filepath.Join(h.work, "requests"), h.log, 0o666) // a script that needs it fails without it
}
