package cli

import (
	"context"
	"errors"
	"fmt"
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
	"nmtx/internal/format/document"
)

// inferSettings is all that the flags of infer set.
type inferSettings struct {
	model, from string
	to          []string
	// columns and addedColumns hold the values of --column and --add-column.
	columns, addedColumns []string
	// stdin holds all of standard input, if that must be read more than once.
	stdin   []byte
	options infer.Options
	job     infer.Job
	report  jobreport.Options
	verbose bool
	// check says that the outputs are only compared with the inputs.
	check bool
}

var inferFlagNames = flagNames{
	"BanUnknown": "ban-unk", "ReplaceUnknown": "replace-unk", "NBest": "n-best", "Margin": "beam-margin",
	"VerbTenses": "tense", "Factors": "factor", "Reference": "ref", "Target": "target", "JSON": "format jsonl",
}

func inferCommand() *ucli.Command {
	s := &inferSettings{
		options: infer.Options{Provider: infer.CPU, LengthPenalty: new(1.0)},
		job:     infer.Job{Factors: map[string]string{}},
	}
	return &ucli.Command{
		Name:      "infer",
		Usage:     "translate text line by line, a table's column, or documents",
		ArgsUsage: "[FILE or FOLDER]...",
		Before:    inputArguments,
		Description: `With --output, the same command run again goes on from where a job was stopped.
A translated document that exists is updated, and people's work in it stays.

   echo "The cat sees the dog." | nmtx infer --from en --to pt
   nmtx infer app.pot --to fr,de --output 'po/{lang}.po'
   nmtx infer res/values/strings.xml --output res/values-pt/strings.xml
   nmtx infer site --from en --to fr --output site.fr
   nmtx infer --model fast.onnx --input test.en --output test.fr
   nmtx infer reviews.csv --column text --add-column french --output reviews.fr.csv
   nmtx infer film.srt --output film.fr.srt
   echo "I saw the dog." | nmtx infer --tense imparfait
   echo "Mom, I love you." | nmtx infer --formality informal`,
		Flags:  slices.Concat(s.modelFlags(), s.fileFlags(), s.textFlags(), s.searchFlags(), s.jobFlags()),
		Action: s.run,
	}
}

func (s *inferSettings) fileFlags() []ucli.Flag {
	const category = "Files"
	j := &s.job
	return []ucli.Flag{
		input(repeatedFlag(category, "input", &j.Inputs,
			"`FILE` or folder to translate in place of standard input, as are the arguments")),
		unset(standardOutput, textFlag(category, "output", &j.Output,
			"`FILE` to write, or a folder for several; {lang} in it is the target language")),
		encodingFlag(category, &j.Encoding),
		unset("as the name ends",
			textFlag(category, "input-format", &j.InputFormat,
				"`FORMAT`: text, tsv, csv, jsonl, "+strings.Join(document.Formats(), ", "))),
		boolFlag(category, "paragraphs", &j.Paragraphs, "join the wrapped lines of each paragraph into one"),
		repeatedFlag(category, "keys", &j.Keys,
			"translate only the JSON values whose key or dotted path matches `PATTERN`; * is any text, and ! excludes"),
		&ucli.IntFlag{
			Category:    category,
			Name:        "line-width",
			Destination: &j.LineWidth,
			DefaultText: "42",
			Usage:       "wrap subtitles at `N` characters; -1 does not wrap",
		},
		repeatedFlag(category, "column", &s.columns,
			"`COLUMN` of a table to translate: a title, a number or a JSON field"),
		repeatedFlag(category, "add-column", &s.addedColumns,
			"`TITLE` of a new column or field for the translations of a --column, which they otherwise replace"),
		headerFlag(category, &j.Header),
		delimiterFlag(category, &j.Delimiter),
		&ucli.StringFlag{
			Category:    category,
			Name:        "format",
			DefaultText: "text",
			Usage:       "`FORMAT` of the output: text, or jsonl for confidence, flags, scores and word links",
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
		unset("as the model likes", textFlag(category, "formality", &o.Formality,
			"`FORM` of address, for a model trained with --formality: formal or informal")),
		input(repeatedFlag(category, "memory", &o.Memory,
			"`FILE` or folder of approved translations, as for --corpus")),
		unset("UTF-8", textFlag(category, "memory-encoding", &o.MemoryEncoding, "`NAME` of the memory's encoding")),
		boolFlag(category, "no-near-matches", &o.NoNearMatches, "take no wording from similar texts in a memory"),
		input(textFlag(category, "glossary", &o.Glossary,
			"TSV, CSV or TBX `FILE` of source terms and their translations")),
		unset("UTF-8",
			textFlag(category, "glossary-encoding", &o.GlossaryEncoding, "`NAME` of the glossary's encoding")),
		repeatedFlag(category, "protect", &o.Protect,
			"keep what `REGEX` matches as it is, as placeholders and URLs are"),
		boolFlag(category, "no-protect", &o.NoProtect,
			"give the model each line as it stands, and neither correct nor check what it writes"),
	}
}

func repeatedFlag(category, name string, dst *[]string, usage string) ucli.Flag {
	usage += "; may be repeated"
	return &ucli.GenericFlag{Category: category, Name: name, Value: (*valueList)(dst), Usage: usage}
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
		boolFlag(category, "check", &s.check, "change nothing, and exit with code 3 if --output is not up to date"),
		boolFlag(category, "restart", &s.job.Restart, "drop what an unfinished job has saved for --output"),
		sizeFlag(category, "batch", &o.Batch, "to suit the provider", "run `N` sentences together"),
		sizeFlag(category, "threads", &o.Threads, "all cores", "run `N` batches at once on the CPU"),
		textFlag(category, "provider", &o.Provider, "`NAME`: cpu, cuda, tensorrt, coreml, directml or webgpu"),
		intFlag(category, "device", &o.Device, "use GPU number `N`"),
		boolFlag(category, "tf32", &o.TF32, "let cuda and tensorrt multiply faster and less exactly"),
		runtimeFlag(&o.Runtime),
		boolFlag(category, "verbose", &s.verbose, "show which operators run where"),
	}
	return append(flags, outcomeFlags(category, &s.job, &s.report)...)
}

// outcomeFlags are the flags that infer shares with merge.
func outcomeFlags(category string, job *infer.Job, report *jobreport.Options) []ucli.Flag {
	return []ucli.Flag{
		boolFlag(category, "overwrite", &job.Overwrite, "replace an output whole, even if it has a person's work"),
		boolFlag(category, "retranslate", &job.Retranslate, "translate again what nmtx wrote and nobody has edited"),
		boolFlag(category, "strict", &report.Strict, "exit with code 3 if any line is flagged or skipped"),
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

// complete sets what no flag stores directly: the inputs, the columns, the streams, the output's format and the shard.
func (s *inferSettings) complete(c *ucli.Context) error {
	j := &s.job
	j.Spell = useFlagNames(c, inferFlagNames)
	j.Inputs = append(j.Inputs, c.Args().Slice()...)
	if len(s.columns) > 0 {
		j.Column, j.MoreColumns = s.columns[0], s.columns[1:]
	}
	if len(s.addedColumns) > 0 {
		j.AddColumn, j.MoreAddColumns = s.addedColumns[0], s.addedColumns[1:]
	}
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
	if s.reads(document.Keyed) {
		tuneCollector(100) // an app's entries have many pointers
	} else {
		tuneCollector(smallHeap)
	}
	targets, err := s.findTargets(c)
	if err != nil {
		return err
	}
	s.options.MemoryNamesLanguages = len(targets) > 1
	var toReview error
	for _, target := range targets {
		err := s.translate(c, target)
		if errors.Is(err, jobreport.ErrToReview) {
			toReview = err // the other languages are still written
		} else if err != nil {
			return err
		}
	}
	return toReview
}

// jobRunner is a model that is loaded, or one that a job loads if it needs it.
type jobRunner interface {
	Languages() (source, target string)
	Run(context.Context, infer.Job) (infer.Summary, error)
}

// translate runs the job for one target language.
func (s *inferSettings) translate(c *ucli.Context, target targetLanguage) error {
	job, options, report := s.job, s.options, jobreport.New(c.App.ErrWriter, s.report)
	options.Warn = func(message string) { report.Note("warning: " + message) }
	defer report.Close()
	if target.lacksFormality {
		options.Formality = ""
		options.Warn("--formality does not apply to " + target.code + ", whose model has not learned it")
	}
	if s.check {
		return s.checkOutput(c, &job, report, target)
	}
	var translator jobRunner
	if job.Output != "" && !s.verbose {
		deferred, err := infer.Defer(target.models, options)
		if err != nil {
			return err
		}
		translator = deferred
	} else {
		loaded, err := infer.OpenChain(target.models, options)
		if err != nil {
			return err
		}
		defer func() { _ = loaded.Close() }()
		if err := s.showPlacements(c, loaded); err != nil {
			return err
		}
		translator = loaded
	}
	from, to := translator.Languages()
	if err := s.aim(&job, report, target, from, to); err != nil {
		return err
	}
	if len(job.Inputs) == 0 && progress.IsTerminal(job.Stdin) {
		report.Note("Type a sentence and press Enter; Ctrl-D ends.")
	}
	if job.Output == "" && !job.JSON && progress.IsTerminal(job.Stdout) && s.reads(document.IsBinary) {
		return usageErrorf(c, "a terminal cannot show such a document; give --output")
	}
	if job.Output != "" && !mayBlock(job.Output) {
		saveBeforeExit()
	}
	summary, err := translator.Run(c.Context, job)
	if err != nil {
		return err
	}
	return report.End(&job, summary)
}

// reads reports whether a file that the user has named has a format of some kind.
func (s *inferSettings) reads(isOfKind func(format string) bool) bool {
	return isOfKind(s.job.InputFormat) || slices.ContainsFunc(s.job.Inputs, func(path string) bool {
		format, _ := document.FormatOf(path)
		return s.job.InputFormat == "" && isOfKind(format)
	})
}

// checkOutput compares the output for one target language with the input.
func (s *inferSettings) checkOutput(
	c *ucli.Context, job *infer.Job, report *jobreport.Reporter, target targetLanguage,
) error {
	from, to := s.from, target.code
	if target.models != nil {
		model, err := infer.Defer(target.models, s.options)
		if err != nil {
			return err
		}
		from, to = model.Languages()
	}
	if err := s.aim(job, report, target, from, to); err != nil {
		return err
	}
	summary, err := job.Check(c.Context, from, to)
	if err != nil {
		return err
	}
	return report.EndCheck(job, summary)
}

// showPlacements shows which operators run where, if the user has asked for that.
func (s *inferSettings) showPlacements(c *ucli.Context, translator *infer.Translator) error {
	if !s.verbose {
		return nil
	}
	placements, err := translator.Placement(c.Context)
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(c.App.ErrWriter, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "What ran where, on a made-up batch of 8 sentences:")
	fmt.Fprintln(table, "provider\toperator\truns\ttime\tlargest result, bytes")
	for _, p := range placements {
		took := p.Time.Round(10 * time.Microsecond)
		fmt.Fprintf(table, "%s\t%s\t%d\t%v\t%d\n", p.Provider, p.Operator, p.Runs, took, p.Largest)
	}
	return table.Flush()
}
