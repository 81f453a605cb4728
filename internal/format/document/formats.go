package document

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"nmtx/internal/field"
	"nmtx/internal/format/document/android"
	"nmtx/internal/format/document/apple"
	"nmtx/internal/format/document/gettext"
	"nmtx/internal/format/document/html"
	"nmtx/internal/format/document/json"
	"nmtx/internal/format/document/markdown"
	"nmtx/internal/format/document/office"
	"nmtx/internal/format/document/properties"
	"nmtx/internal/format/document/qt"
	"nmtx/internal/format/document/subtitles"
	"nmtx/internal/format/document/xliff"
	"nmtx/internal/format/document/yaml"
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

	inSite              bool // how it is written depends on Options.Generator
	keyed               bool // it is monolingual, and its parser describes its entries
	bilingual           bool // its files hold translations beside their sources
	characterReferences bool // it can write any character as &#N;
	alwaysUTF8          bool // it is written in UTF-8 with no byte-order mark, however it was read
	multilingual        bool // a file holds all its languages, so an entry may hold translations that nmtx did not read
	binary              bool // it is not text: its parser gets, and its Write returns, the bytes of the file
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
	{name: "json", extensions: []string{".json", ".arb"}, parse: json.Parse, keyed: true},
	{
		name: "android", extensions: []string{".xml"}, parse: android.Parse, keyed: true,
		declaredEncoding: xmltree.DeclaredEncoding, characterReferences: true,
	},
	{
		name: "qt", extensions: []string{".ts"}, parse: qt.Parse,
		declaredEncoding: xmltree.DeclaredEncoding, characterReferences: true, bilingual: true,
	},
	{name: "strings", extensions: []string{".strings"}, parse: apple.ParseStrings, keyed: true},
	{
		name: "stringsdict", extensions: []string{".stringsdict"}, parse: apple.ParseStringsDict, keyed: true,
		declaredEncoding: xmltree.DeclaredEncoding, characterReferences: true,
	},
	{
		name: "xcstrings", extensions: []string{".xcstrings"}, parse: apple.ParseCatalog,
		bilingual: true, multilingual: true,
	},
	{
		name: "properties", extensions: []string{".properties"}, parse: properties.Parse, keyed: true,
		declaredEncoding: properties.Encoding,
	},
	{name: "yaml", extensions: []string{".yml", ".yaml"}, parse: yaml.Parse, keyed: true},

	// Pages.
	{
		name: "html", extensions: []string{".html", ".htm", ".xhtml"}, parse: html.Parse,
		declaredEncoding: html.DeclaredEncoding, characterReferences: true,
	},
	{
		name: "markdown", extensions: []string{".md", ".markdown"}, parse: markdown.Parse,
		characterReferences: true, inSite: true,
	},
	{name: "mdx", extensions: []string{".mdx"}, parse: markdown.ParseMDX, characterReferences: true, inSite: true},
	{
		name: "xliff", extensions: []string{".xlf", ".xliff", ".sdlxliff", ".mqxliff"}, parse: xliff.Parse,
		declaredEncoding: xmltree.DeclaredEncoding, characterReferences: true, bilingual: true,
	},

	// Office documents and e-books.
	{name: "docx", extensions: []string{".docx", ".dotx"}, parse: office.ParseOOXML, binary: true},
	{name: "pptx", extensions: []string{".pptx", ".ppsx", ".potx"}, parse: office.ParseOOXML, binary: true},
	{name: "xlsx", extensions: []string{".xlsx", ".xltx"}, parse: office.ParseOOXML, binary: true},
	{name: "odt", extensions: []string{".odt", ".ott"}, parse: office.ParseOpenDocument, binary: true},
	{name: "odp", extensions: []string{".odp", ".otp"}, parse: office.ParseOpenDocument, binary: true},
	{name: "ods", extensions: []string{".ods", ".ots"}, parse: office.ParseOpenDocument, binary: true},
	{name: "epub", extensions: []string{".epub"}, parse: office.ParseEPUB, binary: true},
}

// binaryFormats lists the extensions of files that are not text, with the advice that their refusal gives.
var binaryFormats = []struct{ extensions, advice string }{
	{".doc .docm .rtf .pages .fodt", "save it as DOCX or ODT"},
	{".xls .xlsm .xlsb .numbers .fods", "save it as XLSX or ODS"},
	{".ppt .pps .pptm .fodp", "save it as PPTX or ODP"},
	{".mobi .azw .azw3", "convert it to EPUB"},
	{".parquet", "save it as CSV"},
	{".mo .gmo", "turn it into a PO file with msgunfmt"},
	{".qm", "turn it into a PO file with lconvert"},
	{".wasm .woff .woff2 .ttf .otf .eot .exe .dll .so .db .sqlite", "name a file of text"},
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

// unreadFormats lists the extensions of text files whose syntax a translation line by line would destroy.
var unreadFormats = strings.Fields(`
	.toml .ini .cfg .conf .plist .resx .resw .ftl .xaml
	.json5 .jsonc .ipynb .lock .map .desktop .ui .svg .ics .eml .tbx .dita .rss .atom
	.ass .ssa .sub .sbv .ttml .dfxp .lrc
	.rst .adoc .asciidoc .tex .bib .org .texi .pod .typ .rmd .qmd
	.css .scss .sass .less .js .mjs .cjs .jsx .tsx .vue .svelte .astro .php .jsp .aspx .cshtml
	.j2 .jinja .jinja2 .twig .njk .liquid .erb .ejs .hbs .mustache .tmpl .haml .pug
	.c .h .cc .cpp .cxx .hpp .cs .java .kt .kts .scala .swift .go .rs .py .rb .pl .pm .lua .dart .ex .exs .hs
	.sh .bash .zsh .ps1 .bat .sql .proto .gradle .cmake .diff .patch`)

// templateExtension matches what follows .html in the name of a template, such as page.html.j2.
var templateExtension = regexp.MustCompile(`\.html\.(?:j2|jinja2?|twig|njk|liquid|erb|ejs|hbs|mustache|tmpl)$`)

// projectFile matches the names of files that configure a site or a program, although their extensions are those of
// documents or of plain text.
var projectFile = regexp.MustCompile(`^(?:` +
	`(?:package(?:-lock)?|npm-shrinkwrap|composer|bower|deno|lerna|turbo|nx|angular|vercel|firebase` +
	`|renovate|hugo_stats|manifest|asset-manifest|search_index|config|hugo` +
	`|[jt]sconfig(?:\..*)?|.*\.(?:config|schema)|\..*)\.json` +
	`|(?:robots|humans|security|ads|app-ads|cmakelists|requirements.*|constraints)\.txt` +
	`|(?:licen[cs]e|copying|notice)(?:\.txt|\.md)?` +
	`|makefile|dockerfile|gemfile|rakefile|procfile|cname|go\.(?:mod|sum)|~\$.*)$`)

// IsProjectFile reports whether a file in a folder is a setting or a licence, which is copied and not translated.
// It reads the start of a file whose name does not tell, such as one that ends in .xml or .ts.
func IsProjectFile(fileName string) bool {
	return projectFile.MatchString(strings.ToLower(filepath.Base(fileName))) || sharesOnlyExtension(fileName)
}

// Extension returns the extension of a file's name in lower case, before any .gz or template's extension.
func Extension(fileName string) string {
	fileName = strings.TrimSuffix(strings.ToLower(fileName), ".gz")
	return filepath.Ext(templateExtension.ReplaceAllString(fileName, ".html"))
}

// FormatOf returns the format that a file's name ends in, or "" if it is not a document's.
// It returns an error for a format that nmtx knows and does not read.
func FormatOf(fileName string) (string, error) {
	extension := Extension(fileName)
	for _, f := range formats {
		if slices.Contains(f.extensions, extension) {
			return f.name, nil
		}
	}
	if extension == ".pdf" {
		return "", field.Errorf("%s: nmtx does not read .pdf files; convert it with LibreOffice "+
			"(soffice --infilter=writer_pdf_import --convert-to docx FILE), or take its text with pdftotext "+
			"and translate that with %s", fileName, field.Name("Paragraphs"))
	}
	for _, binary := range binaryFormats {
		if slices.Contains(strings.Fields(binary.extensions), extension) {
			return "", fmt.Errorf("%s: nmtx does not read %s files; %s", fileName, extension, binary.advice)
		}
	}
	if slices.Contains(unreadFormats, extension) {
		return "", field.Errorf("%s: nmtx does not read %s files, and would translate their syntax too; "+
			"to translate each line as it stands, pass %s text", fileName, extension, field.Name("InputFormat"))
	}
	return "", nil
}

// IsFormat reports whether a name is one of [Formats].
func IsFormat(formatName string) bool { return slices.Contains(Formats(), formatName) }

// Bilingual reports whether the documents of a format can have Pairs.
func Bilingual(formatName string) bool {
	return slices.ContainsFunc(formats, func(f *format) bool { return f.name == formatName && f.bilingual })
}

// Keyed reports whether the documents of a format have Entries.
func Keyed(formatName string) bool {
	hasKeys := func(f *format) bool { return f.name == formatName && (f.keyed || f.bilingual) }
	return slices.ContainsFunc(formats, hasKeys)
}

// IsBinary reports whether the documents of a format are not text.
func IsBinary(formatName string) bool {
	return slices.ContainsFunc(formats, func(f *format) bool { return f.name == formatName && f.binary })
}

// findFormat returns the named format or, if formatName is empty, the format that the file's extension gives.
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
