// Command nmtx trains a translation model, exports it as one ONNX file, and runs it.
package main

import (
	"os"

	"nmtx/cli"
)

func main() { os.Exit(cli.Main(os.Args)) }
