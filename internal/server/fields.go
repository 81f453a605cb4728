package server

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime"
	"mime/multipart"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	byteOrderMark = "\uFEFF"
	multipartType = "multipart/form-data"
	maxFormParts  = 10_000
)

// fields are the parameters of a request, from its query and from a body of JSON or a form.
// A getter returns the zero value for one that is missing or wrong, and keeps the first fault in err.
type fields struct {
	// values holds what JSON decodes to. A form gives a string, or a list for a name that it repeats.
	values map[string]any
	// file is the upload of a multipart form. Its content is nil if there is none.
	file upload
	err  error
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
	case mediaType == multipartType:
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
		var content bytes.Buffer
		if err == nil {
			if part.FormName() == "file" && f.file.content == nil {
				content.Grow(len(body) + bytes.MinRead) // the file is most of the body
			}
			_, err = content.ReadFrom(part)
		}
		if err != nil {
			return invalidf("the multipart form is malformed: %v", err)
		}
		switch {
		case part.FormName() != "file":
			err = f.add(part.FormName(), content.String())
		case f.file.content != nil:
			err = invalidf("the form has several files; send one at a time")
		default:
			f.file = upload{name: part.FileName(), content: content.Bytes()}
		}
		if err != nil {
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
	case true, "true", "True", "1", 1.0:
		return true
	case nil, false, "false", "False", "0", 0.0, "":
	default:
		f.failf("%s must be true or false", name)
	}
	return false
}

// choice returns a field that is missing or one of some words. JSON may give a word such as "0" as a number.
func (f *fields) choice(name string, words ...string) string {
	if f.values[name] == nil || f.values[name] == "" {
		return ""
	}
	word := fmt.Sprint(f.values[name])
	if !slices.Contains(words, word) {
		f.failf("%s must be one of %s", name, strings.Join(words, ", "))
		return ""
	}
	return word
}

// names returns a field that is a list of names, or a string with commas between them.
func (f *fields) names(name string) []string {
	if !f.has(name) {
		return nil
	}
	items, _ := f.texts(name)
	return strings.Fields(strings.ReplaceAll(strings.Join(items, " "), ",", " "))
}

// has reports whether a field has a value that asks for something, which an empty one and false do not.
func (f *fields) has(name string) bool {
	if list, isList := f.values[name].([]any); isList {
		return len(list) > 0
	}
	return f.values[name] != nil && f.values[name] != "" && f.values[name] != false
}

// refuseOthers fails for a field that asks for something, and is neither a key nor among the known ones.
func (f *fields) refuseOthers(known ...string) {
	for _, name := range slices.Sorted(maps.Keys(f.values)) {
		if f.has(name) && !slices.Contains(known, name) && name != "api_key" && name != "auth_key" {
			f.failf("nmtx cannot honour %.40s; leave it out", name)
		}
	}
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
