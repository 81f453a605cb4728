package ort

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

	"nmtx/infer/internal/batch"
	"nmtx/internal/modelfile"
)

// Placed tells how much one execution provider ran of one type of operator, such as MatMul, during one run of a model.
// Copies between the host and the device appear as the operators MemcpyFromHost and MemcpyToHost.
type Placed struct {
	Provider, Operator string
	// Runs counts the executions of all nodes of that type.
	Runs int
	// Time is their total time as the host sees it. A GPU may still be computing when an execution returns.
	Time time.Duration
	// Largest is the size in bytes of the largest output of any of them.
	Largest int
}

// Placement runs a model once, in a new session with ONNX Runtime's profiler on, and returns which
// provider ran which operators.
func Placement(ctx context.Context, file *modelfile.File, o Options, inputs batch.Tensors) ([]Placed, error) {
	events, err := profile(ctx, o, inputs, func(o Options) (batch.Session, error) { return Open(file, o) })
	return summarize(events), err
}

// event is an entry of the JSON file that ONNX Runtime's profiler writes.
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

// profile calls open with profiling on, runs the resulting session once, and returns the profiler's events.
// A model that the driver has cut into stages writes a file for each stage, and their events are joined.
func profile(
	ctx context.Context, o Options, inputs batch.Tensors, open func(Options) (batch.Session, error),
) ([]event, error) {
	folder, err := os.MkdirTemp("", "nmtx-profile-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	o.profile = filepath.Join(folder, "profile")
	s, err := open(o)
	if err != nil {
		return nil, err
	}
	_, err = s.Run(ctx, inputs)
	if err := cmp.Or(err, s.Close()); err != nil { // closing writes the profiles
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

// summarize adds up the events of a profile by provider and operator.
func summarize(events []event) []Placed {
	all := map[[2]string]Placed{}
	for _, e := range events {
		provider := providerName(e.Args.Provider)
		if provider == "" {
			continue // the event is not the execution of a node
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
