//go:build cgo

package ort

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"nmtx/export"
	"nmtx/infer/internal/batch"
	"nmtx/internal/modelfile"
	"nmtx/internal/onnx"
	"nmtx/internal/testenv"
	"nmtx/models"
	"nmtx/models/vocab"
)

// manyWords is enough for the search to pick its words by blocks.
const manyWords = 2100

// testedProvider is the one that make test-webgpu names, or else the CPU.
func testedProvider() string { return cmp.Or(os.Getenv("NMTX_TEST_PROVIDER"), CPU) }

// tinyFiles holds each architecture, of width 16. The LSTM and T5 are there in every way.
var tinyFiles = sync.OnceValue(func() map[string][]byte {
	files := exportEachWay("lstm", testenv.Model(1, 16, 2, manyWords))
	maps.Copy(files, exportEachWay("t5", testenv.Transformer(1, "t5", manyWords)))
	marian := testenv.Transformer(1, "marian", 60)
	files["marian,int8=false"] = export.Encode(marian, export.Options{})
	list := randomShortlist(marian, 32)
	files["marian,int8=true"] = export.Encode(marian, export.Options{Int8: true, Shortlist: list})
	ssru := testenv.Transformer(1, "ssru", 60)
	files["ssru,int8=true"] = export.Encode(ssru, export.Options{Int8: true, Shortlist: list})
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

func read(t *testing.T, content []byte) *modelfile.File {
	return testenv.Must(modelfile.Read(testenv.File(t, "model.onnx", content)))
}

func eachFile(t *testing.T, test func(t *testing.T, file *modelfile.File)) {
	for name, content := range tinyFiles() {
		t.Run(name, func(t *testing.T) { test(t, read(t, content)) })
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

func open(t *testing.T, file *modelfile.File, o Options) batch.Session {
	s := testenv.Must(Open(file, o))
	t.Cleanup(func() { _ = s.Close() })
	return s
}

// openDriven opens a file on the tested provider, with the driver even where that provider has a Loop.
func openDriven(t *testing.T, file *modelfile.File) batch.Session {
	s := open(t, file, Options{Provider: testedProvider(), forceDriver: true})
	if len(s.(*driver).stages) < 2 {
		t.Fatal("the graph was not cut at its loop")
	}
	return s
}

// inputsFor returns a batch of random sentences with the given lengths, the longest first.
func inputsFor(file *modelfile.File, beam []int64, lengths ...int) batch.Tensors {
	random := rand.New(rand.NewPCG(2, 2))
	dims := []int64{int64(len(lengths)), int64(lengths[0])}
	source, labels := make([]int64, dims[0]*dims[1]), make([]int64, dims[0]*dims[1])
	for i, length := range lengths {
		for j := range length {
			source[i*lengths[0]+j] = int64(vocab.Controls) + random.Int64N(min(60, int64(len(file.Source.Words()))))
			labels[i*lengths[0]+j] = int64(vocab.Unknown)
		}
	}
	inputs := batch.Tensors{
		modelfile.Source:     {Dims: dims, Ints: source},
		modelfile.Beam:       {Dims: []int64{int64(len(beam))}, Ints: beam},
		modelfile.BanUnknown: {Dims: []int64{1}, Ints: []int64{0}},
	}
	for _, f := range file.Factors {
		inputs[modelfile.FactorInput(f.Name)] = batch.Tensor{Dims: dims, Ints: labels}
	}
	if slices.Contains(onnx.Names(file.Graph.Inputs), modelfile.Prefix) {
		inputs[modelfile.Prefix] = batch.Tensor{Dims: []int64{dims[0], 1}, Ints: make([]int64, dims[0])}
	}
	return inputs
}

type hypothesis struct {
	target, attended []int64
	score            float32
}

// search returns the hypotheses of each sentence, the best first. It fails the test if a sentence has none.
func search(t *testing.T, s batch.Session, inputs batch.Tensors) [][]hypothesis {
	outputs := testenv.Must(s.Run(t.Context(), inputs))
	target, attended := outputs[modelfile.Target], outputs[modelfile.Attended]
	beam, steps := int(target.Dims[1]), int(target.Dims[2])
	all := make([][]hypothesis, inputs[modelfile.Source].Dims[0])
	for i, score := range outputs[modelfile.Scores].Floats {
		tokens := target.Ints[i*steps:][:steps]
		if end := slices.Index(tokens, int64(vocab.Pad)); end >= 0 {
			tokens = tokens[:end]
		}
		if score > modelfile.Unused && len(tokens) > 0 {
			all[i/beam] = append(all[i/beam], hypothesis{tokens, attended.Ints[i*steps:][:len(tokens)], score})
		}
	}
	if slices.ContainsFunc(all, func(found []hypothesis) bool { return len(found) == 0 }) {
		t.Fatalf("a sentence has no hypothesis: %v", all)
	}
	return all
}

// compareWithTheLoop holds the driver's best hypotheses against those of the whole graph on the CPU.
func compareWithTheLoop(t *testing.T, file *modelfile.File) {
	if err := checkFit(testedProvider(), file); err != nil {
		t.Skip(err)
	}
	compareWithTheCPU(t, file, openDriven(t, file))
}

func compareWithTheCPU(t *testing.T, file *modelfile.File, other batch.Session) {
	inputs := inputsFor(file, []int64{5}, 8, 4, 2, 1)
	want := search(t, open(t, file, Options{Provider: CPU}), inputs)
	// In int8, other roundings may lead the search of a random model elsewhere. So the other session gets
	// the CPU's tokens as a prefix, and only the scores are compared.
	forced := file.Precision == modelfile.Int8
	tolerance := 1e-3 // per token
	if forced {
		tolerance = 0.08
	}
	if forced && file.Scorable {
		inputs[modelfile.Prefix] = prefixOf(want)
	}
	for i, found := range search(t, other, inputs) {
		got, want := found[0], want[i][0]
		sameLinks := forced || slices.Equal(got.attended, want.attended)
		isClose := math.Abs(float64(got.score-want.score)) < tolerance*float64(len(want.target))
		if !slices.Equal(got.target, want.target) || !sameLinks || !isClose {
			t.Errorf("sentence %d: got %v, want %v", i, got, want)
		}
	}
}

func prefixOf(found [][]hypothesis) batch.Tensor {
	steps := 0
	for _, hypotheses := range found {
		steps = max(steps, len(hypotheses[0].target))
	}
	prefix := batch.Tensor{Dims: []int64{int64(len(found)), int64(steps)}, Ints: make([]int64, len(found)*steps)}
	for i, hypotheses := range found {
		copy(prefix.Ints[i*steps:], hypotheses[0].target)
	}
	return prefix
}

const storedFiles = "../../../cli/testdata/formats/1/"

func TestTheDriverTranslatesAsTheLoopOnTheCPU(t *testing.T) {
	compared := 0
	eachFile(t, func(t *testing.T, file *modelfile.File) {
		compareWithTheLoop(t, file)
		compared++
	})
	if compared < len(tinyFiles())/2 {
		t.Errorf("only %d of %d files were compared", compared, len(tinyFiles()))
	}
}

func TestTheDriverRunsFilesOfVersion1(t *testing.T) {
	compared := 0
	for _, name := range []string{"model", "int8", "tense"} {
		t.Run(name, func(t *testing.T) {
			compareWithTheLoop(t, testenv.Must(modelfile.Read(storedFiles+name+".onnx")))
			compared++
		})
	}
	if compared == 0 {
		t.Error("no file was compared")
	}
}

func TestAWidenedFileHasNoBytesToComputeWithAndScoresAsItDid(t *testing.T) {
	check := func(t *testing.T, file *modelfile.File) {
		wide := testenv.Must(file.StandardGraph(true))
		wide.Walk(func(g *onnx.Graph) {
			for _, p := range slices.Concat(g.Inputs, g.Values) {
				if p.Type == onnx.Int8 || p.Type == onnx.Uint8 {
					t.Fatalf("%s is in bytes", p.Name)
				}
			}
		})
		compareWithTheCPU(t, file, open(t, read(t, modelfile.Encode(wide, &file.Info)), Options{Provider: CPU}))
	}
	eachFile(t, check)
	for _, name := range []string{"int8.onnx", "../2/int8.onnx"} {
		t.Run(name, func(t *testing.T) { check(t, testenv.Must(modelfile.Read(storedFiles+name))) })
	}
}

func TestARunStopsWhenItIsCancelled(t *testing.T) {
	file := read(t, export.Encode(testenv.Model(1, 4, 1, 20), export.Options{}))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, s := range []batch.Session{open(t, file, Options{Provider: CPU}), openDriven(t, file)} {
		if _, err := s.Run(ctx, inputsFor(file, []int64{2}, 4)); !errors.Is(err, context.Canceled) {
			t.Errorf("%T: got %v", s, err)
		}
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
	eachFile(t, func(t *testing.T, file *modelfile.File) {
		run := func(change func(*driver)) []event {
			load := func(o Options) (batch.Session, error) {
				s := testenv.Must(Open(file, o))
				change(s.(*driver))
				return s, nil
			}
			o := Options{Provider: testedProvider(), forceDriver: true}
			return testenv.Must(profile(t.Context(), o, inputsFor(file, []int64{5}, 8, 8, 8), load))
		}
		events := run(func(*driver) {})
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
		if len(stateCopies(run(throughTheHost))) < 10 {
			t.Error("the profile misses copies")
		}
	})
}
