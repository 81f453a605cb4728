package ledger

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"nmtx/internal/atomicfile"
	"nmtx/internal/lock"
)

// lockName is the file that a job locks while it changes a ledger. It is named like a work folder, which jobs skip.
const lockName = Name + ".nmtx"

// A Writer gathers changes to ledgers, which jobs may share. The zero value is ready for use.
type Writer struct {
	Reader
	changes map[string][]change // by the real folders of their ledgers
}

// A change replaces the lines of an output: all of them, or those of one language.
type change struct {
	name, lang  string
	keepsOthers bool
	records     []Record
}

// place returns the folder of the ledger for an output, and the output's name in it. That is the ledger which already
// describes the output, or else the one in folder.
func (w *Writer) place(folder, path string) (string, string) {
	folder, path = atomicfile.Real(folder), atomicfile.Real(path)
	w.each(path, func(found string, _ []Line) { folder = found })
	if nameIn(folder, path) == "" { // path is a link to another folder
		folder = filepath.Dir(path)
	}
	return folder, nameIn(folder, path)
}

// Set makes Commit replace what is recorded of an output. With keepsOthers, its other languages stay.
func (w *Writer) Set(folder, path, lang string, keepsOthers bool, records ...Record) {
	if w.changes == nil {
		w.changes = map[string][]change{}
	}
	folder, name := w.place(folder, path)
	w.changes[folder] = append(w.changes[folder], change{name, lang, keepsOthers, records})
}

// Announce adds a record to a ledger at once, if it can, and keeps the others. A job does so before it replaces a whole
// file, so that a kill leaves neither the old nor the new one looking edited.
func (w *Writer) Announce(folder, path, lang string, record Record) {
	line := Line{lang, record}
	if slices.Contains(w.Lines(path), line) {
		return
	}
	folder, name := w.place(folder, path)
	_ = withLock(folder, func(ledger string) error {
		var text []byte
		if info, err := os.Lstat(ledger); err == nil && !info.Mode().IsRegular() {
			return nil
		} else if err != nil || info.Size() == 0 {
			text = []byte(comment)
		}
		file, err := os.OpenFile(ledger, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
		if err != nil {
			return err
		}
		_, err = file.Write(line.appendTo(text, encode(name)))
		return errors.Join(err, file.Close())
	})
}

// Commit makes the changes. It does not touch a ledger that they leave as it is.
func (w *Writer) Commit() (err error) {
	for folder, changes := range w.changes {
		err = errors.Join(err, withLock(folder, func(ledger string) error {
			c, err := read(folder)
			if err != nil {
				return err
			}
			for _, change := range changes {
				c.apply(change)
			}
			old, _ := os.ReadFile(ledger)
			text := c.text()
			if bytes.Contains(old, []byte("\r\n")) { // as git checks it out on Windows
				text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
			}
			if bytes.Equal(old, text) || old == nil && len(text) == len(comment) {
				return nil
			}
			return atomicfile.Write(ledger, func(out io.Writer) error {
				_, err := out.Write(text)
				return err
			})
		}))
	}
	w.changes = nil
	return err
}

func (c content) apply(change change) {
	isReplaced := func(l Line) bool { return !change.keepsOthers || l.Lang == change.lang }
	lines := slices.DeleteFunc(c[change.name], isReplaced)
	for _, record := range change.records {
		lines = append(lines, Line{change.lang, record})
	}
	c[change.name] = lines
}

// text returns the ledger as it is stored.
func (c content) text() []byte {
	text := []byte(comment)
	for _, name := range slices.Sorted(maps.Keys(c)) {
		lines, encoded := c[name], encode(name)
		slices.SortStableFunc(lines, func(a, b Line) int {
			return cmp.Or(strings.Compare(a.Lang, b.Lang), strings.Compare(kindOf(a.Key), kindOf(b.Key)))
		})
		for _, line := range lines {
			text = line.appendTo(text, encoded)
		}
	}
	return text
}

// BlockKey starts the key of each block of a page. What follows it does not count when lines are sorted.
const BlockKey = "@"

func kindOf(key string) string {
	if strings.HasPrefix(key, BlockKey) {
		return BlockKey
	}
	return key
}

// withLock calls change with the path of a folder's ledger, once no other job is changing that.
func withLock(folder string, change func(ledger string) error) error {
	const patience, pause = time.Minute, 5 * time.Millisecond
	ledger := filepath.Join(folder, Name)
	for start := time.Now(); ; time.Sleep(pause) {
		held, err := lock.Try(filepath.Join(folder, lockName))
		if err == nil {
			defer held.Remove()
			return change(ledger)
		}
		if !errors.Is(err, lock.ErrHeld) || time.Since(start) > patience {
			return fmt.Errorf("cannot write %s: %w", ledger, err)
		}
	}
}
