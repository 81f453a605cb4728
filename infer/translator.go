package infer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"nmtx/infer/internal/job"
	"nmtx/infer/internal/pipeline"
	"nmtx/infer/internal/pivot"
	"nmtx/internal/edition"
	"nmtx/internal/field"
	"nmtx/internal/guard/glossary"
	"nmtx/internal/guard/glossary/termfile"
	"nmtx/internal/guard/memory"
	"nmtx/internal/guard/memory/memoryfile"
	"nmtx/models"
)

// Translation is the result for one line: its Text, its Confidence from 0 to 1, the Flags that ask for a review,
// its Origin and Place, and its Words, IDs, Score, Source, UnknownSource, Links and NBest.
// See [pipeline.Translation] for each.
type Translation = pipeline.Translation

// Line is a line's Text, with the Factors and the Reference that a model may need, and its Context for a memory.
type Line = pipeline.Line

// Translator is a loaded model. It is safe for concurrent use, and the sentences of calls that overlap share batches.
// That changes no translation, and a long call does not hold up short ones.
type Translator struct {
	// models holds one model, or the two of a chain.
	models  []model
	options Options
	// terms holds the entries of Options.Glossary or of CallOptions.Terms. It is nil if there are none.
	terms *glossary.Glossary
	// engine runs the models with those options and terms.
	engine engine
}

// engine is a pipeline.Pipeline or a pivot.Chain.
type engine interface {
	job.Translator
	Beam() int
}

// Open loads ONNX Runtime and a model.
func Open(path string, o Options) (*Translator, error) { return OpenChain([]string{path}, o) }

// OpenChain is Open for one model, or for two that translate through a third language, such as pt-en and en-fr.
// The glossary and the memory are of the outer languages, and NBest, the tenses and the Formality apply to
// the second model. Each model has its own Threads. A chain cannot Score.
func OpenChain(paths []string, o Options) (*Translator, error) {
	if len(paths) != 1 && len(paths) != 2 {
		return nil, fmt.Errorf("a chain has one model or two, not %d", len(paths))
	}
	if err := o.complete(); err != nil {
		return nil, err
	}
	t := &Translator{options: o}
	for _, path := range paths {
		m, err := load(path, &o)
		if err != nil {
			_ = t.Close()
			return nil, err
		}
		t.models = append(t.models, m)
	}
	if err := t.start(); err != nil {
		_ = t.Close()
		return nil, err
	}
	return t, nil
}

// Chain is OpenChain for two models that are open already, and takes the Options of the second.
// It shares the models, and closing it closes both.
func Chain(first, second *Translator) (*Translator, error) {
	t := &Translator{models: slices.Concat(first.models, second.models), options: second.options}
	t.options.memories = nil // they are of the second model's languages
	if len(t.models) != 2 {
		return nil, errors.New("a chain cannot be part of another")
	}
	if err := t.start(); err != nil {
		return nil, err
	}
	return t, nil
}

// start reads the glossary and the memory, and sets up the engine.
func (t *Translator) start() (err error) {
	if o := &t.options; o.Glossary != "" {
		file := termfile.Options{Encoding: o.GlossaryEncoding, Warn: o.Warn}
		file.SourceLang, file.TargetLang = t.Languages()
		if t.terms, err = termfile.Read(o.Glossary, file); err != nil {
			return renameEncoding(err, "GlossaryEncoding")
		}
	}
	source, target := t.Languages()
	if len(t.options.Memory) > 0 {
		if t.options.memories, err = ReadMemory(context.Background(), t.options, source, target); err != nil {
			return err
		}
	}
	return t.setUpEngine()
}

// ReadMemory reads the pairs between two languages that o.Memory has, with no need of a model.
func ReadMemory(ctx context.Context, o Options, source, target string) (memory.Stack, error) {
	if len(o.Memory) == 0 {
		return nil, nil
	}
	if !edition.HasDocuments {
		return nil, errors.New("this build reads no memory from files")
	}
	file := memoryfile.Options{
		SourceLang: source, TargetLang: target, Encoding: o.MemoryEncoding, Named: o.MemoryNamesLanguages, Warn: o.Warn,
	}
	m, err := memoryfile.Read(ctx, o.Memory, file)
	if err != nil {
		return nil, renameEncoding(err, "MemoryEncoding")
	}
	return memory.Stack{m}, nil
}

// renameEncoding rewords a reader's error. A reader calls its option Encoding, which is here that of a job's input.
func renameEncoding(err error, name field.Name) error {
	if before, after, ok := strings.Cut(err.Error(), " Encoding"); ok {
		return field.Errorf("%s %s%s", before, name, after)
	}
	return err
}

func (t *Translator) setUpEngine() (err error) {
	o := t.options.translation(t.terms)
	if len(t.models) == 1 {
		t.engine, err = t.models[0].With(o)
	} else {
		t.engine, err = pivot.New(t.models[0].Pipeline, t.models[1].Pipeline, o)
	}
	return err
}

// Close waits for the translations under way, and frees the model.
// The translators that share the model through [Translator.With] are closed with it.
func (t *Translator) Close() (err error) {
	for _, m := range t.models {
		err = errors.Join(err, m.Scheduler.Close())
	}
	return err
}

// Languages returns the codes of the source and the target language. A model may name none.
func (t *Translator) Languages() (source, target string) {
	return t.models[0].Model.Text.SourceLang, t.models[len(t.models)-1].Model.Text.TargetLang
}

// HasFormality reports whether the model has learned the forms of address, and so takes Options.Formality.
func (t *Translator) HasFormality() bool {
	return models.HasFactor(t.models[len(t.models)-1].Model.Factors, models.FormalityFactor)
}

// With returns a translator that has other options, and shares the loaded model. It is cheap enough to make one
// for each call, and needs no Close of its own.
func (t *Translator) With(c CallOptions) (*Translator, error) {
	next := *t
	next.options.override(c)
	if len(c.Terms) > 0 {
		var err error
		if next.terms, err = glossary.FromMap(c.Terms); err != nil {
			return nil, err
		}
	}
	if len(c.Memory) > 0 {
		_, target := t.Languages()
		m, err := memory.FromPairs(target, c.Memory)
		if err != nil {
			return nil, err
		}
		next.options.memories = memory.Stack{m}.Over(t.options.memories)
	}
	if err := next.setUpEngine(); err != nil {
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
	return translationsOf(t.engine.Translate(ctx, inputs))
}

// TranslateLines is Translate for lines that bring labels or a reference.
func (t *Translator) TranslateLines(ctx context.Context, lines []Line) ([]Translation, error) {
	return translationsOf(t.engine.Translate(ctx, inputsOf(lines)))
}

// Score returns each line's Reference as if the model had written it, with its log-probability and its links.
// A pair is read whole and as it stands, with nothing protected.
// A pair with a blank side, or with over 1,000 tokens on a side, gets no IDs and the Score -Inf.
// So does one whose source has more tokens than an imported model can read.
func (t *Translator) Score(ctx context.Context, lines []Line) ([]Translation, error) {
	return translationsOf(t.engine.Score(ctx, inputsOf(lines)))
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
