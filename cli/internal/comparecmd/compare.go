// Package comparecmd is the work of nmtx compare: it trains, exports, translates and scores several
// models on one corpus, to show what the embedding loss or the tense factor gains.
package comparecmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"nmtx/cli/internal/ship"
	"nmtx/infer"
	"nmtx/internal/score"
	"nmtx/internal/store/atomicfile"
	"nmtx/internal/text"
	"nmtx/internal/text/codec"
	"nmtx/models/vocab"
	"nmtx/train"
)

// Options says what to compare. Errors name a field by its flag.
type Options struct {
	// Train holds what all rows share. Its Run is the folder for everything, and its EmbForm and
	// EmbWeight are those of nmtx's own row. PretrainEpochs 0 means seven ninths of the epochs.
	// With Tense set, a model with that factor is compared with one without, and all else is as given.
	Train train.Options
	// TestSource and TestTarget are what is scored. Both empty: the validation files.
	TestSource, TestTarget string
	Infer                  infer.Options
	Score                  score.Options
}

// baselineRow is the one that the others are tested against.
const baselineRow = 0

// row is one line of the table.
type row struct {
	Title string
	// name is that of its translations' file, and run that of the run folder that made them.
	name, run    string
	loss, form   string // of the run, if this row trains it
	fromScratch  bool
	ban, replace bool
	tense        string

	words [][]string
	// log covers all its epochs, pre-training included.
	log []train.Validation
}

type comparison struct {
	Options
	rows                []*row
	sources, references []string
	// wanted is the references' words, and known the vocabulary. With subwords it is nil.
	wanted [][]string
	known  *vocab.Vocab
}

// Run does what is not done yet, writes report.md and report.html, and returns the Markdown.
func Run(ctx context.Context, o Options) (string, error) {
	c := &comparison{Options: o}
	if err := c.prepare(ctx); err != nil {
		return "", err
	}
	run := c.losses
	if o.Train.Tense {
		run = c.tenses
	}
	report, err := run(ctx)
	if err != nil {
		return "", err
	}
	markdown := report.markdown()
	return markdown, cmp.Or(writeText(c.path("report.md"), markdown), atomicfile.Write(c.path("report.html"), report.html))
}

func (c *comparison) path(name string) string { return filepath.Join(c.Train.Run, name) }

func writeText(path, content string) error {
	return atomicfile.Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	})
}

// prepare finds every fault that it can before hours of training.
func (c *comparison) prepare(ctx context.Context) (err error) {
	t := &c.Train
	if !t.Tense {
		t.PretrainEpochs = cmp.Or(t.PretrainEpochs, max(t.Epochs*7/9, 1))
	}
	switch {
	case t.Corpus == "" && (t.Source == "" || t.Target == ""):
		return errors.New("compare needs a corpus: give --src and --tgt, or --corpus")
	case (c.TestSource == "") != (c.TestTarget == "") || c.TestSource == "" && (t.ValidSource == "" || t.ValidTarget == ""):
		return errors.New("compare needs pairs to score: give --test-src and --test-tgt, or --valid-src and --valid-tgt")
	case !t.Tense && (t.PretrainEpochs < 1 || t.PretrainEpochs >= t.Epochs):
		return fmt.Errorf("--pretrain-epochs is %d; it must be at least 1 and less than --epochs (%d)", t.PretrainEpochs, t.Epochs)
	case c.TestSource == "":
		c.TestSource, c.TestTarget = t.ValidSource, t.ValidTarget
		t.Note("no --test-src and --test-tgt: scoring the validation files")
	}
	if c.sources, err = text.ReadLines(c.TestSource, t.Encoding); err != nil {
		return err
	}
	if c.references, err = text.ReadLines(c.TestTarget, t.Encoding); err != nil {
		return err
	}
	c.Score.Tokenizer, c.Score.Lang = "none", cmp.Or(t.TargetLang, "fr")
	if _, err := score.Lines(ctx, score.Text{Name: c.TestTarget, Lines: c.references}, []score.Text{{Name: c.TestSource, Lines: c.sources}}, c.Score); err != nil {
		return err
	}
	_, err = infer.LoadRuntime(c.Infer.Runtime)
	return err
}

// train brings a run to its end, and returns its log.
func (c *comparison) train(ctx context.Context, run string, change func(*train.Options)) ([]train.Validation, error) {
	o := c.Train
	o.Run, o.PretrainEpochs, o.ValidBLEU = c.path(run), 0, true
	change(&o)
	o.Note("== " + o.Run)
	if err := train.Run(ctx, o); err != nil {
		return nil, err
	}
	log, err := train.Log(o.Run)
	if err == nil && len(log) != o.Epochs {
		err = fmt.Errorf("%s has had %d epochs, and this comparison gives it %d; choose another --run", o.Run, len(log), o.Epochs)
	}
	return log, err
}

func (c *comparison) export(ctx context.Context, run string) error {
	return ship.Export(ctx, ship.Options{Run: c.path(run), Path: c.path(run + ".onnx"), Runtime: c.Infer.Runtime, Note: func(string) {}})
}

// readTest tokenizes the test pairs as a run did. It returns that run's model, and the sources' words.
func (c *comparison) readTest(run string) (model *train.Checkpoint, sources [][]string, err error) {
	if model, err = train.Load(c.path(run)); err != nil {
		return nil, nil, err
	}
	if !model.Text.Subwords {
		c.known = model.Target
	}
	coder, err := codec.New(model.Text)
	if err != nil {
		return nil, nil, err
	}
	for i, line := range c.references {
		source, target := coder.Words(c.sources[i], line)
		sources, c.wanted = append(sources, source), append(c.wanted, target)
	}
	return model, sources, writeLines(c.path("reference.txt"), c.wanted)
}

func writeLines(path string, sentences [][]string) error {
	var content strings.Builder
	for _, words := range sentences {
		content.WriteString(strings.Join(words, " ") + "\n")
	}
	return writeText(path, content.String())
}

func (c *comparison) allLines() []int {
	lines := make([]int, len(c.sources))
	for i := range lines {
		lines[i] = i
	}
	return lines
}

// translate fills in a row's words for some of the test lines.
func (c *comparison) translate(ctx context.Context, r *row, lines []int) error {
	o := c.Infer
	o.BanUnknown, o.ReplaceUnknown, o.Tense, o.Threads = r.ban, r.replace, r.tense, c.Train.Threads
	o.NoSplit = true // the test lines are cut as those of training are
	translator, err := infer.Open(c.path(r.run+".onnx"), o)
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
		r.words = append(r.words, t.Words)
	}
	return writeLines(c.path(r.name+".txt"), r.words)
}

// score scores rows on some of the test lines, each against the first.
func (c *comparison) score(ctx context.Context, rows []*row, lines []int, o score.Options) (*score.Report, error) {
	some := func(name string, sentences [][]string) score.Text {
		t := score.Text{Name: name}
		for _, i := range lines {
			t.Lines = append(t.Lines, strings.Join(sentences[i], " "))
		}
		return t
	}
	var systems []score.Text
	for _, r := range rows {
		systems = append(systems, some(r.name, r.words))
	}
	return score.Lines(ctx, some(c.TestTarget, c.wanted), systems, o)
}
