package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	ucli "github.com/urfave/cli/v2"

	"nmtx/internal/text"
)

const configName = "config"

func configFlag(category string) ucli.Flag {
	return &ucli.StringFlag{Category: category, Name: configName, Usage: "JSON `FILE` of flags and their values; the command line overrides it"}
}

// applyConfig sets the flags that the command line has not set.
func applyConfig(c *ucli.Context) error {
	path := c.String(configName)
	if path == "" {
		return nil
	}
	lines, err := text.ReadLines(path, "")
	if err != nil {
		return err
	}
	content := strings.Join(lines, "\n")
	var values map[string]json.RawMessage
	if err := json.Unmarshal([]byte(content), &values); err != nil {
		line := 1
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			line += strings.Count(content[:syntax.Offset], "\n")
		}
		return fmt.Errorf(`%s:%d: not a JSON object such as {"dim": 256, "loss": "ent+emb"}`, path, line)
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if name == configName || !slices.ContainsFunc(c.Command.Flags, func(f ucli.Flag) bool { return f.Names()[0] == name }) {
			return fmt.Errorf("%s: %q is no setting; see %s --help", path, name, c.Command.HelpName)
		}
		value := string(values[name])
		_ = json.Unmarshal(values[name], &value) // unquotes a string, and leaves anything else
		if !c.IsSet(name) && c.Set(name, value) != nil {
			return fmt.Errorf("%s: %s is no value for %q; see %s --help", path, values[name], name, c.Command.HelpName)
		}
	}
	return nil
}
