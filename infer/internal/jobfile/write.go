package jobfile

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nmtx/internal/atomicfile"
	"nmtx/internal/field"
)

// ErrEdited is wrapped by the error for outputs that may hold a person's work.
var ErrEdited = field.Errorf("move such a file away or name another output, or give %s to replace it",
	field.Name("Overwrite"))

// editedError returns the error for some edited outputs, or nil if there are none.
func editedError(paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	const mostNamed = 10
	list := strings.Join(paths[:min(len(paths), mostNamed)], ", ")
	if len(paths) > mostNamed {
		list += fmt.Sprintf(" and %d more", len(paths)-mostNamed)
	}
	return fmt.Errorf("%s: not as nmtx wrote it, so it may hold a person's work; %w", list, ErrEdited)
}

// CheckUnedited refuses to go on if writing the named outputs would replace a person's work.
func (t Target) CheckUnedited(names []string) error {
	var ledgers Ledgers
	var edited []string
	for _, name := range names {
		if path := t.File(name); !t.Overwrite && ledgers.Edited(path, "") {
			edited = append(edited, QuoteName(path))
		}
	}
	return editedError(edited)
}

// writer writes the outputs of a target, and records them in its ledger.
type writer struct {
	Target
	lang    string
	batch   atomicfile.Batch
	ledgers Ledgers
	// edited lists the outputs that were left as a person has made them.
	edited []string
}

// write replaces the named output with what fill writes, unless a person has edited it.
// A new file gets the given permissions, less the umask.
func (w *writer) write(name string, mode fs.FileMode, fill func(io.Writer) error) error {
	path, folder := w.File(name), filepath.Dir(w.Path)
	if w.Folder {
		folder = w.Path
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
	}
	err := w.batch.Write(path, mode, func(out io.Writer) error {
		hash := sha256.New()
		if err := fill(io.MultiWriter(out, hash)); err != nil || !atomicfile.Replaces(path) {
			return err
		}
		// The check comes last, since a person may save the file while the job runs. The ledger is written
		// before the file is replaced, so that a kill between the two leaves no file that seems edited.
		sum := fmt.Sprintf("%x", hash.Sum(nil))
		if !w.Overwrite && w.ledgers.Edited(path, sum) {
			return ErrEdited
		}
		w.ledgers.record(folder, path, sum, w.lang)
		return nil
	})
	if errors.Is(err, ErrEdited) {
		w.edited = append(w.edited, QuoteName(path))
		return nil
	}
	return err
}

// Copy is a file that goes into the output folder as it is, under a Name with slashes.
type Copy struct{ Source, Name string }

// CopyFiles copies files into the target, beside the translations into lang.
// It leaves out, and returns, those whose earlier copy a person has edited.
func (t Target) CopyFiles(ctx context.Context, files []Copy, lang string) (edited []string, err error) {
	w := writer{Target: t, lang: lang}
	for _, f := range files {
		info, err := os.Stat(f.Source)
		if err := errors.Join(err, ctx.Err()); err != nil {
			return nil, err
		}
		if err := w.write(f.Name, ModeLike(info.Mode())|info.Mode()&0o111, atomicfile.From(f.Source)); err != nil {
			return nil, err
		}
	}
	return w.edited, nil
}

// ModeLike returns the permissions of a file that is no less private than one with the given mode.
func ModeLike(source fs.FileMode) fs.FileMode {
	readers := source & 0o044
	return 0o600 | readers | readers>>1
}

// Render writes the document that a draft describes.
type Render func(ctx context.Context, out io.Writer, draft io.Reader) error

// writeOutputs makes each output from the pieces, in order.
func (t Target) writeOutputs(ctx context.Context, pieces []piece, render Render) error {
	job := &pieces[0].Job
	w := writer{Target: t, lang: job.Lang}
	for i, name := range job.Names {
		fill := func(out io.Writer) error { return joinParts(ctx, out, pieces, i) }
		if _, isDraft := slices.BinarySearch(job.Drafts, i); isDraft {
			fill = func(out io.Writer) error {
				var draft bytes.Buffer
				if err := joinParts(ctx, &draft, pieces, i); err != nil {
					return err
				}
				return render(ctx, out, &draft)
			}
		}
		if err := w.write(name, job.mode(i), zippedByName(t.File(name), fill)); err != nil {
			return err
		}
	}
	return editedError(w.edited)
}

// piece is a file that holds a part of each output, one after the other: a shard's file, or a work folder's output.
type piece struct {
	State
	path   string
	offset int64 // where the next part starts
}

// copyNext copies the part that belongs to the i-th output, which must follow the last one copied.
func (p *piece) copyNext(out io.Writer, i int) error {
	if p.Sizes[i] == 0 {
		return nil
	}
	file, err := os.Open(p.path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	_, err = io.CopyN(out, io.NewSectionReader(file, p.offset, p.Sizes[i]), p.Sizes[i])
	p.offset += p.Sizes[i]
	return err
}

// zippedByName makes fill write gzip if the path ends in .gz.
func zippedByName(path string, fill func(io.Writer) error) func(io.Writer) error {
	if !strings.HasSuffix(path, ".gz") {
		return fill
	}
	return func(out io.Writer) error {
		zipped := gzip.NewWriter(out)
		if err := fill(zipped); err != nil {
			return err
		}
		return zipped.Close()
	}
}

// joinParts copies each piece's part of the i-th output.
func joinParts(ctx context.Context, out io.Writer, pieces []piece, i int) error {
	for n := range pieces {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := pieces[n].copyNext(out, i); err != nil {
			return err
		}
	}
	return nil
}
