package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"strings"
	"syscall"

	ucli "github.com/urfave/cli/v2"

	"nmtx/cli/internal/progress"
	"nmtx/internal/cluster/launcher"
	"nmtx/models/arch"
	"nmtx/train"
)

func trainCommand() *ucli.Command {
	o := train.Defaults()
	return &ucli.Command{
		Name:  "train",
		Usage: "learn a model from a parallel corpus",
		Description: `It chooses a model and a recipe that suit the corpus, or with --init fine-tunes a model.
Any flag overrides that choice. The same command run again resumes, and Ctrl-C saves first.
Without a corpus it trains a small model on a built-in sample.

   nmtx train --src train.en --tgt train.fr
   nmtx train --init en-pt --corpus memory.tmx
   nmtx train --init t5 --corpus pairs.tsv --tense --formality
   mpirun -n 8 nmtx train --src big.en --tgt big.fr --mpi
   nmtx train --corpus pairs.csv --src-column english --tgt-column french
   nmtx train --src train.en --tgt train.fr --preset paper --tgt-vocab 1000 \
      --loss ent+emb --pretrain-epochs 7 --epochs 9`,
		Flags: trainFlags(&o),
		Before: func(c *ucli.Context) error {
			filesOf(c).writesRun = true
			return applyConfig(c)
		},
		Action: func(c *ucli.Context) error {
			display := progress.New(c.App.ErrWriter)
			defer display.Close()
			showTraining(c, display, &o)
			if c.Bool("no-fine-tuning") {
				if o.Init == "" || o.Preset != "" {
					return usageErrorf(c, "--no-fine-tuning needs --init, and no --preset")
				}
				o.Preset = train.PresetPaper
			}
			var err error
			if o.Init, err = resolveModel(c, o.Init); err != nil {
				return err
			}
			if o.MPI {
				// A rank may get SIGTERM twice: from the scheduler, and through its launcher.
				signal.Notify(make(chan os.Signal, 1), syscall.SIGTERM)
				saveBeforeExit()
			}
			err = train.Run(c.Context, o)
			rank, _ := launcher.Process(os.Getenv)
			if isWorker := o.MPI && rank > 0; isWorker && err == nil || errors.Is(err, launcher.ErrTold) {
				c.App.ErrWriter = io.Discard
				return err
			}
			if err != nil {
				return err
			}
			display.Printf("done; next: nmtx export model.onnx --run %s", o.Run)
			return nil
		},
	}
}

// trainFlagNames has the fields of train.Options whose flags do not follow from their names.
var trainFlagNames = flagNames{
	"RegMean": "regmean", "Rate": "lr", "Tied": "tie-weights", "FeedForward": "ff-dim", "Weights": "weight",
	"Factors": "factor", "Factor.ValidLabels": "valid-factor",
	"Mixed.Corpus": "mix", "Mixed.Source": "mix-src", "Mixed.Target": "mix-tgt", "Mixed.Labels": "mix-factor",
}

func trainFlags(o *train.Options) []ucli.Flag {
	return slices.Concat(
		trainDataFlags(o), trainMixFlags(o), trainModelFlags(&o.Model), trainRecipeFlags(o), trainJobFlags(o))
}

func trainDataFlags(o *train.Options) []ucli.Flag {
	const data = "Data"
	return slices.Concat([]ucli.Flag{
		input(textFlag(data, "src", &o.Source, "`FILE` of source sentences, one a line")),
		input(textFlag(data, "tgt", &o.Target, "`FILE` of their translations")),
		input(unset("some pairs are held out",
			textFlag(data, "valid-src", &o.ValidSource, "`FILE` of source sentences for validation"))),
		input(textFlag(data, "valid-tgt", &o.ValidTarget, "`FILE` of their translations")),
		corpusFlag(data, &o.Corpus, &o.MoreCorpus),
		input(textFlag(data, "valid-corpus", &o.ValidCorpus, "such a `FILE` for validation")),
	}, tableFlags(data, &o.Table), []ucli.Flag{
		namedInput(namedFlag(data, "factor", "`NAME=FILE` with a label for each source token",
			func(name, path string) { factorNamed(o, name).Labels = path })),
		namedInput(namedFlag(data, "valid-factor", "`NAME=FILE` with the same for --valid-src",
			func(name, path string) { factorNamed(o, name).ValidLabels = path })),
		unset("UTF-8", textFlag(data, "encoding", &o.Encoding, "`NAME` of those files' encoding, such as latin1")),
		input(unset("learned",
			textFlag(data, "vectors", &o.Vectors, "`FILE` of target word vectors, for the embedding loss"))),
	})
}

// corpusFlag may be repeated. It stores the first value in *first, and the others in *more.
func corpusFlag(category string, first *string, more *[]string) ucli.Flag {
	all := new(valueList)
	return input(&ucli.GenericFlag{
		Category: category,
		Name:     "corpus",
		Value:    all,
		Usage:    "`FILE` with both languages (a table, TMX, PO, XLIFF, Qt), or an app's folder; may be repeated",
		Action: func(*ucli.Context, any) error {
			*first, *more = (*all)[0], (*all)[1:]
			return nil
		},
	})
}

// factorNamed returns one of o's factors, and adds it if it is new.
func factorNamed(o *train.Options, name string) *train.Factor {
	i := slices.IndexFunc(o.Factors, func(f train.Factor) bool { return f.Name == name })
	if i < 0 {
		i = len(o.Factors)
		o.Factors = append(o.Factors, train.Factor{Name: name})
	}
	return &o.Factors[i]
}

// trainModelFlags makes a flag of each field of the model's settings, from its tags.
func trainModelFlags(model *train.Model) []ucli.Flag {
	var flags []ucli.Flag
	for _, field := range model.Fields() {
		flags = append(flags, modelFlag(field))
	}
	return flags
}

// byPreset is the default, in the help, of a setting that depends on the preset.
const byPreset = "by the preset"

// modelFlag returns the flag of one of the model's settings.
func modelFlag(field arch.Field) ucli.Flag {
	const model = "Model"
	usage := quoteValueName(field.Help)
	switch dst := field.Value.(type) {
	case *bool:
		return boolFlag(model, field.Name, dst, field.Help)
	case *string:
		if strings.HasSuffix(field.Name, "-lang") {
			field.Default = "that of --init, or as the text reads"
		}
		return unset(cmp.Or(field.Default, byPreset), textFlag(model, field.Name, dst, usage))
	}
	return settingFlag(model, field.Name, field.Value, byPreset, usage)
}

// settingFlag returns a flag for a number that stays unset without it. defaultText says what happens then.
func settingFlag(category, name string, dst any, defaultText, usage string) ucli.Flag {
	switch dst := dst.(type) {
	case *int:
		flag := intFlag(category, name, dst, usage)
		flag.DefaultText = defaultText
		return flag
	case *float64:
		return &ucli.Float64Flag{
			Category: category, Name: name, Destination: dst, Value: *dst, DefaultText: defaultText, Usage: usage,
		}
	case *uint64:
		return &ucli.Uint64Flag{
			Category: category, Name: name, Destination: dst, Value: *dst, DefaultText: defaultText, Usage: usage,
		}
	}
	panic(fmt.Sprintf("no flag can set %s, which is a %T", name, dst))
}

var wordInCapitals = regexp.MustCompile(`\b[A-Z]+\b`)

// quoteValueName puts back quotes, which a struct tag cannot hold, around the first word in capitals.
// The help then shows that word as the flag's value.
func quoteValueName(help string) string {
	at := wordInCapitals.FindStringIndex(help)
	if at == nil {
		return help
	}
	start, end := at[0], at[1]
	return help[:start] + "`" + help[start:end] + "`" + help[end:]
}

func trainRecipeFlags(o *train.Options) []ucli.Flag {
	const recipe = "Recipe"
	text := func(name string, dst *string, defaultText, usage string) ucli.Flag {
		return unset(cmp.Or(*dst, defaultText), textFlag(recipe, name, dst, usage))
	}
	number := func(name string, dst any, defaultText, usage string) ucli.Flag {
		return settingFlag(recipe, name, dst, defaultText, usage)
	}
	return []ucli.Flag{
		configFlag(recipe),
		text("preset", &o.Preset, "auto", "`NAME` of a model and recipe: auto, tiny, small, base or paper"),
		text("init", &o.Init, "none", "`MODEL` to fine-tune: two languages such as en-pt, a run or a model.onnx"),
		boolFlag(recipe, "offline", new(bool), "never fetch the model of --init"),
		boolFlag(recipe, "no-fine-tuning", new(bool),
			"go on from --init with its vocabularies and the paper's recipe, as --preset paper does"),
		text("freeze", &o.Freeze, byPreset,
			"`PARTS` of --init that do not learn, with commas: embeddings, biases, encoder, decoder, or none"),
		number("keep", &o.Keep, byPreset, "`SHARE` of the weights of --init in the result, against forgetting"),
		boolFlag(recipe, "regmean", &o.RegMean,
			"spend --keep only where general text needs it; on for Firefox's models"),
		text("loss", &o.Loss, "ent", "`LOSS`: ent (cross-entropy), emb (embedding distances) or ent+emb"),
		text("emb-form", &o.EmbForm, "nearest",
			"`FORM` of the embedding loss: nearest, paper for its equation 12, or unit for that on unit vectors"),
		amountFlag(recipe, "emb-weight", &o.EmbWeight, "to suit the form", "`FACTOR` of the embedding loss"),
		text("tense-labels", &o.TenseLabels, "mixed",
			"`KIND` of tenses to train on: oracle, predicted, or mixed for both and none"),
		number("pretrain-epochs", &o.PretrainEpochs, "0", "use ent for the first `N` of the epochs"),
		text("optimizer", &o.Optimizer, byPreset,
			"`NAME`: adam, muon, or relative for Adam with steps in proportion to the weights of --init"),
		number("lr", &o.Rate, byPreset, "highest learning `RATE`"),
		number("warmup", &o.Warmup, byPreset, "raise the rate from zero over `N` updates"),
		text("schedule", &o.Schedule, byPreset, "`KIND` of fall in the rate: plateau, linear or inverse-sqrt"),
		number("batch", &o.Batch, byPreset, "`N` sentences in a batch"),
		number("batch-tokens", &o.BatchTokens, byPreset, "`N` tokens in a batch, in place of --batch"),
		number("accumulate", &o.Accumulate, "1 for each rank", "make an update of `N` such batches"),
		number("valid-every", &o.ValidEvery, "an epoch", "validate after every `N` updates"),
		text("best-by", &o.BestBy, byPreset, "`MEASURE` by which validation keeps weights: loss or accuracy"),
		number("label-smoothing", &o.LabelSmoothing, byPreset, "`SHARE` of the target spread over all words"),
		number("average", &o.Average, "none", "keep a moving average of the weights, with a `DECAY` such as 0.999"),
		number("max-length", &o.MaxLength, byPreset, "drop pairs with over `N` tokens on a side"),
		number("clip", &o.Clip, "5", "greatest `LENGTH` of the gradient, 0 for any"),
		number("weight-decay", &o.WeightDecay, byPreset, "`FACTOR` by which the weights decay"),
		number("dropout", &o.Dropout, byPreset, "`SHARE` of activations dropped"),
		number("word-dropout", &o.WordDropout, byPreset, "`SHARE` of the tokens that are read as <unk>"),
		number("seed", &o.Seed, "1", "seed `N` of all randomness"),
	}
}

func trainJobFlags(o *train.Options) []ucli.Flag {
	const job = "Job"
	return []ucli.Flag{
		outputRun(textFlag(job, "run", &o.Run, "`FOLDER` for the checkpoints and the log")),
		settingFlag(job, "epochs", &o.Epochs, byPreset, "`N` passes over the corpus, pre-training included"),
		sizeFlag(job, "steps", &o.Steps, "no limit", "stop after `N` updates in all"),
		settingFlag(job, "patience", &o.Patience, byPreset, "stop after `N` validations without a new best"),
		boolFlag(job, "valid-bleu", &o.ValidBLEU, "also report the BLEU of greedy translations at each validation"),
		sizeFlag(job, "threads", &o.Threads, "all cores", "use `N` threads"),
		boolFlag(job, "mpi", &o.MPI, "train one model on all the ranks that mpirun or srun has started"),
		optionalBoolFlag(job, "blocks", &o.Blocks, "if it is large",
			"tokenize the corpus into blocks on disk; --blocks=false holds it in memory"),
		unset(byPreset, textFlag(job, "precision", &o.Precision, "`TYPE` of the products: fp32 or bf16")),
		&ucli.DurationFlag{
			Category:    job,
			Name:        "save-every",
			Destination: &o.SaveEvery,
			Value:       o.SaveEvery,
			Usage:       "longest `TIME` without a checkpoint",
		},
	}
}

// showTraining sends a run's notes, progress and validations to the display, and tells the run which flags are set.
func showTraining(c *ucli.Context, display *progress.Display, o *train.Options) {
	o.Given = c.LocalFlagNames()
	o.Spell = useFlagNames(c, trainFlagNames)
	o.Note = func(message string) { display.Printf("%s", message) }
	o.Progress = func(p train.Progress) {
		saveBeforeExit() // a corpus from a pipe has been read by now
		display.Update(p.Step, p.Steps, p.Left, "epoch %d/%d, loss %.3f, %.0f tokens/s",
			p.Epoch, p.Epochs, p.Loss, p.TokensPerSecond)
	}
	o.Validated = func(v train.Validation) {
		mark := ""
		if v.Best && v.Step > 0 {
			mark = " (best)"
		}
		if v.ValidBLEU != nil {
			mark += fmt.Sprintf(", BLEU %.2f", *v.ValidBLEU)
		}
		if v.ValidChrF != nil {
			mark += fmt.Sprintf(", chrF %.2f", *v.ValidChrF)
		}
		if v.Step == 0 {
			display.Printf("before training: %s loss %.4f in validation%s", v.Loss, v.ValidLoss, mark)
			return
		}
		display.Printf("epoch %d, step %d: %s loss %.4f in training, %.4f in validation%s, %.0f tokens/s",
			v.Epoch, v.Step, v.Loss, v.TrainLoss, v.ValidLoss, mark, v.TokensPerSecond)
	}
}
