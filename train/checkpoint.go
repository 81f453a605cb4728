package train

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"slices"
	"strconv"

	"nmtx/graph"
	"nmtx/internal/store/atomicfile"
	"nmtx/internal/store/tensorfile"
	"nmtx/models"
	"nmtx/models/seq2seq"
	"nmtx/models/vocab"
)

// formatVersion is that of the files in a run folder, which docs/formats.md describes.
const formatVersion = 1

const (
	checkpointFormat = "nmtx-checkpoint"
	architecture     = "seq2seq"
)

// settings is all that decides the weights at a given step.
type settings struct {
	Model
	Recipe
	// Checksums of the pairs, the word vectors and the weights of Init.
	Data    string `json:"data"`
	Vectors string `json:"vectors"`
	Init    string `json:"init"`
}

// effective leaves out the settings that the loss does not use.
func (s settings) effective() settings {
	if s.Loss == LossEntropy {
		s.EmbForm, s.EmbWeight = "", 0
	}
	return s
}

// differences describes where a run's stored settings differ from the wanted ones.
func differences(stored, wanted any) []string {
	var fields [2]map[string]json.RawMessage
	for i, s := range []any{stored, wanted} {
		text, _ := json.Marshal(s) // of plain, finite fields
		_ = json.Unmarshal(text, &fields[i])
	}
	contents := map[string]string{"data": "other data", "vectors": "other word vectors", "init": "another --init"}
	var found []string
	for _, name := range slices.Sorted(maps.Keys(fields[1])) {
		switch was, now := string(fields[0][name]), string(fields[1][name]); {
		case was == now:
		case contents[name] != "":
			found = append(found, contents[name])
		default:
			found = append(found, fmt.Sprintf("--%s %s (not %s)", name, was, now))
		}
	}
	return found
}

// header is what a checkpoint holds besides tensors.
type header struct {
	Architecture string         `json:"architecture"`
	Settings     settings       `json:"settings"`
	SourceWords  []string       `json:"src_words"`
	TargetWords  []string       `json:"tgt_words"`
	Merges       []string       `json:"merges"`
	Factors      []storedFactor `json:"factors"`
	Schedule     schedule       `json:"schedule"`
}

func (h *header) shape() seq2seq.Shape {
	controls := int(vocab.Controls)
	s := seq2seq.Shape{
		Dim: h.Settings.Dim, Layers: h.Settings.Layers, SourceWords: controls + len(h.SourceWords), TargetWords: controls + len(h.TargetWords),
		Tied: h.Settings.Tied,
	}
	for _, f := range h.Factors {
		s.FactorLabels = append(s.FactorLabels, controls+len(f.Labels))
	}
	return s
}

// translator returns the model that h describes, with zero weights.
func (h *header) translator() *models.Translator {
	t := &models.Translator{
		Network: seq2seq.New(h.shape()), Source: vocab.New(h.SourceWords), Target: vocab.New(h.TargetWords),
		Text: textSettings(h.Settings.Model, h.Settings.MaxLength, h.Merges),
	}
	for _, f := range h.Factors {
		t.Factors = append(t.Factors, models.Factor{Name: f.Name, Labels: vocab.New(f.Labels)})
	}
	return t
}

func textSettings(m Model, maxLength int, merges []string) models.Text {
	return models.Text{
		Tokenizer: m.Tokenizer, SourceLang: m.SourceLang, TargetLang: m.TargetLang, MaxLength: maxLength,
		Lowercase: m.Lowercase, Subwords: m.BPE > 0, Merges: merges,
	}
}

func weightsOf(params []*graph.Param) (tensors []tensorfile.Tensor) {
	for _, p := range params {
		tensors = append(tensors, tensorfile.Floats(p.Name, p.Rows, p.Cols, p.Data))
	}
	return tensors
}

// resumable lists the weights and all else that an update changes.
func (t *trainer) resumable() []tensorfile.Tensor {
	params := t.model.Network.Params()
	tensors := weightsOf(params)
	for i, p := range params {
		like := func(prefix string, data []float32) {
			tensors = append(tensors, tensorfile.Floats(prefix+p.Name, p.Rows, p.Cols, data))
		}
		like("adam.first.", t.adam.first[i].Data)
		like("adam.second.", t.adam.second[i].Data)
		if t.average != nil {
			like("average.", t.average.weights[i])
		}
	}
	return tensors
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

func writeTensors(path, format string, metadata map[string]string, tensors []tensorfile.Tensor) error {
	all := map[string]string{"format": format, "version": strconv.Itoa(formatVersion)}
	maps.Copy(all, metadata)
	return atomicfile.Write(path, func(w io.Writer) error { return tensorfile.Write(w, all, tensors) })
}

func writeCheckpoint(path string, h *header, tensors []tensorfile.Tensor) error {
	text, err := json.Marshal(h)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return writeTensors(path, checkpointFormat, map[string]string{"run": string(text)}, tensors)
}

// readTensors opens a file of a run folder, checks its format, and hands it to read.
func readTensors(path, format string, read func(*tensorfile.File) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	f, err := tensorfile.Open(file, info.Size())
	if err == nil {
		err = checkFormat(f.Metadata, format)
	}
	if err == nil {
		err = read(f)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func checkFormat(metadata map[string]string, format string) error {
	version, err := strconv.Atoi(metadata["version"])
	if err != nil || metadata["format"] != format {
		return fmt.Errorf("%w: its format is not %s", tensorfile.ErrDamaged, format)
	}
	if version > formatVersion {
		return fmt.Errorf("its format version is %d and this nmtx reads up to %d; upgrade nmtx", version, formatVersion)
	}
	return nil
}

// readCheckpoint hands read a header whose model is no larger than the file.
func readCheckpoint(path string, read func(*header, *tensorfile.File) error) error {
	return readTensors(path, checkpointFormat, func(f *tensorfile.File) error {
		h := new(header)
		if err := json.Unmarshal([]byte(f.Metadata["run"]), h); err != nil {
			return fmt.Errorf("%w: %v", tensorfile.ErrDamaged, err)
		}
		s := h.shape()
		if h.Architecture != architecture || s.Dim < 2 || s.Dim > maxDim || s.Dim%2 != 0 || s.Layers < 1 || s.Layers > maxLayers ||
			s.Weights() > f.Numbers() || h.Schedule.Step < 0 {
			return fmt.Errorf("%w: it does not hold the model that it describes", tensorfile.ErrDamaged)
		}
		return read(h, f)
	})
}
