package vectors

import (
	"encoding/json"
	"math"
	"path/filepath"
	"slices"
	"testing"

	"nmtx/internal/testenv"
)

const gensimScript = `
import json, os, sys
from gensim.models import KeyedVectors
out = {}
for path in sys.argv[1:]:
    no_header = "glove" in os.path.basename(path)
    kv = KeyedVectors.load_word2vec_format(path, binary=path.endswith(".bin"), no_header=no_header)
    out[path] = {"Words": kv.index_to_key, "Data": kv.vectors.ravel().tolist(),
                 "Near": [{"Word": w, "Cosine": c} for w, c in kv.most_similar(kv.index_to_key[0], topn=10)]}
json.dump(out, sys.stdout)
`

func TestPublishedFilesReadAsInGensim(t *testing.T) {
	data := testenv.Data(t)
	paths, err := filepath.Glob(filepath.Join(data, "vectors", "*"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no files in %s/vectors: %v", data, err)
	}
	out := testenv.Python(t, nil, append([]string{"-c", gensimScript}, paths...)...)
	var gensim map[string]struct {
		Words []string
		Data  []float32
		Near  []Neighbor
	}
	if err := json.Unmarshal(out, &gensim); err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			want := gensim[path]
			got, err := Read(t.Context(), path, nil)
			if err != nil {
				t.Fatal(err)
			}
			if !slices.Equal(got.Words, want.Words) || !slices.Equal(got.Data, want.Data) {
				t.Fatal("words or vectors differ from gensim's")
			}
			near, err := got.Near(got.Words[0], 10)
			same := func(a, b Neighbor) bool { return a.Word == b.Word && math.Abs(a.Cosine-b.Cosine) < 1e-6 }
			if err != nil || !slices.EqualFunc(near, want.Near, same) {
				t.Errorf("got %v, %v; want %v", near, err, want.Near)
			}
		})
	}
}
