//go:build !js

package lines

import (
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
)

// encodingIndexes find an encoding by its name, and the first that knows the name is right.
var encodingIndexes = []func(name string) (encoding.Encoding, error){ianaindex.IANA.Encoding, WebEncoding}

// WebEncoding returns the encoding that browsers take a label for.
func WebEncoding(label string) (encoding.Encoding, error) { return htmlindex.Get(label) }

// WebEncodingName returns the standard name of that encoding, or "" if browsers do not know the label.
func WebEncodingName(label string) string {
	enc, err := htmlindex.Get(label)
	if err != nil {
		return ""
	}
	name, _ := htmlindex.Name(enc)
	return name
}
