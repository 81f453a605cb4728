package cli

import (
	"fmt"
	"os"

	ucli "github.com/urfave/cli/v2"

	"nmtx/cli/internal/importcmd"
	"nmtx/cli/internal/modelscmd"
	"nmtx/cli/internal/progress"
	"nmtx/models/catalog"
	"nmtx/models/catalog/pretrained"
)

// openCatalog opens the installed models. A download shows its notes and its progress on standard error, and the
// command's flag --offline, if it has one, forbids it.
func openCatalog(c *ucli.Context) (*catalog.Store, error) {
	display := progress.New(c.App.ErrWriter)
	show := importcmd.ShowDownloads(display)
	return pretrained.OpenStore(catalog.Options{
		Offline: c.Bool("offline"),
		Note:    func(message string) { display.Printf("%s", message) },
		Progress: func(file string, done, total int64) {
			const leastShown = 5_000_000 // vocabularies and shortlists arrive in a moment
			if max(total, done) >= leastShown {
				show(file, done, max(total, done))
			}
			if done == total {
				display.Close()
			}
		},
	})
}

// resolveModel returns the path of the model that a name stands for. A name that exists on the disk, or is no pair of
// languages, is that path itself. A pair such as en-pt is its installed model, which is fetched if need be.
func resolveModel(c *ucli.Context, name string) (string, error) {
	pair, err := catalog.ParsePair(name)
	if _, statErr := os.Lstat(name); statErr == nil || err != nil {
		return name, nil
	}
	store, err := openCatalog(c)
	if err != nil {
		return "", err
	}
	model, err := store.Direct(c.Context, pair.Source, pair.Target)
	return model.Path, err
}

func modelsCommand() *ucli.Command {
	var available, asJSON, overwrite bool
	return &ucli.Command{
		Name:  "models",
		Usage: "list, fetch, add and remove the models that --from and --to choose among",
		Description: `Models are kept in $NMTX_MODELS, by default in your cache folder. They are fetched
from the catalogue at $NMTX_CATALOG, by default Mozilla's. Your own model for a pair wins over Mozilla's.

   nmtx models --available
   nmtx models pull en-fr fr-en
   nmtx models add model.onnx`,
		Flags: []ucli.Flag{
			boolFlag("", "available", &available, "also list the models that can be fetched"),
			boolFlag("", "json", &asJSON, "print one JSON object"),
		},
		Action: func(c *ucli.Context) error {
			if c.Args().Present() {
				return usageErrorf(c, "models has no command %q; it has pull, add and remove", c.Args().First())
			}
			store, err := openCatalog(c)
			if err != nil {
				return err
			}
			report, err := modelscmd.List(c.Context, store, available)
			if err != nil {
				return err
			}
			if len(report.Installed) == 0 && !available {
				noteToStderr(c)("no model is installed in " + store.Dir() + "; see nmtx models --available")
			}
			return printReport(c, report, asJSON)
		},
		Subcommands: []*ucli.Command{
			{
				Name:      "pull",
				Usage:     "fetch the models that each pair of languages needs, unless they are installed",
				ArgsUsage: "PAIR...",
				Action:    forEachArgument("a pair of languages, such as en-fr", pullModel),
			},
			{
				Name:      "add",
				Usage:     "install a copy of each model that nmtx export wrote",
				ArgsUsage: "FILE...",
				Flags: []ucli.Flag{
					boolFlag("", "overwrite", &overwrite, "replace your earlier model for the same pair"),
				},
				Action: forEachArgument("a model's file", addModel),
			},
			{
				Name:      "remove",
				Usage:     "delete the model of each pair: your own if you added one, and else Mozilla's",
				ArgsUsage: "PAIR...",
				Action:    forEachArgument("a pair of languages, such as en-fr", removeModel),
			},
		},
	}
}

// forEachArgument returns the action of a command that needs at least one argument, of the kind that needs names.
func forEachArgument(needs string, do func(*ucli.Context, *catalog.Store, string) error) ucli.ActionFunc {
	return func(c *ucli.Context) error {
		if !c.Args().Present() {
			return usageErrorf(c, "models %s needs %s", c.Command.Name, needs)
		}
		store, err := openCatalog(c)
		for _, argument := range c.Args().Slice() {
			if err == nil {
				err = do(c, store, argument)
			}
		}
		return err
	}
}

func pullModel(c *ucli.Context, store *catalog.Store, name string) error {
	pair, err := catalog.ParsePair(name)
	if err != nil {
		return err
	}
	route, err := store.Route(c.Context, pair.Source, pair.Target)
	for _, model := range route {
		fmt.Fprintln(c.App.Writer, model.Path)
	}
	return err
}

func addModel(c *ucli.Context, store *catalog.Store, path string) error {
	model, err := store.Add(path, c.Bool("overwrite"))
	if err == nil {
		noteToStderr(c)(fmt.Sprintf("installed %s for %s", model.Path, model.Pair))
	}
	return err
}

func removeModel(c *ucli.Context, store *catalog.Store, name string) error {
	pair, err := catalog.ParsePair(name)
	if err != nil {
		return err
	}
	model, err := store.Remove(pair)
	if err == nil {
		noteToStderr(c)("removed " + model.Path)
	}
	return err
}
