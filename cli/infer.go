package cli

import (
	"fmt"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	ucli "github.com/urfave/cli/v2"

	"nmtx/cli/internal/jobreport"
	"nmtx/infer"
	"nmtx/internal/cluster/shard"
)

func inferCommand() *ucli.Command {
	const files, search, job = "Files", "Search", "Job"
	o, j := infer.Options{Provider: infer.CPU, LengthPenalty: new(1.0)}, infer.Job{Factors: map[string]string{}}
	model, verbose := defaultModel, false
	var report jobreport.Reporter
	return &ucli.Command{
		Name:      "infer",
		Usage:     "translate text, one line out for each line in",
		ArgsUsage: "[FILE or FOLDER]...",
		Description: `With --output, the same command run again goes on from where a job was stopped.

   echo "The cat sees the dog." | nmtx infer
   nmtx infer --model fast.onnx --input test.en --output test.fr
   nmtx infer reviews.csv --column text --add-column french --output reviews.fr.csv
   echo "I saw the dog." | nmtx infer --tense imparfait`,
		Flags: append([]ucli.Flag{
			textFlag(files, "model", &model, "`FILE` that nmtx export wrote"),
			&ucli.StringSliceFlag{Category: files, Name: "input", DefaultText: standardInput, KeepSpace: true, Usage: "`FILE` or folder to translate; arguments are more of them"},
			unset("standard output", textFlag(files, "output", &j.Output, "`FILE` to write, or a folder for several; it appears once it is complete")),
			unset("UTF-8", textFlag(files, "encoding", &j.Encoding, "`NAME` of the input's encoding, such as latin1")),
			unset("as the name ends", textFlag(files, "input-format", &j.InputFormat, "`FORMAT`: text, tsv, csv or jsonl")),
			textFlag(files, "column", &j.Column, "`COLUMN` of a table to translate: a title, a number or a JSON field"),
			unset("replace --column", textFlag(files, "add-column", &j.AddColumn, "`TITLE` of a new column or field for the translations")),
			headerFlag(files, &j.Header),
			delimiterFlag(files, &j.Delimiter),
			&ucli.StringFlag{Category: files, Name: "format", DefaultText: "text", Usage: "`FORMAT` of the output: text, or jsonl for scores and word links"},
			textFlag(files, "target", &j.Target, "score the translations in `FILE`, and write their log-probability per token"),
			textFlag(files, "ref", &j.Reference, "`FILE` of reference translations, for --tense oracle"),
			namedFlag(files, "factor", "`NAME=FILE` with a label for each source token", func(name, path string) { j.Factors[name] = path }),

			sizeFlag(search, "beam", &o.Beam, "5", "keep `N` hypotheses; 1 is greedy search"),
			sizeFlag(search, "n-best", &o.NBest, "none", "list the `N` best translations, as JSON lines"),
			floatFlag(search, "length-penalty", o.LengthPenalty, "divide log-probabilities by the length to this `POWER`; more gives longer lines"),
			boolFlag(search, "ban-unk", &o.BanUnknown, "never write <unk>"),
			boolFlag(search, "replace-unk", &o.ReplaceUnknown, "write the source word attended to in place of <unk>"),
			boolFlag(search, "no-split", &o.NoSplit, "translate a short line of several sentences whole"),
			&ucli.StringSliceFlag{
				Category: search, Name: "tense", DefaultText: infer.TensePredicted,
				Action: func(c *ucli.Context, values []string) error { return readTenses(c, values, &o) },
				Usage:  "`TENSE` for a model trained with --tense: predicted, none, oracle, a French tense, or VERB=TENSE for one verb",
			},

			&ucli.StringFlag{Category: job, Name: "shard", Usage: "do part `I/N` of the job, from 1, for nmtx merge; auto asks Slurm, MPI or Kubernetes"},
			boolFlag(job, "restart", &j.Restart, "drop what an unfinished job has saved for --output"),
			sizeFlag(job, "batch", &o.Batch, "to suit the provider", "run `N` sentences together"),
			sizeFlag(job, "threads", &o.Threads, "all cores", "run `N` batches at once on the CPU"),
			textFlag(job, "provider", &o.Provider, "`NAME`: cpu, cuda, tensorrt, coreml, directml or webgpu"),
			intFlag(job, "device", &o.Device, "use GPU number `N`"),
			runtimeFlag(&o.Runtime),
			boolFlag(job, "verbose", &verbose, "show which operators run where"),
		}, reportFlags(&report, job)...),
		Action: func(c *ucli.Context) error {
			if err := completeJob(c, &j, &o); err != nil {
				return err
			}
			if err := report.Check(&j, model); err != nil {
				return err
			}
			report.Begin(c.App.ErrWriter, &j)
			defer report.Display.Close()
			o.Warn = func(message string) { report.Note("warning: " + message) }
			translator, err := infer.Open(model, o)
			if err != nil {
				return err
			}
			defer func() { _ = translator.Close() }()
			if verbose {
				if err := printPlacement(c, translator); err != nil {
					return err
				}
			}
			if len(j.Inputs) == 0 && jobreport.IsTerminal(j.Stdin) {
				report.Note("Type a sentence and press Enter; Ctrl-D ends.")
			}
			summary, err := translator.Run(c.Context, j)
			if err != nil {
				return err
			}
			return report.End(&j, summary)
		},
	}
}

// completeJob reads the flags that are no field as they stand.
func completeJob(c *ucli.Context, j *infer.Job, o *infer.Options) (err error) {
	j.Inputs, j.Stdin, j.Stdout = append(c.StringSlice("input"), c.Args().Slice()...), c.App.Reader, c.App.Writer
	if j.Output == "-" {
		j.Output = ""
	}
	format := c.String("format")
	if j.JSON = format == "jsonl" || format == "" && o.NBest > 0; !j.JSON && format != "" && format != "text" {
		return badUsage(c, fmt.Errorf("--format is %q; it must be text or jsonl, and --input-format is for tables", format), false)
	}
	if j.Target != "" {
		o.Beam = 1
	}
	if c.IsSet("shard") {
		j.Shard, j.Shards, err = shard.Parse(c.String("shard"), os.Getenv)
	}
	return err
}

// readTenses sorts the values of --tense into that of the job and those of single verbs.
func readTenses(c *ucli.Context, values []string, o *infer.Options) error {
	o.VerbTenses = map[string]string{}
	for _, value := range values {
		switch verb, name, single := strings.Cut(value, "="); {
		case single && verb != "" && o.VerbTenses[verb] == "":
			o.VerbTenses[verb] = name
		case !single && o.Tense == "":
			o.Tense = value
		default:
			return badUsage(c, fmt.Errorf("--tense %s: give one TENSE for the job, and one VERB=TENSE for each verb", value), false)
		}
	}
	return nil
}

func printPlacement(c *ucli.Context, translator *infer.Translator) error {
	placed, err := translator.Placement(c.Context)
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(c.App.ErrWriter, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "What ran where, on a made-up batch of 8 sentences:\nprovider\toperator\truns\ttime\tlargest result, bytes")
	for _, p := range placed {
		fmt.Fprintf(table, "%s\t%s\t%d\t%v\t%d\n", p.Provider, p.Operator, p.Runs, p.Time.Round(10*time.Microsecond), p.Largest)
	}
	return table.Flush()
}

func reportFlags(r *jobreport.Reporter, category string) []ucli.Flag {
	return []ucli.Flag{
		textFlag(category, "summary", &r.Path, "write the closing summary to `FILE` as JSON"),
		boolFlag(category, "quiet", &r.Quiet, "show neither progress nor the summary"),
	}
}
