// Package archive reads and rewrites the ZIP files that office documents and e-books are. The name of a part is only a
// key, and never a path on disk, so nothing outside the archive is read.
package archive

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"strings"
	"unicode/utf8"

	"nmtx/internal/format/parse"
	"nmtx/internal/lines"
)

// The limits on an archive. They are checked against its directory, before anything is unzipped, and package zip
// refuses a part that is larger than the directory says.
const (
	MaxParts     = 10_000
	MaxBytes     = 1 << 30   // of all parts together, unzipped
	MaxPartBytes = 256 << 20 // of one part, unzipped
)

// The reasons why a file cannot be translated, whatever its format.
var (
	ErrEncrypted = errors.New("the file is encrypted; open it with its password, and save a copy without one")
	ErrSigned    = errors.New("the file is signed, and a translation would break the signature; " +
		"save a copy without it")
	errOldBinary = errors.New("the file is in the binary format of Office 2003, whatever its name; " +
		"open it, and save it as DOCX, XLSX or PPTX")
)

// An Archive is an open ZIP file.
type Archive struct {
	src    *parse.Source
	reader *zip.Reader
	parts  map[string]*zip.File // by key
}

// key returns the name of a part in the form in which names are compared.
func key(name string) string {
	return strings.ToLower(strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "/"))
}

// Open reads the directory of an archive, and refuses one that is encrypted, damaged or too large.
func Open(src *parse.Source) (*Archive, error) {
	a := &Archive{src: src, parts: map[string]*zip.File{}}
	// Office keeps both its old formats and its encrypted files in a compound file, whose names are in UTF-16.
	if strings.HasPrefix(src.Text, "\xd0\xcf\x11\xe0") {
		if strings.Contains(src.Text, strings.Join(strings.Split("EncryptedPackage", ""), "\x00")) {
			return nil, a.Refuse(ErrEncrypted)
		}
		return nil, a.Refuse(errOldBinary)
	}
	var err error
	a.reader, err = zip.NewReader(strings.NewReader(src.Text), int64(len(src.Text)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, a.Damaged(errors.New("it is not a whole ZIP archive"))
	}
	if len(a.reader.File) > MaxParts {
		return nil, a.Refuse(fmt.Errorf("the file has over %d parts; split it", MaxParts))
	}
	var zipped, unzipped uint64
	for _, f := range a.reader.File {
		zipped += min(f.CompressedSize64, MaxBytes)
		unzipped += f.UncompressedSize64
		const encrypted = 1
		switch {
		case f.Flags&encrypted != 0:
			return nil, a.Refuse(ErrEncrypted)
		case f.UncompressedSize64 > MaxPartBytes:
			err := fmt.Errorf("the part %q unzips to over %d MiB; split the file", f.Name, MaxPartBytes>>20)
			return nil, a.Refuse(err)
		case unzipped > MaxBytes:
			return nil, a.Refuse(fmt.Errorf("the file unzips to over %d MiB; split it", MaxBytes>>20))
		case zipped > uint64(len(src.Text)):
			return nil, a.Damaged(errors.New("its parts overlap"))
		case a.Has(f.Name) && !isFolder(f):
			return nil, a.Damaged(fmt.Errorf("it has two parts named %q", f.Name))
		}
		a.parts[key(f.Name)] = f
	}
	for _, f := range a.reader.File {
		if err := a.unzip(io.Discard, f); err != nil {
			return nil, err
		}
	}
	return a, nil
}

func isFolder(f *zip.File) bool { return strings.HasSuffix(f.Name, "/") }

// Refuse returns an error with the name of the file before it.
func (a *Archive) Refuse(reason error) error { return fmt.Errorf("%s: %w", a.src.Name, reason) }

// Damaged returns the error for a fault in the archive or in one of its parts.
func (a *Archive) Damaged(fault error) error {
	return a.Refuse(fmt.Errorf("the file is damaged or of another format: %w; "+
		"open it in its program, and save a new copy", fault))
}

// Names returns the names of the parts in their order.
func (a *Archive) Names() []string {
	var names []string
	for _, f := range a.reader.File {
		if !isFolder(f) {
			names = append(names, key(f.Name))
		}
	}
	return names
}

// Has reports whether the archive has a part of that name.
func (a *Archive) Has(name string) bool { return a.parts[key(name)] != nil }

// unzip copies a part, and checks its size and checksum.
func (a *Archive) unzip(dst io.Writer, f *zip.File) error {
	content, err := f.Open()
	if err == nil {
		_, err = io.Copy(dst, content) //nolint:gosec // Open has checked the size
		err = errors.Join(err, content.Close())
	}
	if err != nil {
		return a.Damaged(fmt.Errorf("%q: %w", f.Name, err))
	}
	return nil
}

// A Part is a decoded text file of an archive.
type Part struct {
	*parse.Source
	encoding lines.Encoding
}

// Read decodes a part. declaredEncoding returns the encoding that the first bytes of a part name, or "".
func (a *Archive) Read(ctx context.Context, name string, declaredEncoding func([]byte) string) (*Part, error) {
	f := a.parts[key(name)]
	if f == nil {
		return nil, a.Damaged(fmt.Errorf("it has no part %q", name))
	}
	var content strings.Builder
	content.Grow(int(f.UncompressedSize64))
	if err := a.unzip(&content, f); err != nil {
		return nil, err
	}
	part, text := &Part{}, content.String()
	declared := declaredEncoding([]byte(text[:min(len(text), 1024)]))
	// Plain UTF-8 is used as it is, which saves two copies of a large sheet.
	if declared != "" || strings.HasPrefix(text, "\ufeff") || !utf8.ValidString(text) {
		var err error
		if text, part.encoding, err = lines.DecodeWhole(f.Name, []byte(text), declared); err != nil {
			return nil, a.Damaged(fmt.Errorf("%q is not in the encoding that it declares", f.Name))
		}
	}
	part.Source = parse.NewSource(ctx, f.Name, text, a.src.Options)
	return part, nil
}

// A Replacement is the new content of a part, compressed.
type Replacement struct {
	name     string
	size     int
	checksum uint32
	deflated []byte
}

// Replace returns the part with another text, in the encoding that the part had.
func (p *Part) Replace(text string) (Replacement, error) {
	content, err := p.encoding.EncodeWithReferences(text)
	if err != nil {
		return Replacement{}, err
	}
	var deflated bytes.Buffer
	const level = 3 // the higher levels take several times as long, for a few percent
	w, _ := flate.NewWriter(&deflated, level)
	_, err = w.Write(content)
	err = errors.Join(err, w.Close())
	return Replacement{p.Name, len(content), crc32.ChecksumIEEE(content), deflated.Bytes()}, err
}

// Write returns the archive with some parts replaced. The others keep their compressed bytes, and all keep their
// order, so the mimetype of EPUB and OpenDocument stays first and uncompressed.
func (a *Archive) Write(replacements []Replacement) (string, error) {
	byName := map[string]Replacement{}
	for _, r := range replacements {
		byName[r.name] = r
	}
	var out strings.Builder
	out.Grow(len(a.src.Text))
	w := zip.NewWriter(&out)
	for _, f := range a.reader.File {
		if err := writePart(w, f, byName); err != nil {
			return "", err
		}
	}
	err := errors.Join(w.SetComment(a.reader.Comment), w.Close())
	return out.String(), err
}

func writePart(w *zip.Writer, f *zip.File, replacements map[string]Replacement) error {
	header := f.FileHeader
	const hasDescriptor = 8 // the sizes follow the content, which some readers refuse for an uncompressed part
	header.Flags &^= hasDescriptor
	header.Extra = nil // it may hold the old sizes
	content, err := f.OpenRaw()
	if err != nil {
		return err
	}
	if isFolder(f) {
		header.Method, header.CompressedSize64 = zip.Store, 0
		content = strings.NewReader("")
	} else if r, ok := replacements[f.Name]; ok {
		header.Method, header.CRC32, header.ReaderVersion = zip.Deflate, r.checksum, 20
		header.CompressedSize64, header.UncompressedSize64 = uint64(len(r.deflated)), uint64(r.size)
		content = bytes.NewReader(r.deflated)
	}
	dst, err := w.CreateRaw(&header)
	if err == nil {
		_, err = io.Copy(dst, content)
	}
	return err
}
