package train_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"nmtx/train"
)

func Example() {
	folder, err := os.MkdirTemp("", "run")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(folder) }()

	o := train.Defaults() // with no Source or Corpus, the built-in sample
	o.Run = folder
	o.Dim = 16
	o.Steps = 20
	o.Validated = func(v train.Validation) { fmt.Println("validated at step", v.Step) }
	if err := train.Run(context.Background(), o); err != nil {
		log.Fatal(err)
	}
	checkpoint, err := train.Load(folder)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(checkpoint.Network)
	// Output:
	// validated at step 20
	// attentional LSTM, dim 16, layers 1
}
