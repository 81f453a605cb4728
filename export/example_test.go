package export_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"nmtx/export"
	"nmtx/train"
)

func Example() {
	checkpoint, err := train.Load("../cli/testdata/formats/1/run")
	if err != nil {
		log.Fatal(err)
	}
	pairs, err := checkpoint.Pairs()
	if err != nil {
		log.Fatal(err)
	}
	shortlist, err := export.LearnShortlist(context.Background(), checkpoint.Translator, pairs, 12)
	if err != nil {
		log.Fatal(err)
	}
	folder, err := os.MkdirTemp("", "model")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(folder) }()
	options := export.Options{Int8: true, Shortlist: shortlist}
	err = export.Write(filepath.Join(folder, "model.onnx"), checkpoint.Translator, options)
	fmt.Println(len(pairs), "pairs,", len(shortlist.Common), "common words,", err)
	// Output: 8 pairs, 12 common words, <nil>
}
