package cli

import (
	"context"
	"io"
	"os"
	"os/signal"

	ucli "github.com/urfave/cli/v2"

	"nmtx/internal/bridge"
	"nmtx/models/catalog"
	"nmtx/models/catalog/pretrained"
)

func bridgeCommand() *ucli.Command {
	var language string
	return &ucli.Command{
		Name:   "bridge",
		Usage:  "answer the calls of the Python or the Node package on standard input and output",
		Hidden: true,
		Flags:  []ucli.Flag{textFlag("", "types", &language, "only print the package's types in `LANGUAGE`")},
		Action: func(c *ucli.Context) error {
			if language != "" {
				types, err := bridge.Types(language)
				if err == nil {
					_, err = io.WriteString(c.App.Writer, types)
				}
				return err
			}
			// Ctrl-C reaches every process of a terminal. Only the client knows whether it should end the translator.
			signal.Ignore(os.Interrupt)
			tuneCollector(smallHeap)
			return bridge.Serve(c.Context, c.App.Reader, c.App.Writer, routeModels)
		},
	}
}

// routeModels is a bridge.Router.
func routeModels(ctx context.Context, source, target string, offline bool, note func(string)) ([]string, error) {
	store, err := pretrained.OpenStore(catalog.Options{Offline: offline, Note: note})
	if err != nil {
		return nil, err
	}
	route, err := store.Route(ctx, source, target)
	var paths []string
	for _, model := range route {
		paths = append(paths, model.Path)
	}
	return paths, err
}
