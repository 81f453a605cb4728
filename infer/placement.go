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

	"nmtx/internal/modelfile"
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
	file, err := modelfile.Read(t.path)
	if err != nil {
		return nil, err
	}
	load := func(profile string) (session, error) { return newSession(file, t.options, profile) }
	events, err := t.profile(ctx, load, t.madeUpBatch())
	return summarize(events), err
}

// event is an entry of a profile.
type event struct {
	Name         string `json:"name"`
	Microseconds int    `json:"dur"`
	Args         struct {
		Provider string `json:"provider"`
		Operator string `json:"op_name"`
		Size     string `json:"output_size"`
		// Shapes has the dimensions of each output, under the name of its type.
		Shapes []map[string][]int64 `json:"output_type_shape"`
	} `json:"args"`
}

// profile runs a batch in a session of its own, and returns the events of all the profiles that this writes.
func (t *Translator) profile(
	ctx context.Context, load func(profile string) (session, error), batch []*sentence,
) ([]event, error) {
	folder, err := os.MkdirTemp("", "nmtx-profile-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	s, err := load(filepath.Join(folder, "profile"))
	if err != nil {
		return nil, err
	}
	runErr := t.runBatch(ctx, s, batch)
	closeErr := s.close() // which writes the profiles
	if err := cmp.Or(runErr, closeErr); err != nil {
		return nil, err
	}
	return readProfiles(folder)
}

func readProfiles(folder string) (all []event, err error) {
	written, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	if len(written) == 0 {
		return nil, errors.New("ONNX Runtime wrote no profile")
	}
	for _, file := range written {
		profile, err := os.ReadFile(filepath.Join(folder, file.Name()))
		if err != nil {
			return nil, err
		}
		var events []event
		if err := json.Unmarshal(profile, &events); err != nil {
			return nil, err
		}
		all = append(all, events...)
	}
	return all, nil
}

// madeUpBatch returns a few sentences of the first tokens in the vocabulary, without labels.
func (t *Translator) madeUpBatch() []*sentence {
	const sentences, length = 8, 8
	vocabulary := len(t.info.Source.Words())
	noLabels := slices.Repeat([]int32{vocab.Unknown}, length)
	batch := make([]*sentence, sentences)
	for i := range batch {
		batch[i] = &sentence{factors: slices.Repeat([][]int32{noLabels}, len(t.info.Factors))}
		for j := range length {
			batch[i].source = append(batch[i].source, vocab.Controls+int32((i+j)%vocabulary))
		}
	}
	return batch
}

// summarize adds up the events of a profile by provider and operator.
func summarize(events []event) []Placed {
	all := map[[2]string]Placed{}
	for _, e := range events {
		provider := providerName(e.Args.Provider)
		if provider == "" {
			continue // the event is no run of an operator
		}
		size, _ := strconv.Atoi(e.Args.Size) // 0 if the profile has none
		key := [2]string{provider, e.Args.Operator}
		before := all[key]
		all[key] = Placed{
			Provider: provider,
			Operator: e.Args.Operator,
			Runs:     before.Runs + 1,
			Time:     before.Time + time.Duration(e.Microseconds)*time.Microsecond,
			Largest:  max(before.Largest, size),
		}
	}
	return slices.SortedFunc(maps.Values(all), func(a, b Placed) int {
		return cmp.Or(cmp.Compare(a.Provider, b.Provider), cmp.Compare(a.Operator, b.Operator))
	})
}
