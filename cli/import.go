package cli

import (
	"cmp"
	"strings"

	ucli "github.com/urfave/cli/v2"

	"nmtx/cli/internal/importcmd"
	"nmtx/cli/internal/progress"
)

func importCommand() *ucli.Command {
	o := importcmd.Options{Run: "run"}
	var prefix string
	return &ucli.Command{
		Name:      "import",
		Usage:     "make a run of a pretrained Firefox, Marian, MarianMT or T5 model",
		ArgsUsage: "NAME|FOLDER",
		Description: `FOLDER holds a model of Firefox's, gzipped or not, an .npz of Marian's, or a model as
transformers saves it. If there is no such folder, NAME is fetched from the Hugging Face Hub, as
owner/name or owner/name@revision.

   nmtx import google-t5/t5-small --src-lang en --tgt-lang fr --run base
   nmtx export model.onnx --run base`,
		Flags: []ucli.Flag{
			outputRun(textFlag("", "run", &o.Run, "`FOLDER` to make")),
			unset("the model's only one", textFlag("", "src-lang", &o.SourceLang, "source language `CODE`")),
			unset("the model's only one", textFlag("", "tgt-lang", &o.TargetLang, "target language `CODE`")),
			unset("by the languages",
				textFlag("", "prefix", &prefix, "`TEXT` that the model reads before each sentence")),
		},
		Action: func(c *ucli.Context) error {
			o.Model = c.Args().First()
			if c.NArg() != 1 || o.Model == "" || o.Run == "" {
				return usageErrorf(c, "import needs one model's name or folder, and a folder as --run")
			}
			if c.IsSet("prefix") {
				o.Prefix = &prefix
			}
			saveBeforeExit() // an interrupt must wait until the unfinished run has been removed
			display := progress.New(c.App.ErrWriter)
			defer display.Close()
			o.Note = func(message string) { display.Printf("%s", message) }
			o.Progress = importcmd.ShowDownloads(display)
			model, err := importcmd.Run(c.Context, o)
			if err != nil {
				return err
			}
			display.Printf("imported %s: %s", model.Origin.Name, model.Network)
			display.Printf("languages: %s to %s", model.Text.SourceLang, model.Text.TargetLang)
			if model.Origin.Prefix != "" {
				display.Printf("prefix: %q", model.Origin.Prefix)
			}
			display.Printf("licence: %s", cmp.Or(model.Origin.License, "not stated"))
			display.Printf("next: nmtx export %s --run %s", defaultModel, shellWord(o.Run))
			return nil
		},
	}
}

// shellWord quotes text if a POSIX shell would not take it as one plain word.
func shellWord(text string) string {
	if !strings.ContainsAny(text, " \t\n\"'`$&|;<>()*?[]{}#!") {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
