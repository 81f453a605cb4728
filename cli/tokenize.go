package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	ucli "github.com/urfave/cli/v2"

	"nmtx/internal/text"
)

func tokenizeCommand() *ucli.Command {
	var lowercase bool
	return lineCommand("tokenize", "split lines into tokens, as train and infer do", `echo "Don't go, Mr. Smith." | nmtx tokenize --lang en`,
		func(t *text.Tokenizer, line string) string {
			if line = strings.Join(t.Tokenize(line), " "); lowercase {
				return strings.ToLower(line)
			}
			return line
		}, boolFlag("", "lowercase", &lowercase, "put the tokens in lower case"))
}

func detokenizeCommand() *ucli.Command {
	return lineCommand("detokenize", "join tokens into lines, as infer does", `echo "Il boit de l' eau ." | nmtx detokenize --lang fr`,
		func(t *text.Tokenizer, line string) string { return t.Detokenize(strings.Fields(line)) })
}

// lineCommand writes a line to standard output for each line of standard input.
func lineCommand(name, usage, example string, change func(*text.Tokenizer, string) string, flags ...ucli.Flag) *ucli.Command {
	lang := "en"
	return &ucli.Command{
		Name: name, Usage: usage, Description: "   " + example,
		Flags: append(flags, textFlag("", "lang", &lang, "language `CODE`"), encodingFlag()),
		Action: func(c *ucli.Context) error {
			tokenizer, err := text.NewTokenizer("moses", lang)
			if err != nil {
				return err
			}
			reader, err := text.NewReader(c.App.Reader, standardInput, c.String("encoding"))
			for line := ""; err == nil; {
				if line, err = reader.Read(); err == nil {
					_, err = fmt.Fprintln(c.App.Writer, change(tokenizer, line))
				}
				err = errors.Join(err, c.Err())
			}
			if errors.Is(err, io.EOF) {
				return nil
			}
			return err
		},
	}
}
