// Package comparecmd is the body of nmtx compare: it trains, exports, translates and scores several
// models on one corpus, to show what the embedding loss or the tense factor gains.
package comparecmd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"nmtx/cli/internal/exportcmd"
	"nmtx/infer"
	"nmtx/internal/atomicfile"
	"nmtx/internal/lines"
	"nmtx/internal/modelfile"
	"nmtx/internal/score"
	"nmtx/internal/token/codec"
	"nmtx/models/vocab"
	"nmtx/train"
)

// Options says what to compare.
type Options struct {
	// Train holds what all rows share. Its Run is the folder for everything, and its EmbForm and
	// EmbWeight are those of nmtx's own row. PretrainEpochs unset means seven ninths of the epochs.
	// Patience ends the runs from random weights early, and takes no epoch from those that follow pre-training.
	// With Tense set, a model with that factor is compared with one without, and all else is as given.
	// Its Note and Progress serve the whole comparison.
	Train train.Options
	// TestSource and TestTarget are what is scored. Both empty: the validation files.
	TestSource, TestTarget string
	Infer                  infer.Options
	Score                  score.Options
}

// baselineRow is the index of the row that the others are tested against.
const baselineRow = 0

// row is one of the systems that are compared, and a row of the report's table.
type row struct {
	Title string
	// name names the file of the row's translations, and run the run folder whose model makes them.
	name, run string

	// loss is the training loss, or empty if another row trains the run. embForm, if set, replaces Train.EmbForm.
	loss, embForm string
	// fromScratch trains the run from random weights, and not from the shared pre-training.
	fromScratch bool

	// These are as in infer.Options.
	banUnknown, replaceUnknown bool
	tense                      string

	// translations holds the words of each translated line.
	translations [][]string
	// log covers all its epochs, pre-training included.
	log []train.Validation
}

// comparison is the work in progress.
type comparison struct {
	Options
	rows []*row
	// sources and references are the lines of the test files.
	sources, references []string
	// allLines holds the index of every test line.
	allLines []int
	// sourceWords and referenceWords hold the words of those lines, as the runs tokenize them.
	sourceWords, referenceWords [][]string
	// vocabulary is the target vocabulary. It is nil for a model with subwords, which has no unknown words.
	vocabulary *vocab.Vocab
}

// Run does what is not done yet, writes report.md and report.html, and returns the Markdown.
func Run(ctx context.Context, o Options) (string, error) {
	c := &comparison{Options: o}
	if err := c.prepare(ctx); err != nil {
		return "", err
	}
	compare := c.compareLosses
	if o.Train.Tense {
		compare = c.compareTenses
	}
	report, err := compare(ctx)
	if err != nil {
		return "", err
	}
	markdown := report.markdown()
	if err := writeText(c.path(markdownFile), markdown); err != nil {
		return "", err
	}
	return markdown, atomicfile.Write(c.path(htmlFile), report.writeHTML)
}

func (c *comparison) path(name string) string { return filepath.Join(c.Train.Run, name) }

func writeText(path, content string) error {
	return atomicfile.Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	})
}

// prepare completes the options and reads the test files. It finds every fault that it can before hours of training.
func (c *comparison) prepare(ctx context.Context) error {
	t := &c.Train
	hasTest := c.TestSource != "" && c.TestTarget != ""
	usesValidation := c.TestSource == "" && c.TestTarget == "" && t.ValidSource != "" && t.ValidTarget != ""
	switch {
	case t.Corpus == "" && (t.Source == "" || t.Target == ""):
		return errors.New("compare needs a corpus: give --src and --tgt, or --corpus")
	case !hasTest && !usesValidation:
		return errors.New(
			"compare needs pairs to score: give --test-src and --test-tgt, or --valid-src and --valid-tgt")
	}
	if !t.Tense && (t.PretrainEpochs == train.Unset || t.PretrainEpochs == 0) {
		t.PretrainEpochs = max(t.Epochs*7/9, 1)
	}
	// Every setting is pinned, so that a row that is resumed cannot differ from one that is new.
	config, err := train.Resolve(*t, train.Facts{}, nil)
	if err != nil {
		return err
	}
	t.Pin(config)
	if c.TestSource == "" {
		c.TestSource, c.TestTarget = t.ValidSource, t.ValidTarget
		t.Note("no --test-src and --test-tgt: scoring the validation files")
	}
	c.sources, err = lines.ReadLines(c.TestSource, t.Encoding)
	if err != nil {
		return err
	}
	c.references, err = lines.ReadLines(c.TestTarget, t.Encoding)
	if err != nil {
		return err
	}

	// Scoring the sources as if they were translations finds unequal files, and faults in the options of scoring.
	c.Score.Tokenizer = "none"
	c.Score.Lang = t.TargetLang
	references := score.Text{Name: c.TestTarget, Lines: c.references}
	sources := score.Text{Name: c.TestSource, Lines: c.sources}
	if _, err := score.Lines(ctx, references, []score.Text{sources}, c.Score); err != nil {
		return err
	}
	_, err = infer.LoadRuntime(c.Infer.Runtime)
	return err
}

// runOptions returns the options that every run starts from, for the run with that name.
func (c *comparison) runOptions(run string) train.Options {
	o := c.Train
	o.Run = c.path(run)
	o.PretrainEpochs = 0
	o.ValidBLEU = true
	return o
}

// trainRun brings a run to its end, and returns its log.
func trainRun(ctx context.Context, o train.Options) ([]train.Validation, error) {
	o.Note("== " + o.Run)
	if err := train.Run(ctx, o); err != nil {
		return nil, err
	}
	log, err := train.Log(o.Run)
	if err != nil {
		return nil, err
	}
	if len(log) > o.Epochs || len(log) < o.Epochs && o.Patience == 0 {
		return nil, fmt.Errorf("%s has had %d epochs, and this comparison gives it %d; choose another --run",
			o.Run, len(log), o.Epochs)
	}
	return log, nil
}

func (c *comparison) modelPath(run string) string { return c.path(run + ".onnx") }

// trainRow trains and exports a row's run, and appends the run's log to the row's.
func (c *comparison) trainRow(ctx context.Context, r *row, o train.Options) error {
	log, err := trainRun(ctx, o)
	if err != nil {
		return err
	}
	r.log = append(r.log, log...)
	return exportcmd.Export(ctx, exportcmd.Options{
		Run:     o.Run,
		Path:    c.modelPath(r.run),
		Runtime: c.Infer.Runtime,
		Note:    func(string) {},
	})
}

// tokenizeTest tokenizes the test pairs as a run did, and writes the references' words to a file.
// It returns that run's checkpoint.
func (c *comparison) tokenizeTest(run string) (*train.Checkpoint, error) {
	checkpoint, err := train.Load(c.path(run))
	if err != nil {
		return nil, err
	}
	if !checkpoint.Text.Subwords && checkpoint.Text.TargetPieces == nil {
		c.vocabulary = checkpoint.Target
	}
	coder, err := codec.New(checkpoint.Text)
	if err != nil {
		return nil, err
	}
	for i, reference := range c.references {
		source, target := coder.Words(c.sources[i], reference)
		c.allLines = append(c.allLines, i)
		c.sourceWords = append(c.sourceWords, source)
		c.referenceWords = append(c.referenceWords, target)
	}
	return checkpoint, writeLines(c.path(referenceFile), c.referenceWords)
}

func writeLines(path string, sentences [][]string) error {
	var content strings.Builder
	for _, words := range sentences {
		content.WriteString(strings.Join(words, " ") + "\n")
	}
	return writeText(path, content.String())
}

// translate gives a row its translations of some of the test lines, and writes them to the row's file.
func (c *comparison) translate(ctx context.Context, r *row, lines []int) error {
	o := c.Infer
	o.BanUnknown = r.banUnknown
	model, err := modelfile.ReadInfo(c.modelPath(r.run))
	if err != nil {
		return err
	}
	o.ReplaceUnknown = r.replaceUnknown || model.Text.CopiesUnknown // which NoProtect would turn off
	o.Tense = r.tense
	o.Threads = c.Train.Threads
	o.NoProtect = true // the models are compared by what they write themselves
	o.NoSplit = true   // a test line stays one sentence, as a line of training does
	translator, err := infer.Open(c.modelPath(r.run), o)
	if err != nil {
		return err
	}
	defer func() { _ = translator.Close() }()
	var input []infer.Line
	for _, i := range lines {
		input = append(input, infer.Line{Text: c.sources[i], Reference: c.references[i]})
	}
	translations, err := translator.TranslateLines(ctx, input)
	if err != nil {
		return err
	}
	for _, t := range translations {
		r.translations = append(r.translations, t.Words)
	}
	return writeLines(c.translationsPath(r), r.translations)
}

// score scores rows on some of the test lines, and tests each against the first.
func (c *comparison) score(ctx context.Context, rows []*row, lines []int, o score.Options) (*score.Report, error) {
	selectLines := func(name string, sentences [][]string) score.Text {
		selected := score.Text{Name: name}
		for _, i := range lines {
			selected.Lines = append(selected.Lines, strings.Join(sentences[i], " "))
		}
		return selected
	}
	var systems []score.Text
	for _, r := range rows {
		systems = append(systems, selectLines(r.name, r.translations))
	}
	return score.Lines(ctx, selectLines(c.TestTarget, c.referenceWords), systems, o)
}
