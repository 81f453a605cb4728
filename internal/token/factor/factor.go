// Package factor holds the rules for source factors that training and translating share. A factor gives each source
// word a label, such as its tense.
package factor

import (
	"fmt"
	"regexp"
	"strings"
)

// None is the label of a word that has none.
const None = "-"

// Most is the maximum number of factors in a model.
const Most = 32

var validName = regexp.MustCompile(`^[a-z][a-z0-9_]{0,63}$`)

// CheckName returns an error unless name can be part of the name of an ONNX input.
func CheckName(name string) error {
	if validName.MatchString(name) {
		return nil
	}
	return fmt.Errorf("the factor name %q must be a letter from a to z, and then up to 63 of those, digits and _", name)
}

// Labels splits a line of a factor's file into labels, and checks that there is one for each of the source's words.
func Labels(line string, words int) ([]string, error) {
	labels := strings.Fields(line)
	if len(labels) != words {
		return nil, fmt.Errorf("%d labels for the %d tokens of the source line; "+
			"give one for each token that nmtx tokenize shows, %s for none", len(labels), words, None)
	}
	return labels, nil
}
