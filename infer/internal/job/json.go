package job

import (
	"bytes"
	"encoding/json"
	"strconv"

	"nmtx/infer/internal/pipeline"
)

// jsonRecord is the object that Job.JSON writes for a line or a row.
type jsonRecord struct {
	// File and Column are left out unless the job has several.
	File        string   `json:"file,omitempty"`
	Line        int      `json:"line"`
	Column      string   `json:"column,omitempty"`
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
	Confidence    *json.Number `json:"confidence,omitempty"`
	Unknown       int          `json:"unknown"`
	Words         []string     `json:"words"`
	// Links holds pairs of a source word's place and a target word's.
	Links  [][2]int `json:"links"`
	Flags  []string `json:"flags,omitempty"`
	Origin string   `json:"origin,omitempty"`
	Place  string   `json:"place,omitempty"`
}

// newJSONTranslation leaves no list nil, so that an empty one is written as [] and not as null.
// A given translation that was only scored has no confidence.
func newJSONTranslation(t pipeline.Translation, scored bool) jsonTranslation {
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
	if !scored {
		object.Origin, object.Place = t.Origin, t.Place
		object.Confidence = new(json.Number(strconv.FormatFloat(t.Confidence, 'f', 3, 64)))
	}
	for target, source := range t.Links {
		object.Links = append(object.Links, [2]int{source, target})
	}
	return object
}

// appendObject appends the line of JSON for the i-th input of a record.
func (r *runner) appendObject(dst []byte, rec record, i int, t pipeline.Translation) []byte {
	object := jsonRecord{
		Line:            rec.number,
		Source:          rec.inputs[i].Text,
		SourceWords:     append([]string{}, t.Source...),
		jsonTranslation: newJSONTranslation(t, r.Target != ""),
	}
	if len(r.files) > 1 {
		object.File = nameOf(r.files[rec.file].path)
	}
	if len(r.MoreColumns) > 0 {
		object.Column = r.columns()[i]
	}
	if r.model.Options.NBest > 0 {
		object.NBest = []jsonTranslation{}
	}
	for _, other := range t.NBest {
		object.NBest = append(object.NBest, newJSONTranslation(other, false))
	}
	out := bytes.NewBuffer(dst)
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(object) // it holds only strings and finite numbers
	return out.Bytes()
}
