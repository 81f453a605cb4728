// Package scorecmd reads what nmtx score compares: files of lines, or the messages of apps, which it aligns by key.
package scorecmd

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"nmtx/internal/format/document"
	"nmtx/internal/format/message"
	"nmtx/internal/format/pairs"
	"nmtx/internal/format/parse"
	"nmtx/internal/language"
	"nmtx/internal/lines"
	"nmtx/internal/score"
)

// Options says what to read.
type Options struct {
	// References and Hypotheses are paths. Among the hypotheses, "-" stands for Stdin.
	References, Hypotheses []string
	Stdin                  io.Reader
	// Lang chooses the files of a folder, and the translations of a file, that has several languages. It may be empty.
	Lang     string
	Encoding string
	Warn     func(message string)
}

// A text is a reference or a system's translations.
type text struct {
	score.Text
	// ids has the id of each line, or is nil for a file of lines.
	ids []id
}

// An id tells a message from the others of a folder. file is empty for a single file.
type id struct{ file, key, name, category string }

// Read returns the references and the hypotheses. If the first reference has keys, each other text that has keys gets
// a line for each of those, which is empty if it lacks the key.
func Read(ctx context.Context, o Options) (references, hypotheses []score.Text, err error) {
	var all []score.Text
	var first text
	for i, path := range slices.Concat(o.References, o.Hypotheses) {
		t, err := o.read(ctx, path, i < len(o.References))
		if err != nil {
			return nil, nil, err
		}
		if i == 0 {
			first = t
		} else if first.ids != nil && t.ids != nil {
			if t.Lines, err = o.align(t, first); err != nil {
				return nil, nil, err
			}
		}
		all = append(all, t.Text)
	}
	return all[:len(o.References)], all[len(o.References):], nil
}

// align returns the lines of t in the order of a reference's ids. A single file is compared with any file of a folder.
func (o Options) align(t, reference text) ([]string, error) {
	byFile := t.ids[0].file != "" && reference.ids[0].file != ""
	keyOf := func(i id) id {
		if !byFile {
			i.file = ""
		}
		return i
	}
	byID := map[id]string{}
	for i, line := range t.Lines {
		byID[keyOf(t.ids[i])] = line
	}
	aligned, missing := make([]string, len(reference.ids)), 0
	for i, wanted := range reference.ids {
		var found bool
		if aligned[i], found = byID[keyOf(wanted)]; !found {
			missing++
		}
	}
	if missing == len(aligned) {
		return nil, fmt.Errorf("%s has none of the keys of %s", t.Name, reference.Name)
	}
	if missing > 0 {
		o.Warn(fmt.Sprintf("%s lacks %d of the %d messages of %s, which count as empty",
			t.Name, missing, len(aligned), reference.Name))
	}
	return aligned, nil
}

func (o Options) read(ctx context.Context, path string, isReference bool) (text, error) {
	t := text{Text: score.Text{Name: path}}
	var err error
	switch info, statErr := os.Stat(path); {
	case path == "-" && !isReference:
		t.Name = "standard input"
		var reader *lines.Reader
		if reader, err = lines.NewReader(o.Stdin, t.Name, o.Encoding); err == nil {
			t.Lines, err = reader.ReadAll()
		}
		return t, err
	case statErr == nil && info.IsDir():
		err = o.addFolder(ctx, &t, path, isReference)
	case hasKeys(path):
		err = o.addMessages(ctx, &t, path, "", isReference)
	default:
		t.Lines, err = lines.ReadLines(path, o.Encoding)
		return t, err
	}
	if err == nil && t.ids == nil {
		err = fmt.Errorf("%s has no translation to score; if it has several languages, choose one with --lang", path)
	}
	return t, err
}

func hasKeys(path string) bool {
	format, _ := document.FormatOf(path)
	return document.Keyed(format)
}

// addFolder adds the messages of a folder's files. If the names of some have the code of o.Lang, it takes only those.
func (o Options) addFolder(ctx context.Context, t *text, folder string, isReference bool) error {
	paths, err := pairs.List(folder)
	if err != nil {
		return err
	}
	if o.Lang == "" {
		return fmt.Errorf("%s is a folder, which may have several languages; choose one with --lang", folder)
	}
	var names []string
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return !hasKeys(path) }) {
		name, err := filepath.Rel(folder, path)
		if err != nil {
			return err
		}
		names = append(names, name)
	}
	isOther := func(name string) bool {
		_, named := pairs.StemIn(name, o.Lang)
		return !named
	}
	if inLang := slices.DeleteFunc(slices.Clone(names), isOther); len(inLang) > 0 {
		names = pairs.BestRegions(inLang, o.Lang)
	}
	for _, name := range names {
		stem, _ := pairs.StemIn(name, o.Lang)
		if err := o.addMessages(ctx, t, filepath.Join(folder, name), stem, isReference); err != nil {
			return err
		}
	}
	return nil
}

// addMessages adds the translations in a file, each on one line and without its accelerator. A reference has only those
// that are reviewed, and have a word.
func (o Options) addMessages(ctx context.Context, t *text, path, file string, isReference bool) error {
	d, err := pairs.ReadDocument(ctx, path, "", document.Options{TargetLang: o.Lang, Encoding: o.Encoding})
	if err != nil {
		return err
	}
	isBilingual := !pairs.IsKeyed(path)
	if isBilingual && parse.Differ(language.Primary(d.TargetLang), language.Primary(o.Lang)) {
		return nil
	}
	for keys, e := range d.Entries.Messages() {
		translations := e.Texts
		if isBilingual {
			translations = e.Targets
		}
		for _, translation := range translations {
			label, _ := message.StripAccelerator(translation.String)
			line := pairs.OneLine(label)
			isUnfit := e.Unreviewed || e.Retired || !strings.ContainsFunc(line, unicode.IsLetter)
			if line == "" || isReference && isUnfit {
				continue
			}
			t.Lines = append(t.Lines, line)
			t.ids = append(t.ids, id{file, pairs.JoinKeys(keys), translation.Name, translation.Category})
		}
	}
	return nil
}
