package jobfile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"nmtx/internal/field"
	"nmtx/internal/format/document"
	"nmtx/internal/format/update"
	"nmtx/internal/language"
	"nmtx/internal/ledger"
	"nmtx/internal/lines"
)

// ErrOutputChanged is wrapped by the error for a document whose new translations no longer fit its output.
var ErrOutputChanged = errors.New("changed while the job ran, and stays as it is; run the job again to update it")

// Existing returns the named output of a document, with its records for a language, which may be "" if it is unknown.
// Data is empty if there is nothing to update: the file is missing, or is to be replaced whole.
func (t Target) Existing(name, format, lang string, ledgers *ledger.Reader) (update.Output, error) {
	path := t.File(name)
	out := update.Output{Name: QuoteName(path)}
	if t.Overwrite || !update.Supports(format) || !ledgers.Edited(path, "") {
		return out, nil
	}
	for _, line := range ledgers.Lines(path) {
		isOther := line.Lang != lang && line.Lang != "" && lang != ""
		switch {
		case isOther && document.Multilingual(format):
		case isOther && language.Fit(line.Lang, lang) == 0:
			return out, field.Errorf("%s is a translation into %s, and this job is for %s; %w",
				out.Name, line.Lang, lang, ErrEdited)
		case line.Key != ledger.WholeFile:
			out.Records = append(out.Records, line.Record)
		}
	}
	var err error
	out.Data, err = readDocument(path)
	return out, err
}

// readDocument returns the content of a file, unzipped, or nil if there is no such file.
func readDocument(path string) ([]byte, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	file, err := lines.Open(path, "")
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data, err := file.Bytes(document.MaxBytes + 1)
	if len(data) > document.MaxBytes {
		return nil, fmt.Errorf("%s: a document may have %d MiB at most", QuoteName(path), document.MaxBytes>>20)
	}
	return data, err
}

// Render returns the plan for the named output of a complete draft, and the output that the draft gives.
// existing is Target.Existing for that output.
type Render func(
	ctx context.Context, name string, draft io.Reader, existing func(format string) (update.Output, error),
) (*update.Plan, update.Output, error)

// writeDocument writes or updates the named output from a draft.
func (w *writer) writeDocument(
	ctx context.Context, name string, mode fs.FileMode, draft io.Reader, render Render,
) error {
	plan, out, err := render(ctx, name, draft, func(format string) (update.Output, error) {
		return w.Existing(name, format, w.lang, &w.ledgers.Reader)
	})
	path := w.File(name)
	fill := zippedByName(path, func(file io.Writer) error {
		_, err := file.Write(out.Data)
		return err
	})
	switch {
	case err != nil:
	case len(plan.Existing.Data) == 0:
		return w.replace(name, mode, fill, out.Records)
	case !bytes.Equal(out.Data, plan.Existing.Data):
		// The ledger follows the file. After a kill between the two, the new texts only count as a person's.
		err = w.write(name, mode, fill, func(string) error {
			if now, err := readDocument(path); err != nil || !bytes.Equal(now, plan.Existing.Data) {
				return ErrOutputChanged
			}
			return nil
		})
	}
	if errors.Is(err, ErrOutputChanged) {
		w.changed = append(w.changed, QuoteName(path))
		return nil
	}
	if err == nil {
		w.ledgers.Set(w.ledgerFolder(), path, w.lang, document.Multilingual(plan.Source.Format()), out.Records...)
	}
	return err
}
