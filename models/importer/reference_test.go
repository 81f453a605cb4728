package importer

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"nmtx/graph"
	"nmtx/internal/kernel"
	"nmtx/internal/testenv"
	"nmtx/internal/token/sentencepiece"
	"nmtx/models"
	"nmtx/models/vocab"
)

// crossEntropy is a graph.Criterion that keeps the loss of each position.
type crossEntropy struct {
	targets []int32
	losses  []float64
}

func (*crossEntropy) Prepare(_, _ int) {}

func (c *crossEntropy) Judge(position int, logits []float32) {
	wide := make([]float64, len(logits))
	for i, logit := range logits {
		wide[i] = float64(logit)
	}
	logTotal := floats.LogSumExp(wide)
	for i, logit := range wide {
		logits[i] = float32(math.Exp(logit - logTotal))
	}
	logits[c.targets[position]]--
	c.losses[position] = logTotal - wide[c.targets[position]]
}

func encode(file []byte, v *vocab.Vocab, line string) (ids []int32) {
	for _, piece := range testenv.Must(sentencepiece.Parse(file)).Encode(line) {
		ids = append(ids, v.ID(piece.Text))
	}
	return ids
}

// lossesAndGradients returns the loss of each pair, and the tape that holds the gradient of their sum.
func lossesAndGradients(t *testing.T, m *Model, sourceLines, targetLines []string) ([]float64, *graph.Tape) {
	engine := testenv.Must(kernel.New("", 1))
	t.Cleanup(engine.Close)
	var sources, inputs [][]int32
	criterion := new(crossEntropy)
	for i := range sourceLines {
		sources = append(sources, append(encode(m.Text.SourcePieces, m.Source, sourceLines[i]), vocab.End))
		target := encode(m.Text.TargetPieces, m.Target, targetLines[i])
		inputs = append(inputs, slices.Concat([]int32{vocab.Start}, target))
		criterion.targets = slices.Concat(criterion.targets, target, []int32{vocab.End})
	}
	criterion.losses = make([]float64, len(criterion.targets))
	tape := graph.NewTape(engine, false)
	tape.Begin(graph.Pass{Learn: true})
	source, lengths, target := tape.Sequences(sources, inputs)
	encoded, _ := m.Network.Encode(tape, models.Source{Words: source, Lengths: lengths}, nil)
	tape.SequenceLoss(m.Network.(models.SequenceNetwork).Decode(tape, target, encoded), m.Network.Output(), criterion)
	tape.Backward()
	var losses []float64
	for _, input := range inputs {
		losses = append(losses, floats.Sum(criterion.losses[:len(input)]))
		criterion.losses = criterion.losses[len(input):]
	}
	return losses, tape
}

// compareWithPyTorch takes the names of a model's files: the weights, two SentencePiece models, and any vocab.yml.
func compareWithPyTorch(t *testing.T, folder, names string, sources, targets []string) {
	// PyTorch saves its gradients as the weights of a model, which is imported to put them in nmtx's order.
	gradientFolder := t.TempDir()
	if err := os.CopyFS(gradientFolder, os.DirFS(folder)); err != nil {
		t.Fatal(err)
	}
	paths := make([]string, 4)
	for i, name := range strings.Fields(names) {
		paths[i] = filepath.Join(folder, name)
	}
	job := testenv.Must(json.Marshal(map[string]any{
		"weights": paths[0], "gradients": filepath.Join(gradientFolder, "gradients.npz"),
		"source": map[string]string{"pieces": paths[1], "ids": paths[3]}, "sources": sources,
		"target": map[string]string{"pieces": paths[2], "ids": paths[3]}, "targets": targets,
	}))
	var wantLosses []float64
	script := filepath.Join("..", "..", "scripts", "reference", "marian.py")
	if err := json.Unmarshal(testenv.Python(t, job, script), &wantLosses); err != nil {
		t.Fatal(err)
	}
	o := Options{SourceLang: "en", TargetLang: "fr", Prefix: new("")}
	model := testenv.Must(Import(t.Context(), Folder(folder), o))
	o.Weights = "gradients.npz"
	wantGradients := testenv.Must(Import(t.Context(), Folder(gradientFolder), o)).Network.Params()

	losses, tape := lossesAndGradients(t, model, sources, targets)
	if !floats.EqualApprox(losses, wantLosses, 1e-4) {
		t.Errorf("the losses are %v, and PyTorch's %v", losses, wantLosses)
	}
	var worst float64
	for i, p := range model.Network.Params() {
		var distance, norm float64
		for j, want := range wantGradients[i].Data {
			if !isAddedByImport(p, j) {
				var got float32
				if row := tape.Gradient(p).Row(j / p.Cols); row != nil {
					got = row[j%p.Cols]
				}
				distance, norm = distance+float64((got-want)*(got-want)), norm+float64(want*want)
			}
		}
		share := math.Sqrt(distance / norm)
		if !(share < 1e-3) {
			t.Errorf("the gradient of %s is off by %g of its norm", p.Name, share)
		}
		worst = max(worst, share)
	}
	t.Logf("losses %.5f, PyTorch's %.5f; gradients off by up to %.1g of their norm", losses, wantLosses, worst)
}

// isAddedByImport reports whether Marian lacks an element: it has no <pad>, no <s>, and no bias for the candidate.
func isAddedByImport(p *graph.Param, element int) bool {
	token := int32(element)
	switch {
	case strings.HasSuffix(p.Name, "gates.bias"):
		return element < p.Cols/2
	case strings.HasSuffix(p.Name, "embedding"):
		token = int32(element / p.Cols)
	case p.Name != "output.bias":
		return false
	}
	return token == vocab.Pad || token == vocab.Start
}

func TestLossesAndGradientsEqualPyTorch(t *testing.T) {
	sources := []string{"The dog sees 21 birds.", "A cat runs. A bird sees.", "s"}
	targets := []string{"Le chien voit 21 oiseaux.", "Un chat court.", "Un oiseau voit."}
	for kind, names := range map[string]string{
		"firefox":                  "model.enfr.intgemm.alphas.bin.gz vocab.enfr.spm.gz vocab.enfr.spm.gz",
		"firefox-two-vocabularies": "model.enfr.intgemm.alphas.bin srcvocab.enfr.spm trgvocab.enfr.spm",
		"marian-npz":               "opus.npz source.spm target.spm opus.vocab.yml",
	} {
		folder := filepath.Join(fixtures, kind)
		t.Run(kind, func(t *testing.T) { compareWithPyTorch(t, folder, names, sources, targets) })
	}
	t.Run("en-pt", func(t *testing.T) {
		compareWithPyTorch(t, testenv.Models(t, "firefox", "en-pt"),
			"model.enpt.intgemm.alphas.bin.gz vocab.enpt.spm.gz vocab.enpt.spm.gz",
			[]string{"The committee has not yet published its report.", "The café took €1,250 in May.", "Why?"},
			[]string{"A comissão ainda não publicou o relatório.", "O café faturou 1.250 € em maio.", "Porquê?"})
	})
}
