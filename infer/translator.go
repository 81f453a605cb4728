// Package infer translates text with a model.onnx that nmtx export wrote, through ONNX Runtime.
// It needs no other file.
package infer

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"nmtx/internal/codec"
	"nmtx/internal/modelfile"
)

// Translator is a loaded model. It is safe for concurrent use.
type Translator struct {
	path    string
	info    modelfile.Info
	options Options
	codec   *codec.Codec
	tenses  *tenser // nil without the tense factor
	// free holds a token for each batch that may run.
	free chan struct{}
	// batch starts as Options.Batch, and shrinks when memory runs out.
	batch atomic.Int64

	open    sync.RWMutex
	session session // nil once closed
}

// Translation is the result for one line.
type Translation struct {
	Text string
	// Words are those of Text as the tokenizer has them.
	Words []string
	// IDs numbers its tokens as the model's target vocabulary does, </s> included.
	IDs []int32
	// Score is the model's log-probability of those tokens.
	Score float64
}

// Open loads ONNX Runtime and a model.
func Open(path string, o Options) (*Translator, error) {
	if err := o.complete(); err != nil {
		return nil, err
	}
	file, err := modelfile.Read(path)
	if err != nil {
		return nil, err
	}
	if file.Graph.Name == modelfile.EncoderGraph || file.Graph.Name == modelfile.StepGraph {
		return nil, fmt.Errorf("%s is half of a split model, for other runtimes; export without --split", path)
	}
	t := &Translator{path: path, info: file.Info, options: o, free: make(chan struct{}, o.Threads)}
	if t.codec, err = codec.New(file.Text); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if t.tenses, err = newTenser(path, &t.info, &o); err != nil {
		return nil, err
	}
	runtime, err := LoadRuntime(o.Runtime)
	if err != nil {
		return nil, err
	}
	if err := runtime.require(o.Provider); err != nil {
		return nil, err
	}
	if t.session, err = newSession(file, o, ""); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if file.Precision == modelfile.Int8 && o.Provider != CPU && o.Provider != DirectML {
		o.Warn(fmt.Sprintf("%s has no int8 products, so those of %s run on the CPU; export without --int8 for a GPU", o.Provider, path))
	}
	t.batch.Store(int64(o.Batch))
	for range o.Threads {
		t.free <- struct{}{}
	}
	return t, nil
}

// Close waits for the translations under way, and frees the model.
func (t *Translator) Close() error {
	t.open.Lock()
	defer t.open.Unlock()
	s := t.session
	if t.session = nil; s == nil {
		return nil
	}
	return s.close()
}

// Translate returns a translation for each line. A line without tokens gets an empty one, and
// any other line a non-empty one. A line longer than those that the model was trained on is
// translated sentence by sentence. No line's translation depends on the other lines.
func (t *Translator) Translate(ctx context.Context, lines []string) ([]Translation, error) {
	plain := make([]Line, len(lines))
	for i, line := range lines {
		plain[i].Text = line
	}
	return t.TranslateLines(ctx, plain)
}

// TranslateLines is Translate for lines that bring labels or a reference.
func (t *Translator) TranslateLines(ctx context.Context, lines []Line) ([]Translation, error) {
	t.open.RLock()
	defer t.open.RUnlock()
	if t.session == nil {
		return nil, errors.New("the translator is closed")
	}
	var sentences []*sentence
	for i, line := range lines {
		parts, err := t.prepare(i, line)
		if err != nil {
			return nil, err
		}
		sentences = append(sentences, parts...)
	}
	if err := t.searchAll(ctx, sentences); err != nil {
		return nil, err
	}
	translations := make([]Translation, len(lines))
	for _, s := range sentences {
		var unknown func(position int) string
		if t.options.ReplaceUnknown {
			unknown = func(position int) string { return s.words[s.attended[position]] }
		}
		whole := &translations[s.line]
		whole.IDs, whole.Score = append(whole.IDs, s.target...), whole.Score+s.score
		whole.Words = append(whole.Words, t.codec.Spell(s.target, t.info.Target, unknown)...)
	}
	for i := range translations {
		translations[i].Text = t.codec.Line(translations[i].Words)
	}
	return translations, nil
}
