// Package infer translates text with a model.onnx that nmtx export wrote, through ONNX Runtime.
// It needs no other file.
package infer

import (
	"context"
	"fmt"
	"hash/crc32"
	"sync"
	"sync/atomic"

	"nmtx/internal/store/modelfile"
	"nmtx/internal/text/codec"
	"nmtx/models/vocab"
)

// Translator is a loaded model. It is safe for concurrent use.
type Translator struct {
	path string
	info modelfile.Info
	// checksum tells the model from others, and takesPrefix whether it has that input.
	checksum    string
	takesPrefix bool
	options     Options
	codec       *codec.Codec
	tenses      *tenser // nil without the tense factor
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
	// Source holds the words of the line, and UnknownSource counts its tokens outside the vocabulary.
	Source        []string
	UnknownSource int
	// Links holds, for each of Words, the place in Source of the word that the model attended to most.
	Links []int
	// NBest lists the best translations, this one first, if Options.NBest asks for them. They have no Source.
	// In a line of several sentences, the n-th is made of each sentence's n-th or last.
	NBest []Translation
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
	t.checksum, t.takesPrefix = fmt.Sprintf("%d-%08x", len(file.Bytes), crc32.ChecksumIEEE(file.Bytes)), file.TakesPrefix()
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
// any other line a non-empty one. A paragraph is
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
	var sentences []*sentence
	ofLine := make([][]*sentence, len(lines))
	for i, line := range lines {
		var err error
		if ofLine[i], err = t.prepare(i, line, t.codec.Sentences(line.Text, !t.options.NoSplit)); err != nil {
			return nil, err
		}
		sentences = append(sentences, ofLine[i]...)
	}
	if err := t.searchAll(ctx, sentences); err != nil {
		return nil, err
	}
	translations := make([]Translation, len(lines))
	for i, parts := range ofLine {
		whole, most := &translations[i], 0
		*whole = t.join(parts, 0)
		for _, s := range parts {
			most = max(most, len(s.found))
			s.describeSource(whole)
		}
		for n := range min(most, t.options.NBest) {
			whole.NBest = append(whole.NBest, t.join(parts, n))
		}
	}
	return translations, nil
}

// join puts together the n-th translation of each sentence.
func (t *Translator) join(parts []*sentence, n int) (whole Translation) {
	for _, s := range parts {
		c := s.found[min(n, len(s.found)-1)]
		var unknown func(position int) string
		if t.options.ReplaceUnknown {
			unknown = func(position int) string { return s.Words[c.attended[position]] }
		}
		whole.IDs, whole.Score = append(whole.IDs, c.target...), whole.Score+c.score
		whole.Words = append(whole.Words, t.codec.Spell(c.target, t.info.Target, unknown)...)
		for _, position := range t.codec.Starts(c.target, t.info.Target) {
			whole.Links = append(whole.Links, s.Places[c.attended[position]])
		}
	}
	whole.Text = t.codec.Line(whole.Words)
	return whole
}

// describeSource adds the sentence to what a translation says of its source.
func (s *sentence) describeSource(t *Translation) {
	for i, id := range s.source {
		if s.Places[i] == len(t.Source) {
			t.Source = append(t.Source, s.Words[i])
		}
		if id == vocab.Unknown {
			t.UnknownSource++
		}
	}
}
