// Package compare is the work of nmtx compare: it trains, exports, translates and scores the
// strategies of arXiv 1807.11219's Table 3, nmtx's own, and two controls, on one corpus.
package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"nmtx/infer"
	"nmtx/internal/atomicfile"
	"nmtx/internal/codec"
	"nmtx/internal/score"
	"nmtx/internal/ship"
	"nmtx/internal/text"
	"nmtx/models/vocab"
	"nmtx/train"
)

// Options says what to compare. Errors name a field by its flag.
type Options struct {
	// Train holds what all rows share. Its Run is the folder for everything, and its EmbForm and
	// EmbWeight are those of nmtx's own row. PretrainEpochs 0 means seven ninths of the epochs.
	Train train.Options
	// TestSource and TestTarget are what is scored. Both empty: the validation files.
	TestSource, TestTarget string
	Infer                  infer.Options
	Score                  score.Options
}

// The runs that others build on.
const pretraining, baseline = "pretraining", "ent"

// row is one line of the table.
type row struct {
	Title string
	// name is that of its translations' file, and run that of the run folder that made them.
	name, run    string
	loss, form   string // of the run, if this row trains it
	fromScratch  bool
	ban, replace bool

	words [][]string
	// log covers all its epochs, pre-training included.
	log []train.Validation
}

func rows(o *train.Options) []*row {
	ours := o.Loss
	if ours == train.LossEntropy { // from the recipe of a plain run
		ours = train.LossBoth
	}
	all := []*row{
		{Title: "ent, the baseline", name: baseline, loss: train.LossEntropy},
		{Title: "ent, <unk> banned", name: "ent-ban", run: baseline, ban: true},
		{Title: "ent, <unk> replaced by its source word", name: "ent-replace", run: baseline, replace: true},
		{Title: "paper: ent+emb from the start", name: "paper-scratch", loss: train.LossBoth, form: train.FormPaper, fromScratch: true},
		{Title: "paper: ent, then ent+emb", name: "paper-both", loss: train.LossBoth, form: train.FormPaper},
		{Title: "paper: ent, then emb", name: "paper-emb", loss: train.LossEmbedding, form: train.FormPaper},
		{Title: fmt.Sprintf("nmtx: ent, then %s in the %s form", ours, o.EmbForm), name: "nmtx", loss: ours},
	}
	for _, r := range all {
		r.run = cmp.Or(r.run, r.name)
	}
	return all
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
	c := &comparison{Options: o, rows: rows(&o.Train)}
	if err := c.prepare(ctx); err != nil {
		return "", err
	}
	shared, err := c.train(ctx, pretraining, func(t *train.Options) {
		t.Loss, t.Epochs, t.Vectors = train.LossEntropy, c.Train.PretrainEpochs, ""
	})
	if err != nil {
		return "", err
	}
	if err := c.readReferences(); err != nil {
		return "", err
	}
	for _, r := range c.rows {
		if r.loss != "" {
			if err := c.trainRow(ctx, r, shared); err != nil {
				return "", err
			}
		}
		if err := c.translate(ctx, r); err != nil {
			return "", err
		}
	}
	report, err := c.report(ctx)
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
	t.PretrainEpochs = cmp.Or(t.PretrainEpochs, max(t.Epochs*7/9, 1))
	switch {
	case t.Source == "" || t.Target == "":
		return errors.New("compare needs a corpus: give --src and --tgt")
	case (c.TestSource == "") != (c.TestTarget == "") || c.TestSource == "" && (t.ValidSource == "" || t.ValidTarget == ""):
		return errors.New("compare needs pairs to score: give --test-src and --test-tgt, or --valid-src and --valid-tgt")
	case t.PretrainEpochs < 1 || t.PretrainEpochs >= t.Epochs:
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

func (c *comparison) trainRow(ctx context.Context, r *row, shared []train.Validation) error {
	log, err := c.train(ctx, r.run, func(o *train.Options) {
		if o.Loss = r.loss; r.form != "" {
			o.EmbForm, o.EmbWeight = r.form, 0
		}
		if r.loss == train.LossEntropy {
			o.Vectors = ""
		}
		if !r.fromScratch {
			o.Init, o.Epochs, r.log = c.path(pretraining), o.Epochs-len(shared), append(r.log, shared...)
		}
	})
	if r.log = append(r.log, log...); err != nil {
		return err
	}
	return ship.Export(ctx, ship.Options{Run: c.path(r.run), Path: c.path(r.run + ".onnx"), Runtime: c.Infer.Runtime, Note: func(string) {}})
}

// readReferences tokenizes them as training did.
func (c *comparison) readReferences() error {
	model, err := train.Load(c.path(pretraining))
	if err != nil {
		return err
	}
	if !model.Text.Subwords {
		c.known = model.Target
	}
	coder, err := codec.New(model.Text)
	if err != nil {
		return err
	}
	for _, line := range c.references {
		_, words := coder.Words("", line)
		c.wanted = append(c.wanted, words)
	}
	return writeText(c.path("reference.txt"), strings.Join(lines(c.wanted), "\n")+"\n")
}

func lines(sentences [][]string) []string {
	joined := make([]string, len(sentences))
	for i, words := range sentences {
		joined[i] = strings.Join(words, " ")
	}
	return joined
}

func (c *comparison) translate(ctx context.Context, r *row) error {
	o := c.Infer
	o.BanUnknown, o.ReplaceUnknown, o.Threads = r.ban, r.replace, c.Train.Threads
	translator, err := infer.Open(c.path(r.run+".onnx"), o)
	if err != nil {
		return err
	}
	defer func() { _ = translator.Close() }()
	translations, err := translator.Translate(ctx, c.sources)
	if err != nil {
		return err
	}
	for _, t := range translations {
		r.words = append(r.words, t.Words)
	}
	return writeText(c.path(r.name+".txt"), strings.Join(lines(r.words), "\n")+"\n")
}
