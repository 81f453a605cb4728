package infer_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"nmtx/infer"
)

const model = "../cli/testdata/formats/1/model.onnx"

func Example() {
	translator, err := infer.Open(model, infer.Options{Beam: 3})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = translator.Close() }()
	translations, err := translator.Translate(context.Background(), []string{"I drink water.", "Where is the cat?"})
	if err != nil {
		log.Fatal(err)
	}
	for _, t := range translations {
		fmt.Println(t.Text)
	}
	// Output:
	// Je bois de l'eau.
	// Où est le chat ?
}

func ExampleTranslator_Run() {
	translator, err := infer.Open(model, infer.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = translator.Close() }()
	summary, err := translator.Run(context.Background(), infer.Job{
		Stdin:       strings.NewReader("id,text\n7,I drink water.\n"),
		Stdout:      os.Stdout,
		InputFormat: "csv",
		Column:      "text",
		AddColumn:   "french",
	})
	fmt.Println(summary.Lines, err)
	// Output:
	// id,text,french
	// 7,I drink water.,Je bois de l'eau.
	// 1 <nil>
}

// A service calls With for each request. The sentences of requests that overlap then share batches.
func ExampleTranslator_With() {
	translator, err := infer.Open(model, infer.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = translator.Close() }()
	greedy, err := translator.With(infer.CallOptions{Beam: 1})
	if err != nil {
		log.Fatal(err)
	}
	translations, err := greedy.Translate(context.Background(), []string{"I drink water."})
	fmt.Println(translations[0].Text, err)
	// Output: Je bois de l'eau. <nil>
}
