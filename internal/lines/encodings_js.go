package lines

import (
	"fmt"
	"strings"
	"syscall/js"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// A browser's build has Unicode and the encodings of single bytes. The tables for Chinese, Japanese and Korean, which
// x/text's indexes bring along, would make its download a tenth larger.
var encodingIndexes = []func(name string) (encoding.Encoding, error){byOwnName, WebEncoding}

// byOwnName ignores case, spaces and hyphens, since x/text calls windows-1252 "Windows 1252".
func byOwnName(name string) (encoding.Encoding, error) {
	plain := strings.NewReplacer(" ", "", "-", "")
	known := map[string]encoding.Encoding{
		"utf8": unicode.UTF8, "latin1": charmap.ISO8859_1,
		"utf16":   unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		"utf16le": unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		"utf16be": unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
	}
	for _, single := range charmap.All {
		known[plain.Replace(strings.ToLower(fmt.Sprint(single)))] = single
	}
	if enc := known[plain.Replace(strings.ToLower(name))]; enc != nil {
		return enc, nil
	}
	return nil, fmt.Errorf("the WebAssembly build has no encoding %q", name)
}

// WebEncoding returns the encoding that browsers take a label for.
func WebEncoding(label string) (encoding.Encoding, error) { return byOwnName(WebEncodingName(label)) }

// WebEncodingName returns the standard name of that encoding, or "" if browsers do not know the label.
func WebEncodingName(label string) string {
	defer func() { _ = recover() }() // TextDecoder throws at such a label
	return js.Global().Get("TextDecoder").New(label).Get("encoding").String()
}
