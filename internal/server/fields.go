package server

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"mime"
	"mime/multipart"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	byteOrderMark = "\uFEFF"
	maxFormParts  = 10_000
)

// fields are the parameters of a request, from its query and from a body of JSON or a form.
// A getter returns the zero value for one that is missing or wrong, and keeps the first fault in err.
type fields struct {
	// values holds what JSON decodes to. A form gives a string, or a list for a name that it repeats.
	values map[string]any
	// file is the upload of a multipart form, or nil.
	file *upload
	err  error
}

type upload struct {
	name    string
	content []byte
}

func parseFields(contentType, query string, body []byte) (*fields, error) {
	f := &fields{values: map[string]any{}}
	if err := f.addForm(query); err != nil {
		return nil, err
	}
	inBody := &fields{values: map[string]any{}}
	mediaType, parameters, _ := mime.ParseMediaType(contentType)
	body = bytes.TrimPrefix(body, []byte(byteOrderMark))
	// curl and fetch label JSON as a form or as plain text, unless they are told otherwise.
	looksLikeJSON := bytes.HasPrefix(bytes.TrimSpace(body), []byte("{"))
	var err error
	switch {
	case mediaType == "multipart/form-data":
		err = inBody.addMultipart(body, parameters["boundary"])
	case !utf8.Valid(body):
		err = invalidf("the body is not UTF-8; send it uncompressed, and in that encoding")
	case len(body) > 0 && strings.HasSuffix(mediaType, "json") || looksLikeJSON:
		err = inBody.addJSON(body)
	default:
		err = inBody.addForm(strings.TrimRight(string(body), "\r\n"))
	}
	maps.Copy(f.values, inBody.values)
	f.file = inBody.file
	return f, err
}

func (f *fields) addJSON(body []byte) error {
	err := json.Unmarshal(body, &f.values)
	if _, isOther := errors.AsType[*json.UnmarshalTypeError](err); isOther {
		return invalidf("the JSON must be an object of fields")
	}
	if err != nil {
		return invalidf("the body is not valid JSON: %v", err)
	}
	return nil
}

func (f *fields) addForm(form string) error {
	values, err := url.ParseQuery(strings.ReplaceAll(form, ";", "%3B")) // Go refuses a bare semicolon
	if err != nil {
		return invalidf("the form is not URL-encoded: %v; a percent sign is written %%25", err)
	}
	for name, list := range values {
		for _, value := range list {
			if err := f.add(name, value); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *fields) addMultipart(body []byte, boundary string) error {
	parts := multipart.NewReader(bytes.NewReader(body), boundary)
	for range maxFormParts {
		part, err := parts.NextPart()
		if err == io.EOF { // one that wraps io.EOF means that the form breaks off
			return nil
		}
		var content []byte
		if err == nil {
			content, err = io.ReadAll(part)
		}
		if err != nil {
			return invalidf("the multipart form is malformed: %v", err)
		}
		if part.FormName() == "file" {
			f.file = &upload{name: part.FileName(), content: content}
		} else if err := f.add(part.FormName(), string(content)); err != nil {
			return err
		}
	}
	return invalidf("the form has %d parts or more", maxFormParts)
}

// add adds a field of a form.
func (f *fields) add(name, value string) error {
	if !utf8.ValidString(value) {
		return invalidf("%.40q is not UTF-8", name)
	}
	switch earlier := f.values[name].(type) {
	case nil:
		f.values[name] = value
	case []any:
		f.values[name] = append(earlier, value)
	default:
		f.values[name] = []any{earlier, value}
	}
	return nil
}

func (f *fields) failf(format string, args ...any) { f.err = cmp.Or(f.err, invalidf(format, args...)) }

func (f *fields) text(name string) string {
	value, isText := f.values[name].(string)
	if !isText && f.values[name] != nil {
		f.failf("%s must be one string", name)
	}
	return value
}

// required is text for a field that must not be empty.
func (f *fields) required(name string) string {
	value := f.text(name)
	if value == "" {
		f.failf("missing %s parameter", name)
	}
	return value
}

// texts returns a required field that is a string or a list of them, without byte-order marks.
func (f *fields) texts(name string) (texts []string, isList bool) {
	items, isList := f.values[name].([]any)
	if !isList {
		items = []any{f.required(name)}
	}
	if len(items) == 0 {
		f.failf("missing %s parameter", name)
	}
	for i, item := range items {
		text, isText := item.(string)
		if !isText {
			f.failf("item %d of %s must be a string", i+1, name)
			break
		}
		texts = append(texts, strings.TrimPrefix(text, byteOrderMark))
	}
	return texts, isList
}

// count returns a whole number from 0 to most, which may be given as a string.
func (f *fields) count(name string, most int) int {
	spelled := "?"
	switch value := f.values[name].(type) {
	case nil:
		return 0
	case string:
		spelled = cmp.Or(strings.TrimSpace(value), "0")
	case float64:
		spelled = strconv.FormatFloat(value, 'g', -1, 64)
	}
	number, err := strconv.Atoi(spelled)
	if err != nil || number < 0 || number > most {
		f.failf("%s must be a whole number, at most %d", name, most)
		return 0
	}
	return number
}

// isTrue returns a field that is true or false, which a form gives as a string.
func (f *fields) isTrue(name string) bool {
	switch f.values[name] {
	case true, "true", "1":
		return true
	case nil, false, "false", "0", "":
	default:
		f.failf("%s must be true or false", name)
	}
	return false
}

// table returns an object of at most so many strings. In a form it is a string of JSON.
func (f *fields) table(name string, most int) map[string]string {
	value := f.values[name]
	if value == nil || value == "" {
		return nil
	}
	encoded, isText := value.(string)
	if !isText {
		again, _ := json.Marshal(value) // it came from JSON
		encoded = string(again)
	}
	var table map[string]string
	if err := json.Unmarshal([]byte(encoded), &table); err != nil || len(table) > most {
		f.failf("%s must be a JSON object of at most %d strings", name, most)
		return nil
	}
	return table
}
