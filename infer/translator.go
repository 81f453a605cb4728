package infer

import (
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"nmtx/infer/internal/batch"
	"nmtx/infer/internal/ort"
	"nmtx/internal/guard/mend"
	"nmtx/internal/guard/protect"
	"nmtx/internal/modelfile"
	"nmtx/internal/tense/label"
	"nmtx/internal/token/codec"
)

// largeModel is the size in bytes from which a file is worth a garbage collection.
const largeModel = 32 << 20

// Translator is a loaded model. It is safe for concurrent use.
type Translator struct {
	path string
	info modelfile.Info
	// checksum tells the model from others, so that a job is not resumed with another.
	checksum string
	// takesPrefix says that the model can be told how a translation starts, which Score needs.
	takesPrefix bool
	options     Options
	codec       *codec.Codec
	tenses      *label.Policy // nil without the tense factor

	// protection is what protector was made from.
	protection protect.Options
	protector  *protect.Protector
	mender     *mend.Mender
	// targetLang is the target's language without its region, and glossaryChecksum tells the glossary from others.
	targetLang, glossaryChecksum string

	// batchTokens bounds a batch's source tokens, as Options.Batch does its sentences. 0: nothing does.
	batchTokens int
	// scheduled says that the sentences go through the scheduler, and so may share a batch with those of other calls.
	scheduled bool
	*engine
}

// engine is what a translator shares with those that Translator.With makes from it.
type engine struct {
	// choosesBatch says that Open was given no Options.Batch.
	choosesBatch bool
	// idleThreads holds a value for each further batch that may start now.
	idleThreads chan struct{}
	// batchSize starts as Options.Batch, and shrinks when memory runs out.
	batchSize atomic.Int64
	scheduler *scheduler

	// sessionLock is held for reading by each search, so that Close waits for them.
	sessionLock sync.RWMutex
	session     batch.Session // nil once closed
}

// Open loads ONNX Runtime and a model.
func Open(path string, o Options) (*Translator, error) {
	shared := &engine{choosesBatch: o.Batch == 0}
	if err := o.complete(); err != nil {
		return nil, err
	}
	shared.idleThreads = make(chan struct{}, o.Threads)
	shared.scheduler = newScheduler(shared.idleThreads)
	file, err := modelfile.Read(path)
	if err != nil {
		return nil, err
	}
	if file.Graph.Name == modelfile.EncoderGraph || file.Graph.Name == modelfile.StepGraph {
		return nil, fmt.Errorf("%s is half of a split model, for other runtimes; export without --split", path)
	}
	t := &Translator{
		path:        path,
		info:        file.Info,
		checksum:    file.Identity(),
		takesPrefix: file.TakesPrefix(),
		options:     o,
		engine:      shared,
	}
	t.batchSize.Store(int64(o.Batch))
	if t.choosesBatch && file.Sequence {
		t.batchTokens = o.defaultTokens()
	}
	for range o.Threads {
		t.idleThreads <- struct{}{}
	}
	t.codec, err = codec.New(file.Text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	t.tenses, err = t.newTensePolicy()
	if err != nil {
		return nil, err
	}
	if err := t.startProtection(); err != nil {
		return nil, err
	}
	size := len(file.Bytes)
	if err := t.startSession(file); err != nil {
		return nil, err
	}
	if size > largeModel {
		debug.FreeOSMemory() // the runtime has its own copy of the file, and little else would start a collection
	}
	return t, nil
}

// startSession loads ONNX Runtime, and the model into it.
func (t *Translator) startSession(file *modelfile.File) error {
	o := t.options
	if _, err := ort.Load(o.Runtime); err != nil {
		return err
	}
	session, err := ort.Open(file, o.runtime())
	if err != nil {
		return fmt.Errorf("%s: %w", t.path, err)
	}
	t.session = session
	if file.Precision == modelfile.Int8 && o.Provider != CPU && o.Provider != DirectML {
		o.Warn(fmt.Sprintf("%s has no int8 products, so those of %s run on the CPU; export without --int8 for a GPU",
			o.Provider, t.path))
	}
	return nil
}

// Close waits for the translations under way, and frees the model.
// The translators that share the model through [Translator.With] are closed with it.
func (t *Translator) Close() error {
	t.sessionLock.Lock()
	defer t.sessionLock.Unlock()
	if t.session == nil {
		return nil
	}
	err := t.session.Close()
	t.session = nil
	return err
}
