// Package ship is the work of nmtx export: from a run folder to checked files.
package ship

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
	"nmtx/internal/shortlist"
	"nmtx/internal/store/modelfile"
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
	// Shortlist is the size for shortlist.Learn. 0: no shortlist.
	Shortlist int
	// NoCheck writes the file without running it.
	NoCheck bool
	// Runtime is the path for infer.LoadRuntime.
	Runtime string
	Note    func(message string)
}

// Export writes the files. One that fails its check is not written.
func Export(ctx context.Context, o Options) error {
	if o.Shortlist != 0 && o.Shortlist < shortlist.MinSize {
		return fmt.Errorf("--shortlist-size is %d; it must be at least %d", o.Shortlist, shortlist.MinSize)
	}
	if o.Shortlist != 0 && o.Path == "" {
		return errors.New("the graphs of --split score all words; leave out --shortlist, or name a file for it too")
	}
	if strings.HasSuffix(o.Path, ".safetensors") {
		return fmt.Errorf("%s is named like a checkpoint; the argument is the file to write, and --run names the run", o.Path)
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
		if _, err := infer.LoadRuntime(o.Runtime); errors.Is(err, infer.ErrNoCgo) {
			o.NoCheck = true
			o.Note("warning: the new file is not checked; " + err.Error())
		} else if err != nil {
			return fmt.Errorf("%w (export runs the new file to check it; --no-check skips that)", err)
		}
	}
	options := export.Options{Int8: o.Int8}
	if o.Shortlist >= checkpoint.Target.Size() {
		o.Note(fmt.Sprintf("no shortlist: the model has only %d target words", len(checkpoint.Target.Words())))
	} else if o.Shortlist > 0 {
		pairs, err := checkpoint.Pairs()
		if err != nil {
			return fmt.Errorf("--shortlist: %w; the run's nmtx train command writes that file again", err)
		}
		if options.Shortlist, err = export.LearnShortlist(ctx, checkpoint.Translator, pairs, o.Shortlist); err != nil {
			return err
		}
		o.Note(fmt.Sprintf("learned a shortlist from %d pairs: the %d commonest words, and %d more for each source word",
			len(pairs), o.Shortlist, options.Shortlist.PerWord))
	}
	file := export.Encode(checkpoint.Translator, options)
	if !o.NoCheck {
		difference, err := verify.Export(ctx, file, checkpoint.Translator, options, o.Runtime)
		if err != nil {
			return fmt.Errorf("%s was not written: %w", o.Path, err)
		}
		o.Note(fmt.Sprintf("checked on ONNX Runtime: log-probabilities differ from the trainer's by %.1g per token", difference))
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
