package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"slices"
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
		Description: `The same command run again resumes, and Ctrl-C saves first.
Without a corpus it trains a small model on a built-in sample.

   nmtx train --src train.en --tgt train.fr --preset auto
   nmtx train --init base --corpus memory.tmx
   mpirun -n 8 nmtx train --src big.en --tgt big.fr --preset auto --mpi
   nmtx train --corpus pairs.csv --src-column english --tgt-column french
   nmtx train --src train.en --tgt train.fr --tgt-vocab 1000 --run small \
      --loss ent+emb --pretrain-epochs 7 --epochs 9`,
		Flags: trainFlags(&o),
		Before: func(c *ucli.Context) error {
			filesOf(c).writesRun = true
			return applyConfig(c)
		},
		Action: func(c *ucli.Context) error {
			display := progress.New(c.App.ErrWriter)
			defer display.Close()
			showTraining(display, &o)
			o.Given = c.LocalFlagNames()
			if o.MPI {
				// A rank may get SIGTERM twice: from the scheduler, and through its launcher.
				signal.Notify(make(chan os.Signal, 1), syscall.SIGTERM)
				saveBeforeExit()
			}
			err := train.Run(c.Context, o)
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

func trainFlags(o *train.Options) []ucli.Flag {
	return slices.Concat(
		trainDataFlags(o), trainMixFlags(o), trainModelFlags(&o.Model), trainRecipeFlags(o), trainJobFlags(o))
}

func trainDataFlags(o *train.Options) []ucli.Flag {
	const data = "Data"
	table := &o.Table
	return []ucli.Flag{
		input(textFlag(data, "src", &o.Source, "`FILE` of source sentences, one a line")),
		input(textFlag(data, "tgt", &o.Target, "`FILE` of their translations")),
		input(unset("some pairs are held out",
			textFlag(data, "valid-src", &o.ValidSource, "`FILE` of source sentences for validation"))),
		input(textFlag(data, "valid-tgt", &o.ValidTarget, "`FILE` of their translations")),
		input(textFlag(data, "corpus", &o.Corpus,
			"one `FILE` with both languages: TSV, CSV, JSON lines, TMX, PO or XLIFF")),
		input(textFlag(data, "valid-corpus", &o.ValidCorpus, "such a `FILE` for validation")),
		unset("as its name ends",
			textFlag(data, "corpus-format", &table.Format, "`FORMAT`: tsv, csv, jsonl, tmx, po or xliff")),
		unset("the language's, or 1", textFlag(data, "src-column", &table.SourceColumn,
			"`COLUMN` of the source: a title, a number or a JSON field")),
		unset("the language's, or 2", textFlag(data, "tgt-column", &table.TargetColumn, "`COLUMN` of the target")),
		headerFlag(data, &table.Header),
		delimiterFlag(data, &table.Delimiter),
		namedInput(namedFlag(data, "factor", "`NAME=FILE` with a label for each source token",
			func(name, path string) { factorNamed(o, name).Labels = path })),
		namedInput(namedFlag(data, "valid-factor", "`NAME=FILE` with the same for --valid-src",
			func(name, path string) { factorNamed(o, name).ValidLabels = path })),
		unset("UTF-8", textFlag(data, "encoding", &o.Encoding, "`NAME` of those files' encoding, such as latin1")),
		input(unset("learned",
			textFlag(data, "vectors", &o.Vectors, "`FILE` of target word vectors, for the embedding loss"))),
	}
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
	for _, field := range (*arch.Settings)(model).Fields() {
		flags = append(flags, settingFlag("Model", field))
	}
	return flags
}

// settingFlag only shows the default. The field stays zero, so that a run can still inherit it from --init.
func settingFlag(category string, field arch.Field) ucli.Flag {
	usage := quoteValueName(field.Help)
	switch dst := field.Value.(type) {
	case *bool:
		return boolFlag(category, field.Name, dst, field.Help)
	case *string:
		return unset(field.Default, textFlag(category, field.Name, dst, usage))
	case *int:
		if field.Default == "" {
			return intFlag(category, field.Name, dst, usage)
		}
		return sizeFlag(category, field.Name, dst, field.Default, usage)
	case *float64:
		if field.Default == "" {
			return floatFlag(category, field.Name, dst, usage)
		}
		return amountFlag(category, field.Name, dst, field.Default, usage)
	}
	panic(fmt.Sprintf("no flag can set %s, which is a %T", field.Name, field.Value))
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
	return []ucli.Flag{
		configFlag(recipe),
		unset("none", textFlag(recipe, "preset", &o.Preset,
			"`NAME` of a model and recipe: auto, tiny, small, base or paper; other flags override it")),
		textFlag(recipe, "loss", &o.Loss, "`LOSS`: ent (cross-entropy), emb (embedding distances) or ent+emb"),
		textFlag(recipe, "emb-form", &o.EmbForm,
			"`FORM` of the embedding loss: nearest, paper for its equation 12, or unit for that on unit vectors"),
		amountFlag(recipe, "emb-weight", &o.EmbWeight, "to suit the form", "`FACTOR` of the embedding loss"),
		unset("mixed", textFlag(recipe, "tense-labels", &o.TenseLabels,
			"`KIND` of tenses to train on: oracle, predicted, or mixed for both and none")),
		intFlag(recipe, "pretrain-epochs", &o.PretrainEpochs, "use ent for the first `N` of the epochs"),
		textFlag(recipe, "init", &o.Init,
			"start from another `RUN` or a float32 model.onnx; fine-tuning has defaults of its own"),
		boolFlag(recipe, "no-fine-tuning", &o.NoFineTuning,
			"go on from --init with its vocabularies, and the defaults of training from nothing"),
		unset("none; in fine-tuning, embeddings", textFlag(recipe, "freeze", &o.Freeze,
			"`PARTS` of --init that do not learn, with commas: embeddings, encoder, decoder, or none")),
		floatFlag(recipe, "keep", &o.Keep, "`SHARE` of the weights of --init in the result, against forgetting"),
		unset("adam", textFlag(recipe, "optimizer", &o.Optimizer,
			"`NAME`: adam, muon, or relative for Adam with steps in proportion to the weights of --init")),
		unset("plateau", textFlag(recipe, "schedule", &o.Schedule,
			"`KIND` of fall in the rate: plateau, linear or inverse-sqrt")),
		intFlag(recipe, "batch", &o.Batch, "`N` sentences in a batch"),
		intFlag(recipe, "batch-tokens", &o.BatchTokens, "`N` tokens in a batch, in place of --batch"),
		sizeFlag(recipe, "accumulate", &o.Accumulate, "1 for each rank", "make an update of `N` such batches"),
		sizeFlag(recipe, "valid-every", &o.ValidEvery, "an epoch", "validate after every `N` updates"),
		floatFlag(recipe, "label-smoothing", &o.LabelSmoothing,
			"`SHARE` of the target spread over all words, such as 0.1"),
		intFlag(recipe, "warmup", &o.Warmup, "raise the rate from zero over `N` updates"),
		floatFlag(recipe, "average", &o.Average, "keep a moving average of the weights, with a `DECAY` such as 0.999"),
		intFlag(recipe, "max-length", &o.MaxLength, "drop pairs with over `N` tokens on a side"),
		amountFlag(recipe, "lr", &o.Rate, "0.001", "highest learning `RATE`"),
		floatFlag(recipe, "clip", &o.Clip, "greatest `LENGTH` of the gradient, 0 for any"),
		floatFlag(recipe, "weight-decay", &o.WeightDecay, "`FACTOR` of the weights added to the gradient"),
		floatFlag(recipe, "dropout", &o.Dropout, "`SHARE` of activations dropped"),
		floatFlag(recipe, "word-dropout", &o.WordDropout, "`SHARE` of the tokens that are read as <unk>"),
		boolFlag(recipe, "random-factors", &o.RandomFactors, "start the labels' embeddings at random, not from zero"),
		&ucli.Uint64Flag{
			Category:    recipe,
			Name:        "seed",
			Destination: &o.Seed,
			Value:       o.Seed,
			Usage:       "seed `N` of all randomness",
		},
	}
}

func trainJobFlags(o *train.Options) []ucli.Flag {
	const job = "Job"
	return []ucli.Flag{
		outputRun(textFlag(job, "run", &o.Run, "`FOLDER` for the checkpoints and the log")),
		intFlag(job, "epochs", &o.Epochs, "`N` passes over the corpus, pre-training included"),
		sizeFlag(job, "steps", &o.Steps, "no limit", "stop after `N` updates in all"),
		intFlag(job, "patience", &o.Patience, "stop after `N` validations without a better loss"),
		boolFlag(job, "valid-bleu", &o.ValidBLEU, "also report the BLEU of greedy translations at each validation"),
		sizeFlag(job, "threads", &o.Threads, "all cores", "use `N` threads"),
		boolFlag(job, "mpi", &o.MPI, "train one model on all the ranks that mpirun or srun has started"),
		optionalBoolFlag(job, "blocks", &o.Blocks, "if it is large",
			"tokenize the corpus into blocks on disk; --blocks=false holds it in memory"),
		textFlag(job, "precision", &o.Precision, "`TYPE` of the products: fp32 or bf16"),
		&ucli.DurationFlag{
			Category:    job,
			Name:        "save-every",
			Destination: &o.SaveEvery,
			Value:       o.SaveEvery,
			Usage:       "longest `TIME` without a checkpoint",
		},
	}
}

// showTraining sends a run's notes, progress and validations to the display.
func showTraining(display *progress.Display, o *train.Options) {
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
