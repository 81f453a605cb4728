package cli

import (
	"fmt"
	"strings"

	ucli "github.com/urfave/cli/v2"

	"nmtx/infer"
	"nmtx/internal/ortlib"
)

func runtimeFlag(dst *string) ucli.Flag {
	flag := textFlag("", "runtime", dst, "`PATH` of the ONNX Runtime library")
	return input(unset("$"+ortlib.EnvVar+", or the installed one", flag))
}

func runtimeCommand() *ucli.Command {
	var library string
	return &ucli.Command{
		Name:  "runtime",
		Usage: "show or install the ONNX Runtime library",
		Description: `   nmtx runtime
   nmtx runtime install`,
		Flags: []ucli.Flag{runtimeFlag(&library)},
		Action: func(c *ucli.Context) error {
			r, err := infer.LoadRuntime(library)
			if err != nil {
				return err
			}
			_, err = fmt.Fprintf(c.App.Writer, "path:      %s\nversion:   %s\nproviders: %s\ntelemetry: off\n",
				r.Path, r.Version, strings.Join(r.Providers, ", "))
			return err
		},
		Subcommands: []*ucli.Command{runtimeInstallCommand()},
	}
}

func runtimeInstallCommand() *ucli.Command {
	var archive string
	return &ucli.Command{
		Name:  "install",
		Usage: "put Microsoft's library into the user's cache",
		Description: `It fetches the archive with npm, and checks it against a pinned hash. For a machine without
npm or a network, run "npm pack onnxruntime-node@` + ortlib.Version + `" on another and bring the file.

   nmtx runtime install
   nmtx runtime install --from onnxruntime-node-` + ortlib.Version + `.tgz`,
		Flags: []ucli.Flag{input(textFlag("", "from", &archive, "take the library from this `ARCHIVE`"))},
		Action: func(c *ucli.Context) error {
			path, already, err := ortlib.Install(c.Context, archive)
			if err != nil {
				return err
			}
			state := "is now"
			if already {
				state = "is already"
			}
			fmt.Fprintf(c.App.ErrWriter, "ONNX Runtime %s %s at %s\n", ortlib.Version, state, path)
			return nil
		},
	}
}
