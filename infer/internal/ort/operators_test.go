//go:build cgo

package ort

import (
	"context"
	"errors"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"nmtx/export"
	"nmtx/infer/internal/batch"
	"nmtx/internal/fused"
	"nmtx/internal/modelfile"
	"nmtx/internal/onnx"
	"nmtx/internal/testenv"
)

// embeddingLoop adds up the embeddings of its input, as many times as the input turns says.
func embeddingLoop(t testing.TB) batch.Session {
	t.Helper()
	b := onnx.NewBuilder("sum")
	tokens, turns := b.Input("tokens", onnx.Int64, "n"), b.Input("turns", onnx.Int64, "1")
	loop := b.NewLoop("body")
	sum := loop.Carry("sum", b.Constant(onnx.NewTensor([]float32{0}, 1, 1)), onnx.Float, "", "")
	body := loop.Body
	rows := body.Op("Embed_1", tokens, "", b.Weights("table", fused.Pack([]int8{1, 2, 3, 4}, 2, 2)),
		b.Weights("scale", onnx.NewTensor([]float32{1, 10}, 2)), b.Weights("gain", onnx.NewTensor([]float32{1, 1}, 2)))
	body.Nodes[len(body.Nodes)-1].Domain = onnx.Domain
	sum.Next = body.Op("Add", sum.Now, rows)
	loop.Close(b.Op("Squeeze", turns), body.Cast(b.Int(1), onnx.Bool))
	b.Output("total", sum.Last, onnx.Float, "n", "2")
	t.Setenv(OperatorsVariable, "fused")
	if uses, _ := usesOperators(); !uses {
		t.Skip("this CPU has no kernels for the operators")
	}
	s := testenv.Must(Open(&modelfile.File{Graph: b.Graph}, Options{Provider: CPU}))
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func loopInputs(turns int64, tokens ...int64) batch.Tensors {
	return batch.Tensors{
		"tokens": {Dims: []int64{int64(len(tokens))}, Ints: tokens}, "turns": {Dims: []int64{1}, Ints: []int64{turns}},
	}
}

func TestAnOperatorRunsInALoopOnTheOuterGraphsWeights(t *testing.T) {
	outputs := testenv.Must(embeddingLoop(t).Run(t.Context(), loopInputs(3, 1, 0)))
	if got := outputs["total"].Floats; !slices.Equal(got, []float32{90, 120, 3, 6}) {
		t.Errorf("got %v", got)
	}
}

func TestAnOperatorsRefusalIsTheRunsError(t *testing.T) {
	_, err := embeddingLoop(t).Run(t.Context(), loopInputs(1, 2))
	if err == nil || !strings.Contains(err.Error(), "nmtx.Embed: tensor 0 holds the index 2") {
		t.Errorf("got %v", err)
	}
}

func TestCancellingStopsALoopOfOperators(t *testing.T) {
	s := embeddingLoop(t)
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if _, err := s.Run(ctx, loopInputs(1<<60, 1)); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

// BenchmarkTurnOfALoop times a turn with one operator of ours and two standard ones.
func BenchmarkTurnOfALoop(b *testing.B) {
	s := embeddingLoop(b)
	b.ResetTimer()
	testenv.Must(s.Run(b.Context(), loopInputs(int64(b.N), 1)))
}

func TestOverwritingAMappedFileIsAnErrorAndNoCrash(t *testing.T) {
	if uses, _ := usesOperators(); !uses || runtime.GOOS == "windows" {
		t.Skip("the weights are copied")
	}
	content := export.Encode(testenv.Transformer(1, "t5", 50), export.Options{Int8: true})
	path := testenv.File(t, "model.onnx", content)
	file := testenv.Must(modelfile.Map(path))
	s := testenv.Must(Open(file, Options{Provider: CPU}))
	defer func() { _ = s.Close() }()
	sentence := &batch.Sentence{Source: []int32{5, 6}, Search: batch.Search{Beam: 1}}
	inputs := (&batch.Model{Info: file.Info}).Inputs([]*batch.Sentence{sentence})
	testenv.Must(s.Run(t.Context(), inputs))
	if err := os.Truncate(path, 0); err != nil {
		t.Fatal(err)
	}
	_, err := s.Run(t.Context(), inputs)
	testenv.ExpectError(t, err, "overwritten while in use")
}
