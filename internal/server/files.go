package server

import (
	"bytes"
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

func (s *Server) translateFile(r *http.Request, f *fields) (any, error) {
	if f.file == nil {
		return nil, invalidf("missing file parameter; send a multipart form")
	}
	file := *f.file
	format, err := formatOf(file)
	if err != nil {
		return nil, err
	}
	encoding := f.text("encoding")
	// A document may declare an encoding of its own, so only plain text fails here.
	decoded, _, err := lines.DecodeWhole(file.name, file.content, encoding)
	if err != nil && format == "" {
		return nil, invalidf("%v", withFieldNames(err))
	}
	prose := func() []string { return []string{decoded} }
	if format != "" {
		prose = func() []string { return proseOf(r.Context(), file, format, encoding) }
	}
	o, err := s.parseCall(f, prose, false)
	if err != nil {
		return nil, err
	}
	if len(o.tensesAt) > 0 {
		return nil, errPositions
	}
	translated := resultOf(string(file.content))
	if o.route != nil {
		err := s.run(o, func() (err error) {
			if format == "" {
				translated, err = o.translateTextFile(r.Context(), decoded)
			} else {
				translated, err = o.translateDocument(r.Context(), file, format, encoding)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
		s.metrics.countTexts(o.route, decoded)
	}
	ending := filepath.Ext(file.name)
	name := strings.TrimSuffix(file.name, ending) + "." + o.target + ending
	reply := o.reply([]result{translated}, false)
	delete(reply, "translatedText")
	delete(reply, "alternatives")
	reply["translatedFileUrl"] = addressOf(r, "/download_file/"+s.downloads.add(name, translated.text))
	return reply, nil
}

// formatOf returns the document format of an upload, or "" for plain text.
func formatOf(file upload) (string, error) {
	const gzipMagic = "\x1f\x8b"
	format, err := document.FormatOf(file.name)
	switch {
	case file.name == "" || len(file.name) > maxFileName:
		return "", invalidf("the file needs a name, of at most %d bytes", maxFileName)
	case err != nil:
		return "", invalidf("file format not supported: %v", err)
	case bytes.HasPrefix(file.content, []byte(gzipMagic)):
		return "", invalidf("%s is compressed; unpack it first", file.name) // it would get round the limit on size
	case !slices.Contains(fileEndings, strings.ToLower(filepath.Ext(file.name))):
		return "", invalidf("file format not supported; the name must end in one of %s", strings.Join(fileEndings, " "))
	}
	return format, nil
}

func (o *call) translateTextFile(ctx context.Context, content string) (result, error) {
	texts, results := []string{content}, make([]result, 1)
	if err := checkLines(texts); err != nil {
		return result{}, err
	}
	err := o.translatePlain(ctx, texts, results)
	return results[0], err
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
