package weights

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

const maxShards = 1000

// Shards returns the names of the files that a sharded checkpoint consists of, sorted and each once. index is the
// content of model.safetensors.index.json or pytorch_model.bin.index.json, and the files lie beside it.
func Shards(index []byte) ([]string, error) {
	var parsed struct {
		WeightMap map[string]string `json:"weight_map"` // the file of each tensor
	}
	if err := json.Unmarshal(index, &parsed); err != nil {
		return nil, damaged("it is not an index of shards (%v)", err)
	}
	names := slices.Compact(slices.Sorted(maps.Values(parsed.WeightMap)))
	if len(names) == 0 {
		return nil, errors.New(`the index names no shard under "weight_map"`)
	}
	if len(names) > maxShards {
		return nil, fmt.Errorf("the index names %d shards, and the limit is %d", len(names), maxShards)
	}
	for _, name := range names {
		isPath := name == "." || strings.ContainsAny(name, `/\:`) || !filepath.IsLocal(name)
		if isPath || strings.ContainsFunc(name, unicode.IsControl) {
			return nil, fmt.Errorf("the index names the shard %q, which is not the name of a file beside it", name)
		}
	}
	return names, nil
}
