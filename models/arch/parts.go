package arch

import "strings"

// Every architecture names its parameters in the same way, so that a name tells what kind it is.

// IsFactorTable reports whether a parameter is the embedding of a source factor's labels.
func IsFactorTable(name string) bool { return strings.HasPrefix(name, "encoder.factor.") }

// IsTokenTable reports whether a parameter has a row or an element for each token of a vocabulary.
func IsTokenTable(name string) bool {
	return strings.HasSuffix(name, "embedding") || strings.HasPrefix(name, "output.")
}

// IsHiddenWeight reports whether a parameter is the matrix of a layer between the embeddings and the output layer.
func IsHiddenWeight(name string) bool {
	return strings.HasSuffix(name, ".weight") && !IsTokenTable(name)
}

// The parts of a network.
const (
	Embeddings = "embeddings"
	Encoder    = "encoder"
	Decoder    = "decoder"
)

// PartOf returns the part that a parameter belongs to. Embeddings has the output layer and the factors too.
func PartOf(name string) string {
	switch {
	case IsTokenTable(name) || IsFactorTable(name):
		return Embeddings
	case strings.HasPrefix(name, "encoder."):
		return Encoder
	}
	return Decoder
}
