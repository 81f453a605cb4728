package document

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"nmtx/internal/field"
	"nmtx/internal/format/document/gettext"
	"nmtx/internal/format/document/html"
	"nmtx/internal/format/document/json"
	"nmtx/internal/format/document/markdown"
	"nmtx/internal/format/document/subtitles"
	"nmtx/internal/format/document/xliff"
	"nmtx/internal/format/parse"
	"nmtx/internal/format/xmltree"
)

// A format is a kind of document.
type format struct {
	name       string
	extensions []string
	parse      func(*parse.Source) (*parse.Result, error)
	// declaredEncoding returns the encoding that a file names in its own bytes, or "". It may be nil.
	declaredEncoding func(data []byte) string

	bilingual           bool // it holds translations beside their sources
	characterReferences bool // it can write any character as &#N;
	alwaysUTF8          bool // it is written in UTF-8 with no byte-order mark, however it was read
}

// formats is the table of all formats. A new format needs only its package and a row here.
var formats = []*format{
	// Subtitles.
	{name: "srt", extensions: []string{".srt"}, parse: subtitles.ParseSRT},
	{name: "vtt", extensions: []string{".vtt"}, parse: subtitles.ParseWebVTT},

	// Messages of programs.
	{
		name: "po", extensions: []string{".po", ".pot"}, parse: gettext.Parse,
		declaredEncoding: gettext.DeclaredEncoding, bilingual: true, alwaysUTF8: true,
	},
	{name: "json", extensions: []string{".json", ".arb"}, parse: json.Parse},

	// Pages.
	{
		name: "html", extensions: []string{".html", ".htm", ".xhtml"}, parse: html.Parse,
		declaredEncoding: html.DeclaredEncoding, characterReferences: true,
	},
	{name: "markdown", extensions: []string{".md", ".markdown"}, parse: markdown.Parse, characterReferences: true},
	{
		name: "xliff", extensions: []string{".xlf", ".xliff"}, parse: xliff.Parse,
		declaredEncoding: xmltree.DeclaredEncoding, characterReferences: true, bilingual: true,
	},
}

// binaryFormats lists the extensions of files that are not text, with the advice that their refusal gives.
var binaryFormats = []struct{ extensions, advice string }{
	{".doc .docx .odt .rtf .pages .epub .pdf", "save it as HTML, Markdown or plain text"},
	{".xls .xlsx .ods .numbers .parquet", "save it as CSV"},
	{".ppt .pptx .odp", "save its text as HTML or plain text"},
	{".mo .gmo", "turn it into a PO file with msgunfmt"},
	{".qm", "turn it into a PO file with lconvert"},
	{".zip .7z .rar .tar .tgz .xz .bz2 .zst", "unpack it first"},
	{".png .jpg .jpeg .gif .webp .avif .ico .mp3 .mp4 .mkv .webm .wav", "name a file of text or subtitles"},
}

// Formats returns the names of the formats.
func Formats() []string {
	var names []string
	for _, f := range formats {
		names = append(names, f.name)
	}
	return names
}

// Extensions returns the extensions of the files that FormatOf takes for documents.
func Extensions() []string {
	var extensions []string
	for _, f := range formats {
		extensions = append(extensions, f.extensions...)
	}
	return extensions
}

// assetExtensions lists the extensions of files that lie among the pages of a site or the resources of a program, and
// are not prose.
var assetExtensions = strings.Fields(`.css .scss .js .mjs .ts .map .wasm .svg .woff .woff2 .ttf .otf .eot
	.xml .yml .yaml .toml .ini .py .sh .go`)

// Extension returns the extension of a file's name in lower case, before any .gz.
func Extension(fileName string) string {
	return filepath.Ext(strings.TrimSuffix(strings.ToLower(fileName), ".gz"))
}

// IsAsset reports whether a name is that of a style sheet, a script, a font or the like.
func IsAsset(fileName string) bool { return slices.Contains(assetExtensions, Extension(fileName)) }

// FormatOf returns the format that a file's name ends in, or "" if it is not a document's.
// It returns an error for a known binary format.
func FormatOf(fileName string) (string, error) {
	extension := Extension(fileName)
	for _, f := range formats {
		if slices.Contains(f.extensions, extension) {
			return f.name, nil
		}
	}
	for _, binary := range binaryFormats {
		if slices.Contains(strings.Fields(binary.extensions), extension) {
			return "", fmt.Errorf("%s: nmtx does not read %s files; %s", fileName, extension, binary.advice)
		}
	}
	return "", nil
}

// IsFormat reports whether a name is one of [Formats].
func IsFormat(formatName string) bool { return slices.Contains(Formats(), formatName) }

// Bilingual reports whether the documents of a format can have Pairs.
func Bilingual(formatName string) bool {
	return slices.ContainsFunc(formats, func(f *format) bool { return f.name == formatName && f.bilingual })
}

// findFormat returns the named format, or with no name that of the file.
func findFormat(fileName, formatName string) (*format, error) {
	if formatName == "" {
		var err error
		formatName, err = FormatOf(fileName)
		if err != nil {
			return nil, err
		}
	}
	for _, f := range formats {
		if f.name == formatName {
			return f, nil
		}
	}
	return nil, field.Errorf("%s: unknown document format %q; %s is one of %s",
		fileName, formatName, field.Name("InputFormat"), strings.Join(Formats(), ", "))
}
