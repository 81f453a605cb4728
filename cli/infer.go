package cli

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	ucli "github.com/urfave/cli/v2"

	"nmtx/cli/internal/jobreport"
	"nmtx/cli/internal/progress"
	"nmtx/infer"
	"nmtx/internal/cluster/shard"
)

// inferSettings is all that the flags of infer set.
type inferSettings struct {
	model   string
	options infer.Options
	job     infer.Job
	report  jobreport.Reporter
	verbose bool
}

var inferFlagNames = flagNames{
	"BanUnknown": "ban-unk", "ReplaceUnknown": "replace-unk", "NBest": "n-best", "Margin": "beam-margin",
	"VerbTenses": "tense", "Factors": "factor", "Reference": "ref", "Target": "target", "JSON": "format jsonl",
}

func inferCommand() *ucli.Command {
	s := &inferSettings{
		model:   defaultModel,
		options: infer.Options{Provider: infer.CPU, LengthPenalty: new(1.0)},
		job:     infer.Job{Factors: map[string]string{}},
	}
	return &ucli.Command{
		Name:      "infer",
		Usage:     "translate text line by line, a table's column, or documents",
		ArgsUsage: "[FILE or FOLDER]...",
		Before:    inputArguments,
		Description: `With --output, the same command run again goes on from where a job was stopped.

   echo "The cat sees the dog." | nmtx infer
   nmtx infer --model fast.onnx --input test.en --output test.fr
   nmtx infer reviews.csv --column text --add-column french --output reviews.fr.csv
   nmtx infer film.srt --output film.fr.srt
   echo "I saw the dog." | nmtx infer --tense imparfait`,
		Flags:  slices.Concat(s.fileFlags(), s.textFlags(), s.searchFlags(), s.jobFlags()),
		Action: s.run,
	}
}

func (s *inferSettings) fileFlags() []ucli.Flag {
	const category = "Files"
	j := &s.job
	return []ucli.Flag{
		input(textFlag(category, "model", &s.model, "`FILE` that nmtx export wrote")),
		input(&ucli.StringSliceFlag{
			Category:    category,
			Name:        "input",
			DefaultText: standardInput,
			KeepSpace:   true,
			Usage:       "`FILE` or folder to translate; arguments are more of them",
		}),
		unset(standardOutput, textFlag(category, "output", &j.Output,
			"`FILE` to write, or a folder for several; it appears once it is complete")),
		encodingFlag(category, &j.Encoding),
		unset("as the name ends",
			textFlag(category, "input-format", &j.InputFormat,
				"`FORMAT`: text, tsv, csv, jsonl, srt, vtt, po, json, html, markdown or xliff")),
		textFlag(category, "column", &j.Column, "`COLUMN` of a table to translate: a title, a number or a JSON field"),
		unset("replace --column",
			textFlag(category, "add-column", &j.AddColumn, "`TITLE` of a new column or field for the translations")),
		headerFlag(category, &j.Header),
		delimiterFlag(category, &j.Delimiter),
		&ucli.StringFlag{
			Category:    category,
			Name:        "format",
			DefaultText: "text",
			Usage:       "`FORMAT` of the output: text, or jsonl for scores and word links",
		},
		input(textFlag(category, "target", &j.Target,
			"score the translations in `FILE`, and write their log-probability per token")),
		input(textFlag(category, "ref", &j.Reference, "`FILE` of reference translations, for --tense oracle")),
		namedInput(namedFlag(category, "factor", "`NAME=FILE` with a label for each source token",
			func(name, path string) { j.Factors[name] = path })),
	}
}

func (s *inferSettings) textFlags() []ucli.Flag {
	const category = "Text"
	o := &s.options
	return []ucli.Flag{
		input(textFlag(category, "glossary", &o.Glossary, "TSV or CSV `FILE` of source terms and their translations")),
		&ucli.GenericFlag{
			Category: category,
			Name:     "protect",
			Value:    (*valueList)(&o.Protect),
			Usage:    "keep what `REGEX` matches as it is, as placeholders and URLs are; may be repeated",
		},
		boolFlag(category, "no-protect", &o.NoProtect,
			"give the model each line as it stands, and neither correct nor check what it writes"),
	}
}

func (s *inferSettings) searchFlags() []ucli.Flag {
	const category = "Search"
	o := &s.options
	return []ucli.Flag{
		sizeFlag(category, "beam", &o.Beam, "the model's, or 5", "keep `N` hypotheses; 1 is greedy search"),
		amountFlag(category, "beam-margin", &o.Margin, "the model's",
			"drop hypotheses that fall a log-probability of `N` behind; 1000 drops none"),
		sizeFlag(category, "n-best", &o.NBest, "none", "list the `N` best translations, as JSON lines"),
		floatFlag(category, "length-penalty", o.LengthPenalty,
			"divide log-probabilities by the length to this `POWER`; more gives longer lines"),
		boolFlag(category, "ban-unk", &o.BanUnknown, "never write <unk>"),
		boolFlag(category, "replace-unk", &o.ReplaceUnknown, "write the source word attended to in place of <unk>"),
		boolFlag(category, "no-split", &o.NoSplit, "translate a short line of several sentences whole"),
		&ucli.StringSliceFlag{
			Category:    category,
			Name:        "tense",
			DefaultText: infer.TensePredicted,
			Action:      s.readTenses,
			Usage: "`TENSE` for a model trained with --tense: " +
				"predicted, none, oracle, a French tense, or VERB=TENSE for one verb",
		},
	}
}

func (s *inferSettings) jobFlags() []ucli.Flag {
	const category = "Job"
	o := &s.options
	flags := []ucli.Flag{
		&ucli.StringFlag{
			Category: category,
			Name:     "shard",
			Usage:    "do part `I/N` of the job, from 1, for nmtx merge; auto asks Slurm, MPI or Kubernetes",
		},
		boolFlag(category, "restart", &s.job.Restart, "drop what an unfinished job has saved for --output"),
		sizeFlag(category, "batch", &o.Batch, "to suit the provider", "run `N` sentences together"),
		sizeFlag(category, "threads", &o.Threads, "all cores", "run `N` batches at once on the CPU"),
		textFlag(category, "provider", &o.Provider, "`NAME`: cpu, cuda, tensorrt, coreml, directml or webgpu"),
		intFlag(category, "device", &o.Device, "use GPU number `N`"),
		boolFlag(category, "tf32", &o.TF32, "let cuda and tensorrt multiply faster and less exactly"),
		runtimeFlag(&o.Runtime),
		boolFlag(category, "verbose", &s.verbose, "show which operators run where"),
	}
	return append(flags, reportFlags(category, &s.report)...)
}

// reportFlags are the flags that infer shares with merge.
func reportFlags(category string, report *jobreport.Reporter) []ucli.Flag {
	return []ucli.Flag{
		textFlag(category, "summary", &report.SummaryPath, "write the closing summary to `FILE` as JSON"),
		boolFlag(category, "quiet", &report.Quiet, "show neither progress nor the summary"),
	}
}

// readTenses sorts the values of --tense into that of the job and those of single verbs.
func (s *inferSettings) readTenses(c *ucli.Context, values []string) error {
	o := &s.options
	o.VerbTenses = map[string]string{}
	for _, value := range values {
		verb, tense, forOneVerb := strings.Cut(value, "=")
		switch {
		case forOneVerb && verb != "" && o.VerbTenses[verb] == "":
			o.VerbTenses[verb] = tense
		case !forOneVerb && o.Tense == "":
			o.Tense = value
		default:
			return usageErrorf(c, "--tense %s: give one TENSE for the job, and one VERB=TENSE for each verb", value)
		}
	}
	return nil
}

// complete sets what no flag stores directly: the inputs, the streams, the output's format and the shard.
func (s *inferSettings) complete(c *ucli.Context) error {
	j := &s.job
	j.Spell = useFlagNames(c, inferFlagNames)
	j.Inputs = append(c.StringSlice("input"), c.Args().Slice()...)
	s.options.GlossaryEncoding = j.Encoding
	j.Stdin = c.App.Reader
	j.Stdout = c.App.Writer
	if j.Output == "-" {
		j.Output = ""
	}
	switch format := c.String("format"); format {
	case "":
		j.JSON = s.options.NBest > 0
	case "text", "jsonl":
		j.JSON = format == "jsonl"
	default:
		return usageErrorf(c, "--format is %q; it must be text or jsonl, and --input-format is for the input", format)
	}
	if j.Target != "" {
		s.options.Beam = 1 // scoring given translations searches for nothing
	}
	if !c.IsSet("shard") {
		return nil
	}
	var err error
	j.Shard, j.Shards, err = shard.Parse(c.String("shard"), os.Getenv)
	return err
}

func (s *inferSettings) run(c *ucli.Context) error {
	if err := s.complete(c); err != nil {
		return err
	}
	s.report.Begin(c.App.ErrWriter, &s.job)
	defer s.report.Close()
	s.options.Warn = func(message string) { s.report.Note("warning: " + message) }

	translator, err := infer.Open(s.model, s.options)
	if err != nil {
		return err
	}
	defer func() { _ = translator.Close() }()
	if s.verbose {
		placements, err := translator.Placement(c.Context)
		if err != nil {
			return err
		}
		if err := printPlacements(c.App.ErrWriter, placements); err != nil {
			return err
		}
	}
	if len(s.job.Inputs) == 0 && progress.IsTerminal(s.job.Stdin) {
		s.report.Note("Type a sentence and press Enter; Ctrl-D ends.")
	}
	if output := s.job.Output; output != "" && !mayBlock(output) {
		saveBeforeExit()
	}
	summary, err := translator.Run(c.Context, s.job)
	if err != nil {
		return err
	}
	return s.report.End(&s.job, summary)
}

func printPlacements(w io.Writer, placements []infer.Placed) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "What ran where, on a made-up batch of 8 sentences:")
	fmt.Fprintln(table, "provider\toperator\truns\ttime\tlargest result, bytes")
	for _, p := range placements {
		took := p.Time.Round(10 * time.Microsecond)
		fmt.Fprintf(table, "%s\t%s\t%d\t%v\t%d\n", p.Provider, p.Operator, p.Runs, took, p.Largest)
	}
	return table.Flush()
}
