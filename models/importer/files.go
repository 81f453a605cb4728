package importer

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"nmtx/internal/hub"
	"nmtx/internal/weights"
)

const (
	// maxSmallFileBytes bounds each file but the weights. The largest is a shortlist, of up to 15 MB.
	maxSmallFileBytes = 64 << 20
	// maxWeightBytes bounds all the weight files together. It is twice what the largest model takes in float32,
	// since a file may hold an embedding more than once.
	maxWeightBytes = 4_000_000_000
)

// weightFiles are the names that weights may have, the preferred one first. With shardIndex after it, each names
// the index of a sharded checkpoint.
var weightFiles = []string{"model.safetensors", "pytorch_model.bin"}

const shardIndex = ".index.json"

// Files is where a model's files come from: a [Folder] or a *hub.Repo.
// The error about a file that does not exist wraps fs.ErrNotExist or hub.ErrNotCached.
type Files interface {
	// Size returns a file's size in bytes, without downloading it.
	Size(ctx context.Context, name string) (int64, error)
	// Fetch returns a file's path on this machine. It refuses one of more than maxBytes.
	Fetch(ctx context.Context, name string, maxBytes int64) (string, error)
}

// Folder is the path of a model's files on this machine.
type Folder string

// Size implements Files.
func (f Folder) Size(_ context.Context, name string) (int64, error) {
	info, err := os.Stat(filepath.Join(string(f), name))
	if errors.Is(err, fs.ErrNotExist) {
		return 0, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
	}
	if err != nil {
		return 0, err
	}
	if !info.Mode().IsRegular() {
		return 0, fmt.Errorf("%s is not a plain file", name)
	}
	return info.Size(), nil
}

// Fetch implements Files.
func (f Folder) Fetch(ctx context.Context, name string, maxBytes int64) (string, error) {
	size, err := f.Size(ctx, name)
	if err != nil {
		return "", err
	}
	if size > maxBytes {
		return "", fmt.Errorf("%s has %d bytes, and the limit is %d", name, size, maxBytes)
	}
	return filepath.Join(string(f), name), nil
}

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, hub.ErrNotCached)
}

// read returns the content of any file but the weights, unpacked if it is gzipped.
func read(ctx context.Context, files Files, name string) ([]byte, error) {
	path, err := files.Fetch(ctx, name, maxSmallFileBytes)
	if err != nil {
		return nil, err
	}
	file, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	content, err := weights.Gunzip(io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file))), maxSmallFileBytes)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return io.ReadAll(content)
}

// parseFile reads a file and parses it. An error of parse gets the file's name.
func parseFile[T any](ctx context.Context, files Files, name string, parse func([]byte) (T, error)) (T, error) {
	var result T
	content, err := read(ctx, files, name)
	if err != nil {
		return result, err
	}
	if result, err = parse(content); err != nil {
		return result, fmt.Errorf("%s: %w", name, err)
	}
	return result, nil
}

// readOptionalJSON leaves dst as it is if the file does not exist.
func readOptionalJSON(ctx context.Context, files Files, name string, dst any) error {
	parse := func(text []byte) (any, error) { return nil, parseJSON(text, dst) }
	if _, err := parseFile(ctx, files, name, parse); !isAbsent(err) {
		return err
	}
	return nil
}

// openWeights fetches and opens the weight files of transformers. It adds up their sizes before it fetches any.
func openWeights(ctx context.Context, files Files) (*weights.File, error) {
	names, err := findWeights(ctx, files)
	if err != nil {
		return nil, err
	}
	var total int64
	for _, name := range names {
		size, err := files.Size(ctx, name)
		if err != nil {
			return nil, err
		}
		if size > maxWeightBytes-total {
			return nil, fmt.Errorf("with %s, the weights take more than the %d GB that nmtx reads; "+
				"choose a smaller model", name, maxWeightBytes/1_000_000_000)
		}
		total += size
	}
	var paths []string
	for _, name := range names {
		path, err := files.Fetch(ctx, name, maxWeightBytes)
		if err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return weights.Open(paths...)
}

// findWeights returns the name of the one weight file, or those of the shards.
func findWeights(ctx context.Context, files Files) ([]string, error) {
	var notCached error
	for _, name := range weightFiles {
		_, err := files.Size(ctx, name)
		if !isAbsent(err) {
			return []string{name}, err
		}
		if notCached == nil && errors.Is(err, hub.ErrNotCached) {
			notCached = err
		}
		if shards, err := parseFile(ctx, files, name+shardIndex, weights.Shards); !isAbsent(err) {
			return shards, err
		}
	}
	if notCached != nil {
		return nil, notCached
	}
	return nil, fmt.Errorf("there are no weights: neither %s nor %s, whole or in shards",
		weightFiles[0], weightFiles[1])
}
