// Package exportcmd is the work of nmtx export: from a run folder to checked files.
package exportcmd

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"nmtx/cli/internal/verify"
	"nmtx/export"
	"nmtx/infer"
	"nmtx/internal/corpus"
	"nmtx/internal/guard/memory/memoryfile"
	"nmtx/internal/modelfile"
	"nmtx/internal/shortlist"
	"nmtx/models"
	"nmtx/train"
)

// Options says what to export. Errors name a field by its flag.
type Options struct {
	Run string
	// Path is the model file to write. If it is empty, only Split is written.
	Path string
	// Split is a folder for the encoder and the decoder step as two files without a Loop. It may be empty.
	Split string
	// Int8 chooses the precision. If it is nil, Path is in int8 unless that fails the check, and Split in float32.
	Int8 *bool
	// Shortlist says whether the file gets a shortlist. If it is nil, the file gets the shortlist that came with
	// the model, or a learned one if ShortlistSize is set.
	Shortlist *bool
	// ShortlistSize is the size for export.LearnShortlist. 0 stands for the model's default.
	ShortlistSize int
	// Corpus, read by Table and Encoding, gives the pairs to learn a shortlist from.
	// If it names no file, the run's training pairs are used.
	Corpus   corpus.Files
	Table    corpus.Table
	Encoding string
	// Memory holds the paths of corpora whose pairs go into the file, as approved translations.
	Memory []string
	// NoCheck writes the file without running it.
	NoCheck bool
	// Runtime is the path for infer.LoadRuntime.
	Runtime string
	Note    func(message string)
	// BeforeWriting, unless it is nil, is called before any file is created, including a temporary one.
	BeforeWriting func()
}

// Export writes the files. It writes none if the check fails, or if ctx ends before the check has passed.
func Export(ctx context.Context, o Options) error {
	if o.ShortlistSize != 0 && o.ShortlistSize < shortlist.MinSize {
		return fmt.Errorf("--shortlist-size is %d; it must be at least %d", o.ShortlistSize, shortlist.MinSize)
	}
	if o.ShortlistSize != 0 && !o.wantsShortlist() {
		return errors.New("--shortlist-size asks for a shortlist, and --shortlist=false for none")
	}
	if o.hasCorpus() && !o.wantsShortlist() {
		return errors.New("export reads a corpus only to learn a shortlist; add --shortlist")
	}
	if o.wantsShortlist() && o.Path == "" {
		return errors.New("the graphs of --split score all words; leave out --shortlist, or name a file for it too")
	}
	if len(o.Memory) > 0 && o.Path == "" {
		return errors.New("the graphs of --split hold no memory; leave out --memory, or name a file for it too")
	}
	if strings.HasSuffix(o.Path, ".safetensors") {
		return fmt.Errorf("%s is named like a checkpoint; the argument is the file to write, and --run names the run",
			o.Path)
	}
	if err := o.checkOutputs(); err != nil {
		return err
	}
	checkpoint, err := train.Load(o.Run)
	if err != nil {
		return err
	}
	o.Note(fmt.Sprintf("exporting %s, from step %d", checkpoint.Path, checkpoint.Step))
	var encoder, step []byte
	if o.Split != "" {
		encoder, step = export.Split(checkpoint.Translator, o.Int8 != nil && *o.Int8)
	}
	if o.Path != "" {
		file, err := o.checkedFile(ctx, checkpoint)
		if err != nil {
			return err
		}
		if err := o.write(ctx, o.Path, file); err != nil {
			return err
		}
	}
	if o.Split == "" {
		return nil
	}
	if err := o.beginWriting(ctx); err != nil {
		return err
	}
	if err := os.MkdirAll(o.Split, 0o777); err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx) // the encoder is of no use without the decoder step
	if err := o.write(ctx, filepath.Join(o.Split, modelfile.EncoderGraph+".onnx"), encoder); err != nil {
		return err
	}
	return o.write(ctx, filepath.Join(o.Split, modelfile.StepGraph+".onnx"), step)
}

// checkedFile returns the content of the whole model, after it has passed the check.
func (o Options) checkedFile(ctx context.Context, checkpoint *train.Checkpoint) ([]byte, error) {
	if !o.NoCheck {
		_, err := infer.LoadRuntime(o.Runtime)
		if errors.Is(err, infer.ErrNoCgo) {
			o.NoCheck = true
			o.Note("warning: the new file is not checked; " + err.Error())
		} else if err != nil {
			return nil, fmt.Errorf("%w (export runs the new file to check it; --no-check skips that)", err)
		}
	}
	table, err := o.learnShortlist(ctx, checkpoint)
	if err != nil {
		return nil, err
	}
	options := export.Options{
		Int8: o.Int8 == nil || *o.Int8, Shortlist: table, NoShortlist: o.Shortlist != nil && !*o.Shortlist,
	}
	if options.Memory, err = o.encodeMemory(ctx, checkpoint.Text); err != nil {
		return nil, err
	}
	file, err := o.encodeAndCheck(ctx, checkpoint.Translator, options)
	if errors.Is(err, verify.ErrScoresDiffer) && o.Int8 == nil {
		o.Note(fmt.Sprintf("int8 does not suit this model, so it is exported in float32: %v", err))
		options.Int8 = false
		file, err = o.encodeAndCheck(ctx, checkpoint.Translator, options)
	}
	if err != nil {
		return nil, fmt.Errorf("%s was not written: %w", o.Path, err)
	}
	return file, nil
}

// encodeMemory returns the memory for the file, or "" if none was asked for.
func (o Options) encodeMemory(ctx context.Context, text models.Text) (string, error) {
	const maxBytes = modelfile.MaxBytes / 4
	if len(o.Memory) == 0 {
		return "", nil
	}
	m, err := memoryfile.Read(ctx, o.Memory, memoryfile.Options{
		SourceLang: text.SourceLang, TargetLang: text.TargetLang, Encoding: o.Encoding, Warn: o.Note,
	})
	if err != nil {
		return "", err
	}
	encoded := m.Encode()
	switch {
	case m.Len() == 0:
		return "", errors.New("--memory has no pair in the model's languages")
	case len(encoded) > maxBytes:
		return "", errors.New("--memory has over 512 MiB, too much for a model file; give it to nmtx infer instead")
	}
	o.Note(fmt.Sprintf("the file holds a memory of %d pairs, which anyone who has it can read", m.Len()))
	return encoded, nil
}

func (o Options) encodeAndCheck(ctx context.Context, model *models.Translator, options export.Options) ([]byte, error) {
	file := export.Encode(model, options)
	if o.NoCheck {
		return file, nil
	}
	if err := o.beginWriting(ctx); err != nil {
		return nil, err
	}
	difference, err := verify.Export(ctx, file, model, options, o.Runtime)
	if err == nil {
		const format = "checked on ONNX Runtime: log-probabilities differ from the trainer's by %.1g per token"
		o.Note(fmt.Sprintf(format, difference))
	}
	return file, err
}

// beginWriting calls BeforeWriting, so that an interrupt waits for temporary files to be removed.
// It returns an error if the interrupt has come already.
func (o Options) beginWriting(ctx context.Context) error {
	if o.BeforeWriting != nil {
		o.BeforeWriting()
	}
	return ctx.Err()
}

func (o Options) write(ctx context.Context, path string, content []byte) error {
	if err := o.beginWriting(ctx); err != nil {
		return err
	}
	err := modelfile.Write(path, content)
	if err == nil {
		o.Note(fmt.Sprintf("wrote %s, %.2f MB", path, float64(len(content))/1e6))
	}
	return err
}
