package job

import (
	"bytes"
	"encoding/json"

	"nmtx/infer/internal/pipeline"
)

// jsonRecord is the object that Job.JSON writes for a line or a row.
type jsonRecord struct {
	Line        int      `json:"line"`
	Source      string   `json:"source"`
	SourceWords []string `json:"source_words"`
	jsonTranslation
	NBest []jsonTranslation `json:"n_best,omitzero"`
}

// jsonTranslation is a translation as JSON has it. One without tokens has no scores.
type jsonTranslation struct {
	Translation   string       `json:"translation"`
	Score         *json.Number `json:"score"`
	ScorePerToken *json.Number `json:"score_per_token"`
	Unknown       int          `json:"unknown"`
	Words         []string     `json:"words"`
	// Links holds pairs of a source word's place and a target word's.
	Links [][2]int `json:"links"`
	Flags []string `json:"flags,omitempty"`
}

// newJSONTranslation leaves no list nil, so that an empty one is written as [] and not as null.
func newJSONTranslation(t pipeline.Translation) jsonTranslation {
	object := jsonTranslation{
		Translation: t.Text,
		Unknown:     pipeline.CountUnknown(t.IDs),
		Words:       append([]string{}, t.Words...),
		Links:       [][2]int{},
		Flags:       t.Flags,
	}
	if len(t.IDs) > 0 {
		object.Score = new(json.Number(formatScore(t.Score)))
		object.ScorePerToken = new(json.Number(formatScore(scorePerToken(t))))
	}
	for target, source := range t.Links {
		object.Links = append(object.Links, [2]int{source, target})
	}
	return object
}

// appendObject appends the line of JSON for a record.
func (r *runner) appendObject(dst []byte, rec record, t pipeline.Translation) []byte {
	object := jsonRecord{
		Line:            rec.number,
		Source:          rec.inputs[0].Text,
		SourceWords:     append([]string{}, t.Source...),
		jsonTranslation: newJSONTranslation(t),
	}
	if r.model.Options.NBest > 0 {
		object.NBest = []jsonTranslation{}
	}
	for _, other := range t.NBest {
		object.NBest = append(object.NBest, newJSONTranslation(other))
	}
	out := bytes.NewBuffer(dst)
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(object) // it holds only strings and finite numbers
	return out.Bytes()
}
