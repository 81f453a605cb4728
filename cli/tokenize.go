package cli

import (
	ucli "github.com/urfave/cli/v2"

	"nmtx/cli/internal/tokenizecmd"
)

func tokenizeCommand() *ucli.Command {
	o := tokenizecmd.Options{Lang: "en"}
	return &ucli.Command{
		Name:  "tokenize",
		Usage: "split lines into tokens, as train and infer do",
		Description: `With --model, a tab separates the sentences that infer would translate one by one.

   echo "Don't go, Mr. Smith." | nmtx tokenize --lang en`,
		Flags: append(tokenizeFlags(&o), boolFlag("", "lowercase", &o.Lowercase, "put the tokens in lower case")),
		Action: func(c *ucli.Context) error {
			if err := completeTokenizeOptions(c, &o); err != nil {
				return err
			}
			return tokenizecmd.Tokenize(c.Context, o)
		},
	}
}

func detokenizeCommand() *ucli.Command {
	o := tokenizecmd.Options{Lang: "en"}
	return &ucli.Command{
		Name:        "detokenize",
		Usage:       "join tokens into lines, as infer does",
		Description: `   echo "Il boit de l' eau ." | nmtx detokenize --lang fr`,
		Flags:       tokenizeFlags(&o),
		Action: func(c *ucli.Context) error {
			if err := completeTokenizeOptions(c, &o); err != nil {
				return err
			}
			return tokenizecmd.Detokenize(c.Context, o)
		},
	}
}

// tokenizeFlags are the flags that tokenize shares with detokenize.
func tokenizeFlags(o *tokenizecmd.Options) []ucli.Flag {
	return []ucli.Flag{
		textFlag("", "lang", &o.Lang, "language `CODE`"),
		boolFlag("", "joins", &o.Joins, "a token that touches the one before it starts with ￭, so no space is guessed"),
		input(textFlag("", "model", &o.Model, "take the settings from this exported `FILE`")),
		encodingFlag("", &o.Encoding),
	}
}

// completeTokenizeOptions checks the flags, and sets what none of them stores directly.
func completeTokenizeOptions(c *ucli.Context, o *tokenizecmd.Options) error {
	if o.Model != "" && (c.IsSet("lang") || c.IsSet("lowercase")) {
		return usageErrorf(c, "--model sets the language and the case itself")
	}
	o.Stdin = c.App.Reader
	o.Stdout = c.App.Writer
	o.Note = noteToStderr(c)
	return nil
}
