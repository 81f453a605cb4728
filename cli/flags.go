package cli

import (
	"fmt"
	"strings"

	ucli "github.com/urfave/cli/v2"

	"nmtx/internal/corpus"
)

// Each of these flags stores its value in *dst, and has *dst's present value as its default.

func textFlag(category, name string, dst *string, usage string) *ucli.StringFlag {
	return &ucli.StringFlag{Category: category, Name: name, Destination: dst, Value: *dst, Usage: usage}
}

func intFlag(category, name string, dst *int, usage string) *ucli.IntFlag {
	return &ucli.IntFlag{Category: category, Name: name, Destination: dst, Value: *dst, Usage: usage, Base: 10}
}

func floatFlag(category, name string, dst *float64, usage string) ucli.Flag {
	return &ucli.Float64Flag{Category: category, Name: name, Destination: dst, Value: *dst, Usage: usage}
}

func boolFlag(category, name string, dst *bool, usage string) ucli.Flag {
	return &ucli.BoolFlag{Category: category, Name: name, Destination: dst, Usage: usage, DisableDefaultText: true}
}

// sizeFlag takes a positive integer. If it is left out, *dst may stay 0, which libraries read as their default;
// defaultText says in the help what that default is.
func sizeFlag(category, name string, dst *int, defaultText, usage string) ucli.Flag {
	flag := intFlag(category, name, dst, usage)
	flag.DefaultText = defaultText
	flag.Action = positive[int](name)
	return flag
}

// amountFlag is like sizeFlag, but takes fractions too.
func amountFlag(category, name string, dst *float64, defaultText, usage string) ucli.Flag {
	return &ucli.Float64Flag{
		Category:    category,
		Name:        name,
		Destination: dst,
		DefaultText: defaultText,
		Usage:       usage,
		Action:      positive[float64](name),
	}
}

// positive returns a flag's action that refuses a value of 0 or less.
func positive[T int | float64](name string) func(*ucli.Context, T) error {
	return func(_ *ucli.Context, value T) error {
		if value > 0 {
			return nil
		}
		return fmt.Errorf("--%s is %v; it must be more than 0", name, value)
	}
}

// unset says in the help what happens without the flag.
func unset(defaultText string, flag *ucli.StringFlag) ucli.Flag {
	flag.DefaultText = defaultText
	return flag
}

func encodingFlag(category string, dst *string) ucli.Flag {
	return unset("UTF-8", textFlag(category, "encoding", dst, "`NAME` of the input's encoding, such as latin1"))
}

func tokenizerKindFlag(dst *string) ucli.Flag {
	return textFlag("", "tokenizer", dst, "`KIND`: moses, or space for text that is already tokenized")
}

func headerFlag(category string, dst **bool) ucli.Flag {
	return optionalBoolFlag(category, "header", dst, "if it reads like that",
		"the first row holds titles; --header=false says that it does not")
}

// optionalBoolFlag leaves *dst nil unless it is given.
func optionalBoolFlag(category, name string, dst **bool, defaultText, usage string) ucli.Flag {
	return &ucli.BoolFlag{
		Category:    category,
		Name:        name,
		Usage:       usage,
		DefaultText: defaultText,
		Action: func(_ *ucli.Context, value bool) error {
			*dst = &value
			return nil
		},
	}
}

func delimiterFlag(category string, dst *string) ucli.Flag {
	return unset("a comma", textFlag(category, "delimiter", dst, "`CHARACTER` between the cells of CSV, or tab"))
}

// namedFlag may be repeated, each time with NAME=FILE. It calls add for each.
func namedFlag(category, name, usage string, add func(name, path string)) ucli.Flag {
	var values valueList
	addAll := func(c *ucli.Context, _ any) error {
		seen := map[string]bool{}
		for _, value := range values {
			key, path, _ := strings.Cut(value, "=")
			if key == "" || path == "" || seen[key] {
				return usageErrorf(c, "--%s is %q; it must be NAME=FILE, once for each name", name, value)
			}
			seen[key] = true
			add(key, path)
		}
		return nil
	}
	return &ucli.GenericFlag{Category: category, Name: name, Usage: usage, Value: &values, Action: addAll}
}

// listFlag may be repeated, and appends each value to *dst just as it is given.
func listFlag(name string, dst *[]string, usage string) ucli.Flag {
	return &ucli.GenericFlag{Name: name, Value: (*valueList)(dst), Usage: usage}
}

// valueList is the flag.Value of a listFlag.
type valueList []string

func (l *valueList) Set(value string) error {
	*l = append(*l, value)
	return nil
}

func (l *valueList) String() string { return strings.Join(*l, " ") }

// tableFlags say how a corpus of one file is read.
func tableFlags(group string, table *corpus.Table) []ucli.Flag {
	return []ucli.Flag{
		unset("as its name ends",
			textFlag(group, "corpus-format", &table.Format,
				"`FORMAT`: tsv, csv, jsonl, tmx, po, xliff, qt or xcstrings")),
		unset("the language's, or 1", textFlag(group, "src-column", &table.SourceColumn,
			"`COLUMN` of the source: a title, a number or a JSON field")),
		unset("the language's, or 2", textFlag(group, "tgt-column", &table.TargetColumn, "`COLUMN` of the target")),
		headerFlag(group, &table.Header),
		delimiterFlag(group, &table.Delimiter),
	}
}
