package jobfile

import (
	"bytes"
	"cmp"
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
	"nmtx/internal/ledger"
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
	var ledgers ledger.Reader
	var edited []string
	for _, name := range names {
		if path := t.File(name); !t.Overwrite && ledgers.Edited(path, "") {
			edited = append(edited, QuoteName(path))
		}
	}
	return editedError(edited)
}

// writer writes the outputs of a target, and records them in its ledger. Its user must call ledgers.Commit.
type writer struct {
	Target
	lang    string
	batch   atomicfile.Batch
	ledgers ledger.Writer
	// edited lists the outputs that were left as a person has made them, and changed the documents that were left since
	// they have changed while the job ran.
	edited, changed []string
}

func (w *writer) ledgerFolder() string {
	if w.Folder {
		return w.Path
	}
	return filepath.Dir(w.Path)
}

// write replaces the named output with what fill writes, if approve, which gets its checksum, returns no error.
// A new file gets the given permissions, less the umask.
func (w *writer) write(name string, mode fs.FileMode, fill func(io.Writer) error, approve func(string) error) error {
	path := w.File(name)
	if w.Folder {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
	}
	return w.batch.Write(path, mode, func(out io.Writer) error {
		hash := sha256.New()
		if err := fill(io.MultiWriter(out, hash)); err != nil || !atomicfile.Replaces(path) {
			return err
		}
		// The check comes last, since a person may save the file while the job runs.
		return approve(fmt.Sprintf("%x", hash.Sum(nil)))
	})
}

// replace replaces the named output whole, unless a person has edited it. Its new records are those of its parts, or
// with nil its checksum.
func (w *writer) replace(name string, mode fs.FileMode, fill func(io.Writer) error, records []ledger.Record) error {
	path, approved := w.File(name), false
	err := w.write(name, mode, fill, func(sum string) error {
		if !w.Overwrite && w.ledgers.Edited(path, sum) {
			return ErrEdited
		}
		whole := ledger.Record{Key: ledger.WholeFile, Output: sum, State: ledger.ByNmtx}
		w.ledgers.Announce(w.ledgerFolder(), path, w.lang, whole)
		if approved = true; len(records) == 0 {
			records = []ledger.Record{whole}
		}
		return nil
	})
	if errors.Is(err, ErrEdited) {
		w.edited = append(w.edited, QuoteName(path))
		return nil
	}
	if err == nil && approved {
		w.ledgers.Set(w.ledgerFolder(), path, w.lang, false, records...)
	}
	return err
}

// Copy is a file that goes into the output folder as it is, under a Name with slashes.
type Copy struct{ Source, Name string }

// CopyFiles copies files into the target, beside the translations into lang.
// It leaves out, and returns, those whose earlier copy a person has edited.
func (t Target) CopyFiles(ctx context.Context, files []Copy, lang string) (edited []string, err error) {
	w := writer{Target: t, lang: lang}
	defer func() { err = cmp.Or(err, w.ledgers.Commit()) }()
	for _, f := range files {
		info, err := os.Stat(f.Source)
		if err := errors.Join(err, ctx.Err()); err != nil {
			return nil, err
		}
		mode := ModeLike(info.Mode()) | info.Mode()&0o111
		if err := w.replace(f.Name, mode, atomicfile.From(f.Source), nil); err != nil {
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

// writeOutputs makes each output from the pieces, in order.
func (t Target) writeOutputs(ctx context.Context, pieces []piece, render Render) (err error) {
	job := &pieces[0].Job
	w := writer{Target: t, lang: job.Lang}
	defer func() { err = cmp.Or(err, w.ledgers.Commit()) }()
	for i, name := range job.Names {
		fill := func(out io.Writer) error { return joinParts(ctx, out, pieces, i) }
		if _, isDraft := slices.BinarySearch(job.Drafts, i); isDraft {
			var draft bytes.Buffer
			if err = fill(&draft); err == nil && draft.Len() > 0 { // a document that is up to date has no draft
				err = w.writeDocument(ctx, name, job.mode(i), &draft, render)
			}
		} else {
			err = w.replace(name, job.mode(i), zippedByName(t.File(name), fill), nil)
		}
		if err != nil {
			return err
		}
	}
	if len(w.edited) == 0 && len(w.changed) > 0 {
		return fmt.Errorf("%s: %w", strings.Join(w.changed, ", "), ErrOutputChanged)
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
