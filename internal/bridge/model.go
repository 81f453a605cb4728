package bridge

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"nmtx/infer"
	"nmtx/internal/field"
	"nmtx/internal/language"
)

// Router returns the paths of the one or two models between two languages. It tells note what it fetches.
type Router func(ctx context.Context, source, target string, offline bool, note func(string)) ([]string, error)

// translatorOptions are those of a client's Translator.
type translatorOptions struct {
	// Source and Target are the languages by which a model is chosen, and Offline forbids fetching one.
	Source, Target string
	Offline        bool
	infer.Options
}

// jobOptions are those of a call that translates files or a document.
type jobOptions struct {
	infer.CallOptions
	infer.Job
}

// model is an open translator, with the options that it was asked for.
type model struct {
	*infer.Translator
	options translatorOptions
}

// open returns the client's translator. After a failure, such as that of a download, the next call tries again.
func (s *Server) open(ctx context.Context) (_ *model, err error) {
	select {
	case s.opening <- struct{}{}:
		defer func() { <-s.opening }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if s.model == nil {
		s.model, err = s.load(ctx)
	}
	return s.model, err
}

func (s *Server) load(ctx context.Context) (*model, error) {
	m, d := new(model), s.decoder(s.setup)
	o := &m.options
	err := d.options(o, s.setup.Options)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, path := range s.setup.Model {
		paths = append(paths, d.resolve(path))
	}
	switch {
	case s.setup.Content != nil:
		// An open model does not need its file's name.
		folder, err := os.MkdirTemp("", "nmtx-")
		if err != nil {
			return nil, err
		}
		defer func() { _ = os.RemoveAll(folder) }()
		paths = []string{filepath.Join(folder, "model.onnx")}
		if err := os.WriteFile(paths[0], s.setup.Content, 0o600); err != nil {
			return nil, err
		}
	case len(paths) > 0:
	case s.route == nil:
		return nil, errors.New("a browser cannot choose a model by its languages; serve a model's file, " +
			"such as the one that nmtx models pull prints, and give its address")
	case o.Source == "" || o.Target == "":
		return nil, typeError("give the path of a model, or the two languages source and target")
	default:
		if paths, err = s.route(ctx, o.Source, o.Target, o.Offline, o.Warn); err != nil {
			return nil, err
		}
	}
	if m.Translator, err = infer.OpenChain(paths, o.Options); err != nil {
		return nil, markMissing(err, paths)
	}
	source, target := m.Languages()
	differs := func(named, own string) bool { return named != "" && own != "" && language.Fit(named, own) == 0 }
	if differs(o.Source, source) || differs(o.Target, target) {
		_ = m.Close()
		return nil, fmt.Errorf("%s translates from %s to %s; leave it out to get a model by its languages",
			paths[0], source, target)
	}
	s.setup.Content = nil
	return m, nil
}

// markMissing makes err match fs.ErrNotExist if one of the paths does not exist. Its message stays the same.
func markMissing(err error, paths []string) error {
	for _, path := range paths {
		if _, missing := os.Stat(path); errors.Is(missing, fs.ErrNotExist) {
			return fmt.Errorf("%w%.0w", err, missing)
		}
	}
	return err
}

// inMemory rewords a job's messages about a document that the client gave as bytes.
var inMemory = strings.NewReplacer("standard input", "the document")

// run translates the document in a request's Content, or else the files that its options name.
func (m *model) run(ctx context.Context, d decoder, r *request) (any, error) {
	var o jobOptions
	if err := d.options(&o, r.Options); err != nil {
		return nil, err
	}
	switch {
	case r.Content != nil && (len(o.Inputs) > 0 || o.Output != ""):
		return nil, typeError("a document in memory has neither inputs nor an output")
	case r.Content != nil:
		o.Stdin = bytes.NewReader(r.Content)
	case len(o.Inputs) == 0 || o.Output == "":
		return nil, field.Errorf("give at least one file in %s, and an %s", field.Name("Inputs"), field.Name("Output"))
	}
	translator, err := m.With(o.CallOptions)
	if err != nil {
		return nil, err
	}
	output := bytes.NewBuffer([]byte{})
	o.Stdout, o.Spell = output, d.spelling.speller()
	if o.Note == nil {
		o.Note = m.options.Warn
	}
	if note := o.Note; note != nil && r.Content != nil {
		o.Note = func(message string) { note(inMemory.Replace(message)) }
	}
	if m.options.Target != "" {
		o.TargetLang = cmp.Or(o.TargetLang, language.Canonical(m.options.Target))
	}
	summary, err := translator.Run(ctx, o.Job)
	if err != nil && r.Content != nil {
		err = fmt.Errorf("%s%.0w", inMemory.Replace(o.Spell.Message(err)), err)
	}
	return map[string]any{"content": output.Bytes(), "summary": d.spelling.encode(summary)}, err
}
