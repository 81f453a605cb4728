package jobfile

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"nmtx/internal/atomicfile"
	"nmtx/internal/field"
	"nmtx/internal/lock"
)

// The files of a work folder.
const (
	lockFile   = "lock"
	stateFile  = "state.json"
	outputFile = "output"
)

// Work is the hidden folder beside an output. While it is open, no other job can have that output.
type Work struct {
	State
	target Target
	// name is the path of the output or the shard that is locked, and folder that of the work folder.
	name, folder string
	// made lists the folders that were made for the output, the deepest first.
	made   []string
	lock   *lock.Lock
	output *os.File // nil until Begin
}

// Lock opens the work folder of a target, or of one of its shards. For a job that is not cut, both numbers are 0.
// If the output is a link, the folder lies beside the file that it leads to, where a job finds it by any name.
func Lock(target Target, shard, shards int) (*Work, error) {
	base, name := target.base(), target.Path
	if shards > 0 {
		base = target.ShardFile(shard, shards)
		name = base
	}
	if target.Folder {
		if err := os.MkdirAll(target.Path, 0o777); err != nil {
			return nil, err
		}
	}
	var made []string
	if target.MakesParents {
		made = missingFolders(filepath.Dir(target.Path))
		if err := os.MkdirAll(filepath.Dir(target.Path), 0o777); err != nil {
			return nil, err
		}
	}
	behindLink := base
	if _, err := os.Readlink(base); err == nil {
		behindLink = atomicfile.Real(base)
	}
	w, err := lockFolder(workFolder(behindLink), name)
	if err != nil {
		return nil, err
	}
	if behindLink != base && !w.Saved() && hasState(workFolder(base)) {
		if err := w.moveFrom(workFolder(base)); err != nil {
			w.Close()
			return nil, err
		}
	}
	w.target, w.made = target, made
	w.Shard = shard
	return w, nil
}

// missingFolders lists a folder and those above it, as far as they do not exist.
func missingFolders(folder string) []string {
	if _, err := os.Lstat(folder); err == nil || folder == filepath.Dir(folder) {
		return nil
	}
	return append([]string{folder}, missingFolders(filepath.Dir(folder))...)
}

// moveFrom migrates the work of a version 1 job that kept it beside the link. The two folders may be on different
// file systems, so it copies. The state comes last, and so a kill leaves the work whole in one of them.
func (w *Work) moveFrom(folder string) error {
	old, err := lockFolder(folder, w.name)
	if err != nil {
		return err
	}
	defer old.Close()
	for _, name := range []string{outputFile, stateFile} {
		if err := atomicfile.Write(w.path(name), atomicfile.From(old.path(name))); err != nil {
			return err
		}
	}
	old.Drop()
	return nil
}

func lockFolder(folder, name string) (*Work, error) {
	if err := os.Mkdir(folder, 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("cannot write %s: %w", name, errors.Unwrap(err))
	}
	held, err := lock.Try(filepath.Join(folder, lockFile))
	if errors.Is(err, lock.ErrHeld) {
		return nil, field.Errorf("another nmtx is writing %s; wait for it, or choose another %s", name, outputField)
	}
	if err != nil {
		return nil, fmt.Errorf("locking %s: %w", name, err)
	}
	return &Work{name: name, folder: folder, lock: held}, nil
}

func workFolder(output string) string {
	dir, name := filepath.Split(output)
	if strings.Contains(dir, "..") {
		dir = atomicfile.Real(dir) // Join would cancel the ".." against a name that may be a link
	}
	return filepath.Join(dir, "."+name+".nmtx")
}

func (w *Work) path(name string) string { return filepath.Join(w.folder, name) }

// Spool returns the path at which to keep the n-th input that can be read only once.
func (w *Work) Spool(n int) string { return w.path(fmt.Sprint("input-", n)) }

// Finished reports whether the shard's file is already that of the job, and takes its State if so.
func (w *Work) Finished(job Job) bool {
	if job.Shards == 0 || w.Saved() {
		return false
	}
	p, err := readShard(w.name)
	if err != nil || p.Shard != w.Shard || p.differences(job) != nil {
		return false
	}
	w.State = p.State
	return true
}

// SavedNames returns the Names of the saved State, if there is one.
func (w *Work) SavedNames() []string {
	state, _ := w.readSaved()
	return state.Names
}

// SavedByOldVersion returns the saved State, and whether there is one in version 1 or 2 of the format.
// Such a State describes all the files of its job, and not only those that the job has begun.
func (w *Work) SavedByOldVersion() (State, bool) {
	state, err := w.readSaved()
	return state, err == nil && state.isOldVersion
}

// KeepFirstFiles replaces the saved State with one that describes only job, which must be the saved job's first files
// and include all that have output.
func (w *Work) KeepFirstFiles(saved State, job Job) error {
	saved.Job, saved.Sizes = job, saved.Sizes[:len(job.Names)]
	return atomicfile.Write(w.path(stateFile), saved.write)
}

// CheckSameJob returns an error that names the differences if a saved State belongs to another job.
func (w *Work) CheckSameJob(saved State, job Job) error {
	if differences := saved.differences(job); differences != nil {
		return field.Errorf("%s was begun with %w, and %d lines are done; "+
			"run that job again to finish it, or give %s to drop them", w.name, differences, saved.Lines, restartField)
	}
	return nil
}

// Begin resumes what the same job has saved. What another job saved is an error, unless restart drops it.
// job describes the first files of the job, as many as SavedNames has.
func (w *Work) Begin(job Job, restart bool, warn func(string)) error {
	fresh := State{Job: job, Shard: w.Shard, Sizes: make([]int64, len(job.Names))}
	state, err := w.readSaved()
	switch {
	case restart || errors.Is(err, fs.ErrNotExist) || err == nil && state.Model == "": // it had nothing to translate
		state = fresh
	case err != nil:
		return field.Errorf("%s: %w; %s begins again", w.path(stateFile), err, restartField)
	}
	if err := w.CheckSameJob(state, job); err != nil {
		return err
	}
	if state.Shard != w.Shard {
		return w.Damaged()
	}

	w.output, err = os.OpenFile(w.path(outputFile), os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	intact, err := state.matches(io.NewSectionReader(w.output, 0, state.size()))
	if err != nil {
		return err
	}
	if !intact {
		warn(fmt.Sprintf("%s is damaged, so the job begins again", w.path(outputFile)))
		state = fresh
	}
	w.State = state
	w.Describe(job)
	if state.Next == 0 {
		w.Drop()
	}
	// A job that was killed may have written output after its last saved state.
	return os.Truncate(w.path(outputFile), state.size())
}

// Describe makes the State describe the job's first files, which must include all that it has described so far.
func (w *Work) Describe(job Job) {
	w.Job = job
	w.Sizes = append(w.Sizes, make([]int64, len(job.Names)-len(w.Sizes))...)
}

// Restrict closes the work folder to those who may not read files of all the given modes. Only its owner can do that.
func (w *Work) Restrict(modes []fs.FileMode) {
	var closed fs.FileMode
	for _, mode := range modes {
		closed |= (^mode & 0o044) >> 2 * 0o7 // the three bits of each class that may not read
	}
	if info, err := os.Stat(w.folder); err == nil && closed != 0 {
		_ = os.Chmod(w.folder, info.Mode()&^closed)
	}
}

// Damaged returns the error for a saved State that does not fit its job.
func (w *Work) Damaged() error {
	return field.Errorf("%s is damaged: it does not fit the input; %s begins again", w.path(stateFile), restartField)
}

func (w *Work) readSaved() (State, error) {
	file, err := os.Open(w.path(stateFile))
	if err != nil {
		return State{}, err
	}
	defer func() { _ = file.Close() }()
	s, _, err := readState(file)
	return s, err
}

// Window is what some records add to the output.
type Window struct {
	Text []byte
	// Sizes holds how many bytes of Text belong to each output, by its index in Names.
	Sizes map[int]int64
	// End is the State's Next after the last record.
	End int64
}

// Save adds a window to the output. counts are those of all the work, with the window.
func (w *Work) Save(window *Window, counts Counts) error {
	for i, size := range window.Sizes {
		w.Sizes[i] += size
	}
	w.Next, w.Counts = window.End, counts
	w.CRC = crc32.Update(w.CRC, crc32.IEEETable, window.Text)
	if _, err := w.output.Write(window.Text); err != nil {
		return WithResumeAdvice(err)
	}
	// The text must be on the disk before a state that describes it.
	if err := w.output.Sync(); err != nil {
		return WithResumeAdvice(err)
	}
	return WithResumeAdvice(atomicfile.Write(w.path(stateFile), w.write))
}

// WithResumeAdvice adds to an error that the saved work is not lost. It returns nil for nil.
func WithResumeAdvice(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w; the same command goes on from the last lines saved", err)
}

// Finish writes the output, or the shard's file, and removes what was saved.
func (w *Work) Finish(ctx context.Context, render Render) error {
	intact, err := w.matches(io.NewSectionReader(w.output, 0, w.size()))
	switch {
	case err != nil:
	case !intact:
		w.Drop()
		return fmt.Errorf("%s was changed while the job ran; run the job again", w.path(outputFile))
	case w.Shards == 0:
		err = w.target.writeOutputs(ctx, []piece{{State: w.State, path: w.path(outputFile)}}, render)
	default:
		err = w.writeShard()
	}
	if err == nil || errors.Is(err, ErrOutputChanged) {
		w.Drop()
	}
	return err
}

// writeShard writes the shard's file: the State on a line, and then the output.
func (w *Work) writeShard() error {
	return new(atomicfile.Batch).Write(w.name, w.strictestMode(), func(out io.Writer) error {
		if err := w.write(out); err != nil {
			return err
		}
		_, err := io.Copy(out, io.NewSectionReader(w.output, 0, w.size()))
		return err
	})
}

// Drop discards the saved lines, if there are any.
func (w *Work) Drop() { _ = os.Remove(w.path(stateFile)) }

// Saved reports whether the folder holds lines to go on from.
func (w *Work) Saved() bool { return hasState(w.folder) }

func hasState(folder string) bool {
	_, err := os.Stat(filepath.Join(folder, stateFile))
	return !errors.Is(err, fs.ErrNotExist)
}

// Close unlocks the folder, and removes it unless it holds saved lines.
func (w *Work) Close() {
	if w.output != nil {
		_ = w.output.Close()
	}
	if w.Saved() {
		w.lock.Release()
		return
	}
	entries, _ := os.ReadDir(w.folder)
	for _, entry := range entries {
		if entry.Name() != lockFile {
			_ = os.Remove(w.path(entry.Name()))
		}
	}
	// The lock goes last, since another job may take the folder from then on.
	w.lock.Remove()
	for _, folder := range append([]string{w.folder}, w.made...) {
		_ = os.Remove(folder) // only if it is empty
	}
}
