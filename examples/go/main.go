// This program trains on the built-in sample, exports the model and translates with it, in the current folder.
package main

import (
	"context"
	"fmt"
	"log"

	"nmtx/export"
	"nmtx/infer"
	"nmtx/train"
)

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	options := train.Defaults()
	options.Epochs = 4
	if err := train.Run(ctx, options); err != nil {
		return err
	}

	checkpoint, err := train.Load(options.Run)
	if err != nil {
		return err
	}
	if err := export.Write("model.onnx", checkpoint.Translator, export.Options{Int8: true}); err != nil {
		return err
	}

	translator, err := infer.Open("model.onnx", infer.Options{})
	if err != nil {
		return err
	}
	defer func() { _ = translator.Close() }()
	translations, err := translator.Translate(ctx, []string{"The cat sees the dog."})
	if err != nil {
		return err
	}
	fmt.Println(translations[0].Text)
	return nil
}
