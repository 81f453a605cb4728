package infer

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"nmtx/internal/store/modelfile"
	"nmtx/models/vocab"
)

// Placed sums up the runs of one kind of operator on one provider. Copies between the host and
// the device are the operators MemcpyFromHost and MemcpyToHost.
type Placed struct {
	Provider, Operator string
	Runs               int
	// Time is spent on the host; a GPU may work on after it.
	Time time.Duration
	// Largest is the size of the largest result, in bytes.
	Largest int
}

// Placement shows what runs where. It translates a made-up batch in a session of its own, with
// ONNX Runtime's profiler on.
func (t *Translator) Placement(ctx context.Context) ([]Placed, error) {
	const sentences, words = 8, 8
	file, err := modelfile.Read(t.path)
	if err != nil {
		return nil, err
	}
	folder, err := os.MkdirTemp("", "nmtx-profile-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	s, err := newSession(file, t.options, filepath.Join(folder, "profile"))
	if err != nil {
		return nil, err
	}
	batch := make([]*sentence, sentences)
	for i := range batch {
		batch[i] = new(sentence)
		for j := range words {
			batch[i].source = append(batch[i].source, vocab.Controls+int32((i+j)%len(t.info.Source.Words())))
		}
		batch[i].factors = slices.Repeat([][]int32{slices.Repeat([]int32{vocab.Unknown}, words)}, len(t.info.Factors))
	}
	if err := cmp.Or(t.run(ctx, s, batch), s.close()); err != nil {
		return nil, err
	}
	written, err := os.ReadDir(folder)
	if err != nil || len(written) == 0 {
		return nil, cmp.Or(err, errors.New("ONNX Runtime wrote no profile"))
	}
	profile, err := os.ReadFile(filepath.Join(folder, written[0].Name()))
	if err != nil {
		return nil, err
	}
	return summarize(profile)
}

func summarize(profile []byte) ([]Placed, error) {
	var events []struct {
		Microseconds int `json:"dur"`
		Args         struct {
			Provider string `json:"provider"`
			Operator string `json:"op_name"`
			Size     string `json:"output_size"`
		} `json:"args"`
	}
	if err := json.Unmarshal(profile, &events); err != nil {
		return nil, err
	}
	all := map[[2]string]Placed{}
	for _, e := range events {
		if key := [2]string{providerName(e.Args.Provider), e.Args.Operator}; key[0] != "" {
			size, _ := strconv.Atoi(e.Args.Size) // 0 if the profile has none
			p := all[key]
			all[key] = Placed{key[0], key[1], p.Runs + 1, p.Time + time.Duration(e.Microseconds)*time.Microsecond, max(p.Largest, size)}
		}
	}
	return slices.SortedFunc(maps.Values(all), func(a, b Placed) int {
		return cmp.Or(cmp.Compare(a.Provider, b.Provider), cmp.Compare(a.Operator, b.Operator))
	}), nil
}
