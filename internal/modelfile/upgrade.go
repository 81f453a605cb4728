package modelfile

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"
)

// upgrade rewrites the metadata of an earlier version as the current version has it.
func upgrade(metadata map[string]string, version int) {
	if version < 2 {
		// Version 1 holds only LSTMs that were trained from nothing, and does not escape its tokens.
		for key, value := range metadata {
			if strings.HasSuffix(key, "_vocab") || strings.HasPrefix(key, "nmtx.labels.") {
				metadata[key] = strings.ReplaceAll(value, `\`, `\\`)
			}
		}
		maps.Copy(metadata, map[string]string{
			"nmtx.sequence": "false", "nmtx.max_tokens": "0",
			"nmtx.origin.name": "", "nmtx.origin.revision": "", "nmtx.origin.license": "", "nmtx.origin.prefix": "",
		})
	}
	if version < 3 {
		// Version 2 has no limits of the model's own: those of t5-small apply to every imported model.
		metadata["nmtx.beam"] = "0"
		metadata["nmtx.split_tokens"] = "0"
		if metadata["nmtx.origin.name"] != "" {
			metadata["nmtx.split_tokens"] = "80"
		}
		metadata["nmtx.architecture"] = formatJSON(architectureOfVersion2(metadata))
	}
}

// architectureOfVersion2 recovers the architecture from a Transformer's details or an LSTM's description.
// It returns the zero value if it cannot, since such a file still translates.
func architectureOfVersion2(metadata map[string]string) Architecture {
	details := json.RawMessage(metadata["nmtx.details"])
	var sizes struct {
		Dim    int `json:"dim"`
		Layers int `json:"decoder_layers"`
	}
	if json.Unmarshal(details, &sizes) == nil {
		return Architecture{Name: "transformer", Dim: sizes.Dim, Layers: sizes.Layers, Details: details}
	}
	const format = "attentional LSTM, dim %d, layers %d"
	if _, err := fmt.Sscanf(metadata["nmtx.network"], format, &sizes.Dim, &sizes.Layers); err == nil {
		return Architecture{Name: "seq2seq", Dim: sizes.Dim, Layers: sizes.Layers}
	}
	return Architecture{}
}
