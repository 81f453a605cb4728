//go:build js

// Command wasm serves package bridge inside the worker of bindings/javascript. It takes the worker's messages,
// each of which is a string, and posts its own.
package main

import (
	"context"
	"syscall/js"

	"nmtx/internal/bridge"
)

func main() {
	worker := js.Global()
	server := bridge.NewServer(nil, func(message []byte) { worker.Get("nmtxHost").Call("post", string(message)) })
	worker.Get("nmtxHost").Set("handle", js.FuncOf(func(_ js.Value, args []js.Value) any {
		if err := server.Handle(context.Background(), []byte(args[0].String())); err != nil {
			return err.Error()
		}
		return nil
	}))
	select {}
}
