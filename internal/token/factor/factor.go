// Package factor holds what training and translating agree on about the labels of source words.
package factor

import (
	"fmt"
	"regexp"
	"strings"
)

// None is the label of a word that has none.
const None = "-"

// Most is the greatest number of factors in a model.
const Most = 32

var validName = regexp.MustCompile(`^[a-z][a-z0-9_]{0,63}$`)

// CheckName returns an error unless name can be part of the name of an ONNX input.
func CheckName(name string) error {
	if validName.MatchString(name) {
		return nil
	}
	return fmt.Errorf("--factor: the name %q must be a letter from a to z, "+
		"and then up to 63 of those, digits and _", name)
}

// Labels splits a line of a factor's file, which belongs to a source line of so many words.
func Labels(line string, words int) ([]string, error) {
	labels := strings.Fields(line)
	if len(labels) != words {
		return nil, fmt.Errorf("%d labels for the %d tokens of the source line; "+
			"give one for each token that nmtx tokenize shows, %s for none", len(labels), words, None)
	}
	return labels, nil
}
