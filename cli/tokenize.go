package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	ucli "github.com/urfave/cli/v2"

	"nmtx/internal/store/modelfile"
	"nmtx/internal/text"
	"nmtx/internal/text/codec"
	"nmtx/models"
)

func tokenizeCommand() *ucli.Command {
	var spacing text.Spacing
	command := lineCommand("tokenize", "split lines into tokens, as train and infer do", `With --model, a tab separates the sentences that infer would translate one by one.

   echo "Don't go, Mr. Smith." | nmtx tokenize --lang en`,
		func(c *ucli.Context, coder *codec.Codec, line string) string {
			var sentences []string
			for _, words := range coder.SentenceWords(line, c.IsSet("model")) {
				sentences = append(sentences, strings.Join(words, " "))
				spacing.Add(words)
			}
			return strings.Join(sentences, "\t")
		})
	command.Flags = append(command.Flags, boolFlag("", "lowercase", new(bool), "put the tokens in lower case"))
	command.After = func(c *ucli.Context) error {
		if err := spacing.Check(standardInput); err != nil {
			fmt.Fprintln(c.App.ErrWriter, "warning:", err)
		}
		return nil
	}
	return command
}

func detokenizeCommand() *ucli.Command {
	return lineCommand("detokenize", "join tokens into lines, as infer does", `   echo "Il boit de l' eau ." | nmtx detokenize --lang fr`,
		func(_ *ucli.Context, coder *codec.Codec, line string) string { return coder.Line(strings.Fields(line)) })
}

// lineCommand writes a line to standard output for each line of standard input.
func lineCommand(name, usage, description string, change func(*ucli.Context, *codec.Codec, string) string) *ucli.Command {
	lang, model := "en", ""
	return &ucli.Command{
		Name: name, Usage: usage, Description: description,
		Flags: []ucli.Flag{textFlag("", "lang", &lang, "language `CODE`"), textFlag("", "model", &model, "take the settings from this exported `FILE`"), encodingFlag()},
		Action: func(c *ucli.Context) error {
			settings := models.Text{Tokenizer: "moses", SourceLang: lang, TargetLang: lang, Lowercase: c.Bool("lowercase")}
			if c.IsSet("model") {
				if c.IsSet("lang") || c.IsSet("lowercase") {
					return badUsage(c, errors.New("--model sets the language and the case itself"), false)
				}
				file, err := modelfile.Read(model)
				if err != nil {
					return err
				}
				settings = file.Text
			}
			coder, unknown := codec.New(settings)
			reader, err := text.NewReader(c.App.Reader, standardInput, c.String("encoding"))
			for err = cmp.Or(unknown, err); err == nil; err = cmp.Or(c.Err(), err) {
				var line string
				if line, err = reader.Read(); err == nil {
					_, err = fmt.Fprintln(c.App.Writer, change(c, coder, line))
				}
			}
			if errors.Is(err, io.EOF) {
				return nil
			}
			return err
		},
	}
}
