// Command interface times package infer. bench_features.py runs it with a task as JSON, and reads its figures as JSON.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"log"
	"os"
	"time"

	"nmtx/infer"
)

type task struct {
	Models, Lines, Single []string
	Options               infer.Options
	Document              *struct {
		Content []byte
		Kind    string
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	var t task
	if err := json.Unmarshal(must(os.ReadFile(os.Args[1])), &t); err != nil {
		log.Fatal(err)
	}
	ctx, start := context.Background(), time.Now()
	translator := must(infer.OpenChain(t.Models, t.Options))
	must(translator.Translate(ctx, []string{"This warms it up."}))
	figures := map[string]any{"start": time.Since(start).Seconds()}
	var latencies []float64
	for _, line := range t.Single {
		sent := time.Now()
		must(translator.Translate(ctx, []string{line}))
		latencies = append(latencies, time.Since(sent).Seconds())
	}
	var output bytes.Buffer
	start = time.Now()
	if d := t.Document; d != nil {
		must(translator.Run(ctx, infer.Job{Stdin: bytes.NewReader(d.Content), Stdout: &output, InputFormat: d.Kind}))
	}
	for _, translation := range must(translator.Translate(ctx, t.Lines)) {
		output.WriteString(translation.Text + "\n")
	}
	figures["seconds"], figures["latencies"], figures["output"] = time.Since(start).Seconds(), latencies, output.Bytes()
	must(os.Stdout.Write(must(json.Marshal(figures))))
}
