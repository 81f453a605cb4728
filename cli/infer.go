package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	ucli "github.com/urfave/cli/v2"
	"golang.org/x/term"

	"nmtx/infer"
	"nmtx/internal/atomicfile"
)

func inferCommand() *ucli.Command {
	o := infer.Options{Provider: infer.CPU, LengthPenalty: new(1.0)}
	model, input, output, verbose := defaultModel, "", "", false
	reference, factors := "", map[string]string{}
	return &ucli.Command{
		Name:  "infer",
		Usage: "translate text, one line out for each line in",
		Description: `   echo "The cat sees the dog." | nmtx infer
   nmtx infer --model fast.onnx --input test.en --output test.fr
   echo "I saw the dog." | nmtx infer --tense imparfait`,
		Flags: []ucli.Flag{
			textFlag("", "model", &model, "`FILE` that nmtx export wrote"),
			unset("standard input", textFlag("", "input", &input, "`FILE` to translate")),
			unset("standard output", textFlag("", "output", &output, "`FILE` to write; it appears once it is complete")),
			encodingFlag(),
			sizeFlag("", "beam", &o.Beam, "5", "keep `N` hypotheses; 1 is greedy search"),
			floatFlag("", "length-penalty", o.LengthPenalty, "divide log-probabilities by the length to this `POWER`; more gives longer lines"),
			boolFlag("", "ban-unk", &o.BanUnknown, "never write <unk>"),
			boolFlag("", "replace-unk", &o.ReplaceUnknown, "write the source word attended to in place of <unk>"),
			&ucli.StringSliceFlag{
				Name: "tense", DefaultText: infer.TensePredicted, Action: func(c *ucli.Context, values []string) error { return readTenses(c, values, &o) },
				Usage: "`TENSE` for a model trained with --tense: predicted, none, oracle, a French tense, or VERB=TENSE for one verb",
			},
			textFlag("", "ref", &reference, "`FILE` of reference translations, for --tense oracle"),
			namedFlag("", "factor", "`NAME=FILE` with a label for each source token", func(name, path string) { factors[name] = path }),
			sizeFlag("", "batch", &o.Batch, "to suit the provider", "run `N` sentences together"),
			sizeFlag("", "threads", &o.Threads, "all cores", "run `N` batches at once on the CPU"),
			textFlag("", "provider", &o.Provider, "`NAME`: cpu, cuda, tensorrt, coreml, directml or webgpu"),
			intFlag("", "device", &o.Device, "use GPU number `N`"),
			runtimeFlag(&o.Runtime),
			boolFlag("", "verbose", &verbose, "show which operators run where"),
		},
		Action: func(c *ucli.Context) error {
			in, files := infer.Input{Reader: c.App.Reader, Name: standardInput, Encoding: c.String("encoding")}, openFiles{encoding: c.String("encoding")}
			defer files.close()
			if input != "" && input != "-" {
				in = files.open(input)
			}
			if in.Factors = map[string]infer.Input{}; reference != "" {
				in.Reference = new(files.open(reference))
			}
			for name, path := range factors {
				in.Factors[name] = files.open(path)
			}
			if files.err != nil {
				return files.err
			}
			o.Warn = func(message string) { fmt.Fprintln(c.App.ErrWriter, "warning:", message) }
			translator, err := infer.Open(model, o)
			if err != nil {
				return err
			}
			if verbose {
				if err := printPlacement(c, translator); err != nil {
					return err
				}
			}
			if file, ok := in.Reader.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
				fmt.Fprintln(c.App.ErrWriter, "Type a sentence and press Enter; Ctrl-D ends.")
			}
			defer func() { _ = translator.Close() }()
			translate := func(w io.Writer) error { return translator.Stream(c.Context, w, in) }
			if output == "" || output == "-" {
				return translate(c.App.Writer)
			}
			return atomicfile.Write(output, translate)
		},
	}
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

// openFiles keeps the files of a job, and the first error in opening them.
type openFiles struct {
	encoding string
	files    []*os.File
	err      error
}

func (f *openFiles) open(path string) infer.Input {
	file, err := os.Open(path)
	f.files, f.err = append(f.files, file), cmp.Or(f.err, err)
	return infer.Input{Reader: file, Name: path, Encoding: f.encoding}
}

func (f *openFiles) close() {
	for _, file := range f.files {
		_ = file.Close()
	}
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
