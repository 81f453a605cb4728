// Package ledger remembers what nmtx has written and what each translation was made from, so that a later job can tell
// a person's work from its own, and a changed source from an old one.
//
// A ledger is the text file .nmtx-outputs, which describes outputs in its folder and below. It is meant to be
// committed. After a comment with its version, each line is a [Record] with the output's path and language before it:
//
//	strings.xml pt string/save 1509f561f2 0c1e7f20aa nmtx
//
// The path is from the ledger's folder. It and the language are percent-encoded, and "-" stands for an empty field.
// The lines are sorted by path, language and key, and the blocks of a page keep the page's order. So two branches
// mostly change different lines, and where they do not, it is right to keep the lines of both. Lines that cannot be
// read, such as the markers of a conflict, are dropped. A lost line only makes a text count as a person's.
package ledger

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nmtx/internal/atomicfile"
)

// Name is the name of a ledger's file.
const Name = ".nmtx-outputs"

const (
	commentStart = "# nmtx-outputs "
	version      = "1"
	comment      = commentStart + version + ": output, language, key, checksums of source and translation, author.\n"
)

// A Record describes the translation of an entry, of a block of a page, or of a whole file.
type Record struct {
	// Key has no white space.
	Key string
	// Source and Output are checksums of the text and of its translation. Either is empty if there is no such text.
	Source, Output string
	State          State
}

// The keys of the records that describe a whole file, and a folder that a job has made.
const WholeFile, WholeFolder = "*", "/"

// A State says whose work a translation is.
type State string

// The states.
const (
	ByNmtx State = "nmtx"
	// Copied is a text that nmtx took for one that needs no translation, and Failed one that it could not translate.
	Copied   State = "copied"
	Failed   State = "failed"
	ByPerson State = "person"
	// Stale is a person's translation of a source that has since changed.
	Stale State = "stale"
	// Checked is what a person writes in place of Stale, to say that the translation suits today's source too.
	Checked State = "checked"
)

var states = []State{ByNmtx, Copied, Failed, ByPerson, Stale, Checked}

// IsNmtx reports whether nmtx wrote the text.
func (s State) IsNmtx() bool { return s == ByNmtx || s == Copied || s == Failed }

// A Line is a record of one of an output's languages. A model may name no language.
type Line struct {
	Lang string
	Record
}

// A content holds the lines of a ledger, by the paths of their outputs.
type content map[string][]Line

// read returns the ledger of a folder. It fails only for one that this version must not replace.
func read(folder string) (content, error) {
	path := filepath.Join(folder, Name)
	info, err := os.Lstat(path)
	if err != nil {
		return content{}, nil
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a plain file; remove it", path)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	c := content{}
	for line := range strings.Lines(strings.TrimPrefix(string(data), "\ufeff")) {
		rest, isComment := strings.CutPrefix(line, commentStart)
		if isComment && !strings.HasPrefix(rest, version+":") {
			return nil, fmt.Errorf("%s was written by a later nmtx; use that one", path)
		}
		fields := strings.Fields(line)
		if len(fields) != 6 || !slices.Contains(states, State(fields[5])) {
			continue
		}
		name := decode(fields[0])
		record := Record{fields[2], decode(fields[3]), decode(fields[4]), State(fields[5])}
		c[name] = append(c[name], Line{decode(fields[1]), record})
	}
	return c, nil
}

func decode(field string) string {
	if field == "-" {
		return ""
	}
	decoded, _ := url.PathUnescape(field) // a damaged field names no output
	return decoded
}

func encode(field string) string {
	if field == "-" {
		return "%2D"
	}
	return cmp.Or(strings.ReplaceAll(url.PathEscape(field), "%2F", "/"), "-")
}

// appendTo appends the line as it is stored for the output with an encoded name.
func (l Line) appendTo(dst []byte, name string) []byte {
	for _, field := range [...]string{name, encode(l.Lang), l.Key, cmp.Or(l.Source, "-"), cmp.Or(l.Output, "-")} {
		dst = append(append(dst, field...), ' ')
	}
	return append(append(dst, l.State...), '\n')
}

// A Reader reads the ledgers that concern some paths, each only once. The zero value is ready for use.
type Reader struct {
	contents map[string]content // by their real folders
}

// each calls visit for each ledger above a real path that describes it, the nearest first.
func (r *Reader) each(path string, visit func(folder string, lines []Line)) {
	if r.contents == nil {
		r.contents = map[string]content{}
	}
	for folder := path; folder != filepath.Dir(folder); {
		folder = filepath.Dir(folder)
		if _, ok := r.contents[folder]; !ok {
			r.contents[folder], _ = read(folder) // a Writer reports the error
		}
		if lines := r.contents[folder][nameIn(folder, path)]; lines != nil {
			visit(folder, lines)
		}
	}
}

// nameIn returns what the ledger of a real folder calls a real path, or "" if that lies elsewhere.
func nameIn(folder, path string) string {
	name, err := filepath.Rel(folder, path)
	if err != nil || !filepath.IsLocal(name) {
		return ""
	}
	return filepath.ToSlash(name)
}

// Lines returns what the ledgers say of the file at path.
func (r *Reader) Lines(path string) (all []Line) {
	r.each(atomicfile.Real(path), func(_ string, lines []Line) { all = append(all, lines...) })
	return all
}

// Language reports whether a job has written the file, or made the folder, at path, and in which language.
func (r *Reader) Language(path string, isFolder bool) (lang string, isOutput bool) {
	var lines []Line
	if isFolder {
		c, _ := read(path)
		lines = c["."]
	} else {
		lines = r.Lines(path)
	}
	if len(lines) == 0 {
		return "", false
	}
	return lines[len(lines)-1].Lang, true
}

// Edited reports whether the file at path has content that no job wrote there whole, and so may be a person's work.
// The content with the checksum except does not count.
func (r *Reader) Edited(path, except string) bool {
	if info, err := os.Stat(path); err != nil || info.Size() == 0 || !atomicfile.Replaces(path) {
		return false
	}
	sum, err := Checksum(path)
	describes := func(l Line) bool { return l.Key == WholeFile && l.Output == sum }
	return err != nil || sum != except && !slices.ContainsFunc(r.Lines(path), describes)
}

// Checksum returns the checksum of a whole file: its SHA-256, in hexadecimal.
func Checksum(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return fmt.Sprintf("%x", sum.Sum(nil)), err
}
