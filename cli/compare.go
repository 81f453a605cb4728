package cli

import (
	"io"
	"path/filepath"
	"slices"

	ucli "github.com/urfave/cli/v2"

	"nmtx/cli/internal/comparecmd"
	"nmtx/cli/internal/progress"
	"nmtx/internal/score"
	"nmtx/train"
)

func compareCommand() *ucli.Command {
	o := comparecmd.Options{Train: train.Defaults(), Score: score.Options{Seed: 1}}
	o.Train.Run = "compare"
	o.Train.Preset = train.PresetPaper
	o.Train.Epochs = 9
	o.Train.Loss = train.LossBoth

	// Each of these flags of train would give the rows different numbers of updates, needs labels for the test files,
	// is always on, or serves only one run.
	leftOut := []string{
		"init", "offline", "no-fine-tuning", "freeze", "keep", "preset", "steps",
		"factor", "valid-factor", "mix-factor", "valid-bleu", "mpi",
	}
	flags := slices.DeleteFunc(trainFlags(&o.Train), func(f ucli.Flag) bool {
		return slices.Contains(leftOut, f.Names()[0])
	})
	const scoring = "Scoring"
	return &ucli.Command{
		Name:  "compare",
		Usage: "see whether the embedding loss, or predicting tenses, pays off on a corpus",
		Description: `It trains, exports, translates and scores a baseline, two controls, the paper's strategies and
nmtx's own, which --loss, --emb-form and --emb-weight set. It prints a table, and writes report.md and
report.html. The preset is paper, with 9 epochs, of which --pretrain-epochs is 7/9 unless given.
With --patience, the runs from random weights end once their validation loss stops falling.
The same command run again resumes.
With --tense it compares a model that is told the French tenses with one that is not; --loss is then ent.

   nmtx compare --src train.en --tgt train.fr --test-src test.en --test-tgt test.fr --dim 256 --tgt-vocab 1000`,
		Flags: append(flags,
			input(unset("the validation file",
				textFlag(scoring, "test-src", &o.TestSource, "`FILE` of sentences to translate"))),
			input(textFlag(scoring, "test-tgt", &o.TestTarget, "`FILE` of their reference translations")),
			sizeFlag(scoring, "beam", &o.Infer.Beam, "5", "keep `N` hypotheses"),
			textFlag(scoring, "wordnet", &o.Score.WordNet, "`FOLDER` of WordNet, for METEOR's English synonyms"),
			input(textFlag(scoring, "function-words", &o.Score.FunctionWords, "`FILE` of METEOR's function words")),
			runtimeFlag(&o.Infer.Runtime),
		),
		Before: func(c *ucli.Context) error {
			if err := applyConfig(c); err != nil {
				return err
			}
			files := filesOf(c)
			files.writesRun = true
			runs, reports := comparecmd.Outputs(o.Train.Run, o.Train.Tense)
			for _, run := range runs {
				files.addRun("--run", run)
			}
			for _, report := range reports {
				files.Write("--run", report)
			}
			return nil
		},
		Action: func(c *ucli.Context) error {
			if o.Train.Tense && !c.IsSet("loss") {
				o.Train.Loss = train.LossEntropy
			}
			display := progress.New(c.App.ErrWriter)
			defer display.Close()
			showTraining(c, display, &o.Train)
			markdown, err := comparecmd.Run(c.Context, o)
			if err != nil {
				return err
			}
			display.Printf("wrote %s", filepath.Join(o.Train.Run, "report.html"))
			_, err = io.WriteString(c.App.Writer, markdown)
			return err
		},
	}
}
