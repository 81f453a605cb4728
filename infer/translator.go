package infer

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"

	"golang.org/x/sync/errgroup"

	"nmtx/infer/internal/batch"
	"nmtx/infer/internal/ort"
	"nmtx/infer/internal/pipeline"
	"nmtx/internal/guard/glossary"
	"nmtx/internal/guard/glossary/termfile"
	"nmtx/internal/modelfile"
)

// Translation is the result for one line: its Text, and its Words, IDs, Score, Source, UnknownSource, Links,
// NBest and Flags.
type Translation = pipeline.Translation

// Line is a line's Text, with the Factors and the Reference that a model may need.
type Line = pipeline.Line

// Translator is a loaded model. It is safe for concurrent use, and the sentences of calls that overlap share batches.
// That changes no translation, and a long call does not hold up short ones.
type Translator struct {
	pipeline *pipeline.Pipeline
	// identity is the size and the checksum of the model's file, so that a job is not resumed with another model.
	identity string
	options  Options
	// terms holds the entries of Options.Glossary or of CallOptions.Terms. It is nil if there are none.
	terms *glossary.Glossary
}

// Open loads ONNX Runtime and a model.
func Open(path string, o Options) (*Translator, error) {
	if err := o.complete(); err != nil {
		return nil, err
	}
	// Start-up is short because the library loads while the file is read, and the session while the tokenizer does.
	var loading errgroup.Group
	loading.Go(func() error {
		_, err := ort.Load(o.Runtime)
		return err
	})
	file, err := modelfile.Read(path)
	if loadErr := loading.Wait(); err != nil || loadErr != nil {
		return nil, cmp.Or(err, loadErr)
	}
	if file.Graph.Name == modelfile.EncoderGraph || file.Graph.Name == modelfile.StepGraph {
		return nil, fmt.Errorf("%s is half of a split model, for other runtimes; export it whole", path)
	}
	model := &batch.Model{Info: file.Info, Name: path}
	t := &Translator{identity: file.Identity(), options: o}
	const largeModel = 32 << 20
	if len(file.Bytes) > largeModel {
		defer debug.FreeOSMemory() // the runtime has its own copy of the file, and little else would start a collection
	}
	var session struct{ batch.Session }
	loading.Go(func() error { return t.startPipeline(model, &session) })
	session.Session, err = ort.Open(file, o.runtime())
	if pipelineErr := loading.Wait(); err != nil {
		return nil, cmp.Or(pipelineErr, fmt.Errorf("%s: %w", path, err))
	} else if pipelineErr != nil {
		_ = session.Close()
		return nil, pipelineErr
	}
	if model.Precision == modelfile.Int8 && o.Provider != CPU && o.Provider != DirectML {
		o.Warn(fmt.Sprintf("%s has no int8 products, so those of %s run on the CPU; export it in float32 for a GPU",
			o.Provider, path))
	}
	return t, nil
}

// startPipeline reads the glossary, and sets up the pipeline for a model.
func (t *Translator) startPipeline(model *batch.Model, session batch.Session) (err error) {
	o := &t.options
	if o.Glossary != "" {
		t.terms, err = termfile.Read(o.Glossary, termfile.Options{
			SourceLang: model.Text.SourceLang,
			TargetLang: model.Text.TargetLang,
			Encoding:   o.GlossaryEncoding,
			Warn:       o.Warn,
		})
		if err != nil {
			return err
		}
	}
	t.pipeline, err = pipeline.New(model, session, o.batching(), o.translation(t.terms))
	return err
}

// Close waits for the translations under way, and frees the model.
// The translators that share the model through [Translator.With] are closed with it.
func (t *Translator) Close() error { return t.pipeline.Scheduler.Close() }

// Languages returns the codes of the source and the target language. A model may name none.
func (t *Translator) Languages() (source, target string) {
	return t.pipeline.Model.Text.SourceLang, t.pipeline.Model.Text.TargetLang
}

// With returns a translator that has other options, and shares the loaded model. It is cheap enough to make one
// for each call, and needs no Close of its own.
func (t *Translator) With(c CallOptions) (*Translator, error) {
	next := *t
	next.options.override(c)
	var err error
	if len(c.Terms) > 0 {
		if next.terms, err = glossary.FromMap(c.Terms); err != nil {
			return nil, err
		}
	}
	if next.pipeline, err = t.pipeline.With(next.options.translation(next.terms)); err != nil {
		return nil, err
	}
	return &next, nil
}

// Translate returns a translation for each line. A line without tokens gets an empty one, and any other line
// a non-empty one. A paragraph is translated sentence by sentence. No line's translation depends on the other lines.
// A call whose context ends still waits for a batch that it shares with other calls.
func (t *Translator) Translate(ctx context.Context, lines []string) ([]Translation, error) {
	inputs := make([]pipeline.Input, len(lines))
	for i, line := range lines {
		inputs[i].Text = line
	}
	return translationsOf(t.pipeline.Translate(ctx, inputs))
}

// TranslateLines is Translate for lines that bring labels or a reference.
func (t *Translator) TranslateLines(ctx context.Context, lines []Line) ([]Translation, error) {
	return translationsOf(t.pipeline.Translate(ctx, inputsOf(lines)))
}

// Score returns each line's Reference as if the model had written it, with its log-probability and its links.
// A pair is read whole and as it stands, with nothing protected.
// A pair with a blank side, or with over 1,000 tokens on a side, gets no IDs and the Score -Inf.
// So does one whose source has more tokens than an imported model can read.
func (t *Translator) Score(ctx context.Context, lines []Line) ([]Translation, error) {
	return translationsOf(t.pipeline.Score(ctx, inputsOf(lines)))
}

func inputsOf(lines []Line) []pipeline.Input {
	inputs := make([]pipeline.Input, len(lines))
	for i, line := range lines {
		inputs[i].Line = line
	}
	return inputs
}

func translationsOf(results []pipeline.Result, err error) ([]Translation, error) {
	if err != nil {
		return nil, err
	}
	translations := make([]Translation, len(results))
	for i, result := range results {
		translations[i] = result.Translation
	}
	return translations, nil
}
