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
	"nmtx/internal/modelfile"
	"nmtx/internal/shortlist"
	"nmtx/train"
)

// Options says what to export. Errors name a field by its flag.
type Options struct {
	Run string
	// Path is the file to write. Empty: none.
	Path string
	// Split is a folder for the encoder and the decoder step as flat graphs. Empty: none.
	Split string
	Int8  bool
	// Shortlist asks for one, and so does a ShortlistSize, which is for shortlist.Learn. 0: what suits the model.
	Shortlist     bool
	ShortlistSize int
	// Corpus, read by Table and Encoding, gives the shortlist's pairs. With no path, the run does.
	Corpus   corpus.Files
	Table    corpus.Table
	Encoding string
	// NoCheck writes the file without running it.
	NoCheck bool
	// Runtime is the path for infer.LoadRuntime.
	Runtime string
	Note    func(message string)
}

// Export writes the files. One that fails its check is not written.
func Export(ctx context.Context, o Options) error {
	if o.ShortlistSize != 0 && o.ShortlistSize < shortlist.MinSize {
		return fmt.Errorf("--shortlist-size is %d; it must be at least %d", o.ShortlistSize, shortlist.MinSize)
	}
	if o.hasCorpus() && !o.wantsShortlist() {
		return errors.New("export reads a corpus only to learn a shortlist; add --shortlist")
	}
	if o.wantsShortlist() && o.Path == "" {
		return errors.New("the graphs of --split score all words; leave out --shortlist, or name a file for it too")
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
	if o.Path != "" {
		if err := whole(ctx, checkpoint, o); err != nil {
			return err
		}
	}
	if o.Split == "" {
		return nil
	}
	if err := os.MkdirAll(o.Split, 0o777); err != nil {
		return err
	}
	encoder, step := export.Split(checkpoint.Translator, o.Int8)
	if err := write(filepath.Join(o.Split, modelfile.EncoderGraph+".onnx"), encoder, o); err != nil {
		return err
	}
	return write(filepath.Join(o.Split, modelfile.StepGraph+".onnx"), step, o)
}

func whole(ctx context.Context, checkpoint *train.Checkpoint, o Options) error {
	if !o.NoCheck {
		_, err := infer.LoadRuntime(o.Runtime)
		if errors.Is(err, infer.ErrNoCgo) {
			o.NoCheck = true
			o.Note("warning: the new file is not checked; " + err.Error())
		} else if err != nil {
			return fmt.Errorf("%w (export runs the new file to check it; --no-check skips that)", err)
		}
	}
	table, err := o.learnShortlist(ctx, checkpoint)
	if err != nil {
		return err
	}
	options := export.Options{Int8: o.Int8, Shortlist: table}
	file := export.Encode(checkpoint.Translator, options)
	if !o.NoCheck {
		difference, err := verify.Export(ctx, file, checkpoint.Translator, options, o.Runtime)
		if err != nil {
			return fmt.Errorf("%s was not written: %w", o.Path, err)
		}
		o.Note(fmt.Sprintf("checked on ONNX Runtime: log-probabilities differ from the trainer's by %.1g per token",
			difference))
	}
	return write(o.Path, file, o)
}

func write(path string, content []byte, o Options) error {
	err := modelfile.Write(path, content)
	if err == nil {
		o.Note(fmt.Sprintf("wrote %s, %.2f MB", path, float64(len(content))/1e6))
	}
	return err
}
