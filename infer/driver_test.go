//go:build cgo

package infer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"nmtx/export"
	"nmtx/internal/modelfile"
	"nmtx/internal/testenv"
	"nmtx/models"
	"nmtx/models/vocab"
)

// manyWords is enough for the search to pick its words by blocks.
const manyWords = 2100

// testedProvider is the one that make test-webgpu names, or else the CPU.
func testedProvider() string { return cmp.Or(os.Getenv("NMTX_TEST_PROVIDER"), CPU) }

// tinyFiles holds both architectures, of width 16. The second kind of Transformer is there in only two ways.
var tinyFiles = sync.OnceValue(func() map[string][]byte {
	files := exportEachWay("lstm", testenv.Model(1, 16, 2, manyWords))
	maps.Copy(files, exportEachWay("t5", testenv.Transformer(1, "t5", manyWords)))
	marian := testenv.Transformer(1, "marian", 60)
	files["marian,int8=false"] = export.Encode(marian, export.Options{})
	list := randomShortlist(marian, 32)
	files["marian,int8=true"] = export.Encode(marian, export.Options{Int8: true, Shortlist: list})
	return files
})

// exportEachWay takes a model of manyWords. Its int8 shortlist is long enough to be searched by blocks too.
func exportEachWay(name string, model *models.Translator) map[string][]byte {
	files := map[string][]byte{}
	short, long := randomShortlist(model, 32), randomShortlist(model, 2048)
	for _, o := range []export.Options{{}, {Shortlist: short}, {Int8: true}, {Int8: true, Shortlist: long}} {
		files[fmt.Sprintf("%s,int8=%v,shortlist=%v", name, o.Int8, o.Shortlist != nil)] = export.Encode(model, o)
	}
	return files
}

func eachFile(t *testing.T, test func(t *testing.T, file *modelfile.File, path string)) {
	for name, content := range tinyFiles() {
		t.Run(name, func(t *testing.T) {
			path := testenv.File(t, "model.onnx", content)
			test(t, testenv.Must(modelfile.Read(path)), path)
		})
	}
}

// randomShortlist is learned from so few pairs that many words have equal votes.
func randomShortlist(model *models.Translator, size int) *export.Shortlist {
	random := rand.New(rand.NewPCG(1, 1))
	pairs := make([]models.Pair, 100)
	for i := range pairs {
		for range 5 {
			pairs[i].Source = append(pairs[i].Source, vocab.Controls+random.Int32N(60))
			pairs[i].Target = append(pairs[i].Target, vocab.Controls+random.Int32N(60))
		}
	}
	return testenv.Must(export.LearnShortlist(context.Background(), model, pairs, size))
}

// openDriven opens a file on the tested provider, with a driver even where that has a Loop.
func openDriven(t *testing.T, path string, o Options) *Translator {
	o.Provider = testedProvider()
	translator := openFile(t, path, o)
	if takesLoops(o.Provider) {
		_ = translator.session.close()
		translator.session = testenv.Must(newDriver(testenv.Must(modelfile.Read(path)), translator.options, ""))
	}
	return translator
}

func expectSameTranslations(t *testing.T, got, want *Translator, lines []string) {
	t.Helper()
	wanted := testenv.Must(want.Translate(t.Context(), lines))
	for i, a := range testenv.Must(got.Translate(t.Context(), lines)) {
		b := wanted[i]
		sameWords := a.Text != "" && a.Text == b.Text
		if !sameWords || !reflect.DeepEqual(a.Links, b.Links) || math.Abs(a.Score-b.Score) > 1e-2 {
			t.Errorf("line %d: got %v, want %v", i, a, b)
		}
	}
}

func TestTheDriverTranslatesAsTheLoopOnTheCPU(t *testing.T) {
	eachFile(t, func(t *testing.T, file *modelfile.File, path string) {
		if err := checkFit(testedProvider(), file); err != nil {
			t.Skip(err)
		}
		driven, lines := openDriven(t, path, Options{}), testenv.Lines(4, 4, 60)
		if file.Precision == modelfile.Int8 && testedProvider() != CPU {
			// Other roundings may lead the search of a random model elsewhere.
			if got := testenv.Must(driven.Translate(t.Context(), lines)); len(got[0].IDs) == 0 {
				t.Errorf("got %v", got[0])
			}
			return
		}
		expectSameTranslations(t, driven, openFile(t, path, Options{}), lines)
	})
}

func TestTheDriverRunsTheFilesOfTheFirstRelease(t *testing.T) {
	for _, name := range []string{"model", "int8", "tense"} {
		path := "../cli/testdata/formats/1/" + name + ".onnx"
		if err := checkFit(testedProvider(), testenv.Must(modelfile.Read(path))); err != nil {
			t.Log(err)
			continue
		}
		lines := []string{"I drink water.", "Where is the cat?"}
		expectSameTranslations(t, openDriven(t, path, Options{}), openFile(t, path, Options{}), lines)
	}
}

func TestTheDriverStopsWhenItIsCancelled(t *testing.T) {
	path := testenv.File(t, "model.onnx", export.Encode(testenv.Model(1, 4, 1, 20), export.Options{}))
	translator := openDriven(t, path, Options{})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	err := translator.runBatch(ctx, translator.session, translator.madeUpBatch())
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// stateCopies lists the copies between the host and the device of what has the shape of a state or of
// logits, [rows, 16 or more than the shortlist], or of a cache, [sentences, heads, tokens, 8] or its transpose.
func stateCopies(events []event) (copies []string) {
	for _, e := range events {
		if !strings.HasPrefix(e.Args.Operator, "Memcpy") {
			continue
		}
		dims := e.Args.Shapes[0]["float"]
		isRows := len(dims) == 2 && (dims[1] == 16 || dims[1] >= 32)
		isCache := len(dims) == 4 && slices.Contains(dims[2:], 8)
		if isRows || isCache {
			copies = append(copies, fmt.Sprint(e.Args.Operator, dims))
		}
	}
	return copies
}

func TestTheDriverCopiesNoCacheOrLogits(t *testing.T) {
	if testedProvider() == CPU {
		t.Skip("NMTX_TEST_PROVIDER does not name a GPU provider; make test-webgpu needs no GPU")
	}
	eachFile(t, func(t *testing.T, file *modelfile.File, path string) {
		if file.Precision == modelfile.Int8 {
			return // its products run on the CPU
		}
		translator := openDriven(t, path, Options{})
		profile := func(change func(*driver)) []event {
			load := func(profile string) (session, error) {
				d := testenv.Must(newDriver(file, translator.options, profile))
				change(d)
				return d, nil
			}
			return testenv.Must(translator.profile(t.Context(), load, translator.madeUpBatch()[:3]))
		}
		events := profile(func(*driver) {})
		copies := stateCopies(events)
		// The weights of a Transformer's commonest tokens have such a shape too.
		// They may cross once, but not in each step.
		if i := slices.Index(copies, "MemcpyFromHost[32 16]"); i >= 0 && file.Shortlist == 32 {
			copies = slices.Delete(copies, i, i+1)
		}
		if len(copies) > 0 {
			t.Errorf("it copies %v", copies)
		}
		heavy := []string{"Gemm", "FusedGemm", "MatMul", "FusedMatMul", "LSTM", "Softmax"}
		for _, p := range summarize(events) {
			if p.Provider == CPU && slices.Contains(heavy, p.Operator) {
				t.Errorf("%s runs on the CPU", p.Operator)
			}
		}
		// That is what ONNX Runtime's Loop does, and it shows that the profile has such copies where there are some.
		throughTheHost := func(d *driver) {
			for _, stage := range d.stages {
				stage.places = slices.Repeat([]memory{testenv.Must(hostMemory())}, len(stage.places))
			}
		}
		if len(stateCopies(profile(throughTheHost))) < 10 {
			t.Error("the profile misses copies")
		}
	})
}
