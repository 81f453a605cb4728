package server

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"nmtx/internal/field"
	"nmtx/internal/format/document"
	"nmtx/internal/lines"
)

// fileEndings are those of plain text and of the document formats.
var fileEndings = append([]string{".txt"}, document.Extensions()...)

const maxFileName = 255

// upload is a file that a client has sent, or a text of a request that is read as a document.
type upload struct {
	name    string
	content []byte
	// format is one of document.Formats, or "" for plain text. encoding is "" unless the client names one.
	format, encoding string
	// size is the bytes that a parser may read, which for an archive are those of its parts.
	size int
}

// textAs returns a text as a document. The text has been decoded, whatever charset it declares.
func textAs(format, name, text string) upload {
	return upload{name: name, content: []byte(text), format: format, encoding: "utf-8", size: len(text)}
}

// translatedName returns the name of the file's translation, such as report.fr.docx.
func (file upload) translatedName(target string) string {
	ending := filepath.Ext(file.name)
	return strings.TrimSuffix(file.name, ending) + "." + target + ending
}

func (s *Server) translateFile(r *http.Request, f *fields) (any, error) {
	file, err := s.readUpload(f)
	if err != nil {
		return nil, err
	}
	o := s.readCall(f, false)
	if f.err != nil {
		return nil, f.err
	}
	if len(o.tensesAt) > 0 {
		return nil, errPositions
	}
	translated, err := s.translateUpload(r.Context(), o, file)
	if err != nil {
		return nil, err
	}
	reply := o.reply([]result{translated}, false)
	delete(reply, "translatedText")
	delete(reply, "alternatives")
	token := s.downloads.add(file.translatedName(o.target), translated.text)
	reply["translatedFileUrl"] = addressOf(r, "/download_file/"+token)
	return reply, nil
}

// readUpload returns the file of a form, after the checks that take no time.
func (s *Server) readUpload(f *fields) (file upload, err error) {
	const gzipMagic = "\x1f\x8b"
	file = f.file
	file.name, file.encoding, file.size = cmp.Or(file.name, f.text("filename")), f.text("encoding"), len(file.content)
	file.format, err = document.FormatOf(file.name)
	switch {
	case file.content == nil:
		err = invalidf("missing file parameter; send a multipart form")
	case file.name == "" || len(file.name) > maxFileName:
		err = invalidf("the file needs a name, of at most %d bytes", maxFileName)
	case err != nil:
		err = invalidf("file format not supported: %s", strings.TrimSuffix(withFieldNames(err), ":"))
	case bytes.HasPrefix(file.content, []byte(gzipMagic)):
		err = invalidf("%s is compressed; unpack it first", file.name) // it would get round the limit on size
	case !slices.Contains(fileEndings, strings.ToLower(filepath.Ext(file.name))):
		err = invalidf("file format not supported; the name must end in one of %s", strings.Join(fileEndings, " "))
	case !document.IsBinary(file.format) && int64(file.size) > s.options.MaxBody:
		err = s.tooLarge(file.name, s.options.MaxBody)
	}
	return file, err
}

// translateUpload finds the route of a call and translates a file, once the limits have room for it.
func (s *Server) translateUpload(ctx context.Context, o *call, file upload) (translated result, err error) {
	if document.IsBinary(file.format) {
		if err := s.bodies.working(ctx, file.size, func() error { return s.measureArchive(&file) }); err != nil {
			return result{}, err
		}
	}
	err = s.bodies.working(ctx, file.size, func() error {
		o.progress(0)
		var text string
		prose := func() []string { return proseOf(ctx, file) }
		translate := func(o *call, ctx context.Context, _ []string, results []result) (err error) {
			results[0], err = o.translateDocument(ctx, file)
			return err
		}
		if file.format == "" {
			if text, err = decodeText(file); err != nil {
				return err
			}
			prose, translate = func() []string { return []string{text} }, (*call).translatePlain
		}
		if err := s.findRoute(o, prose); err != nil {
			return err
		}
		if o.route == nil {
			text = string(file.content)
		}
		results, err := s.translateTexts(ctx, o, []string{text}, translate)
		if err == nil {
			translated = results[0]
		}
		return err
	})
	return translated, err
}

// measureArchive sets the size of an archive to that of its parts, and refuses one that is too large unzipped.
// The reader of a part fails if it is larger than the archive says.
func (s *Server) measureArchive(file *upload) error {
	archive, _ := zip.NewReader(bytes.NewReader(file.content), int64(len(file.content)))
	if archive == nil {
		return nil // the format's parser says what is wrong
	}
	limit, size := uint64(unzippedFactor*s.options.MaxBody), uint64(0)
	for _, part := range archive.File {
		if size += min(part.UncompressedSize64, limit+1); size > limit {
			return s.tooLarge("Unzipped, "+file.name, int64(limit))
		}
	}
	file.size = max(file.size, int(size))
	return nil
}

func decodeText(file upload) (string, error) {
	text, _, err := lines.DecodeWhole(file.name, file.content, file.encoding)
	if err != nil {
		return "", invalidf("%v", withFieldNames(err))
	}
	return text, checkLines([]string{text})
}

// spellField is the field.Speller for a client, which sends a library's options as the fields of its request.
func spellField(name field.Name) string { return "the field " + strings.ToLower(string(name)) + ":" }

// withFieldNames returns an error's message for a client.
func withFieldNames(err error) string { return field.Speller(spellField).Message(err) }

// addressOf returns the URL by which the client of a request reaches a path, through a proxy too.
func addressOf(r *http.Request, path string) string {
	address := url.URL{Scheme: "http", Host: r.Host, Path: path}
	if r.Header.Get("X-Forwarded-Proto") == "https" {
		address.Scheme = "https"
	}
	return address.String()
}
