package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	ucli "github.com/urfave/cli/v2"

	"nmtx/internal/lines"
	"nmtx/internal/runfolder"
)

const configName = "config"

func configFlag(category string) ucli.Flag {
	return &ucli.StringFlag{
		Category: category,
		Name:     configName,
		Usage:    "JSON `FILE` of flags and their values; the command line overrides it",
	}
}

// applyConfig sets the flags that the command line has not set, from the file that --config names.
func applyConfig(c *ucli.Context) error {
	path := c.String(configName)
	if path == "" {
		return nil
	}
	values, err := readConfig(path)
	if err != nil {
		return err
	}
	runfolder.UpgradeConfig(values)
	for _, name := range slices.Sorted(maps.Keys(values)) {
		isFlag := slices.ContainsFunc(c.Command.Flags, func(f ucli.Flag) bool { return f.Names()[0] == name })
		if !isFlag || name == configName {
			return fmt.Errorf("%s: %q is no setting; see %s --help", path, name, c.Command.HelpName)
		}
		if c.IsSet(name) {
			continue
		}
		if err := c.Set(name, asArgument(values[name])); err != nil {
			return fmt.Errorf("%s: %s is no value for %q; see %s --help", path, values[name], name, c.Command.HelpName)
		}
	}
	return nil
}

func readConfig(path string) (map[string]json.RawMessage, error) {
	lines, err := lines.ReadLines(path, "")
	if err != nil {
		return nil, err
	}
	content := strings.Join(lines, "\n")
	var values map[string]json.RawMessage
	if err := json.Unmarshal([]byte(content), &values); err != nil {
		line := 1
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			line += strings.Count(content[:syntax.Offset], "\n")
		}
		return nil, fmt.Errorf(`%s:%d: not a JSON object such as {"dim": 256, "loss": "ent+emb"}`, path, line)
	}
	return values, nil
}

// asArgument spells a JSON value as the command line would: a string without its quotes, and all else as it is.
func asArgument(value json.RawMessage) string {
	argument := string(value)
	_ = json.Unmarshal(value, &argument) // changes it only if the value is a string
	return argument
}
