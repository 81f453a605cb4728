package table

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
)

// objects reads JSON lines.
type objects struct{ *Reader }

func (o objects) nextRow() (Row, error) {
	line, err := o.lines.Read()
	o.line = o.lines.Line()
	o.end = o.lines.End()
	if err != nil || strings.TrimSpace(line) == "" {
		return Row{raw: line}, err
	}
	row, err := o.parse(line)
	if err != nil || o.rows >= codeRows {
		return row, err
	}
	var fields map[string]json.RawMessage
	_ = json.Unmarshal([]byte(line), &fields) // parse has checked that the line is valid
	return row, o.checkNoCodes(row, len(fields))
}

func (o objects) parse(line string) (Row, error) {
	if !json.Valid([]byte(line)) || strings.TrimSpace(line)[0] != '{' {
		return Row{}, o.errorf("not a JSON object; JSON lines have a whole one on each line")
	}
	row := Row{Cells: make([]string, len(o.options.Columns)), raw: line, spell: quote}
	for i, c := range o.options.Columns {
		start, end := findColumn(line, i, c)
		value := line[start:end]
		if end == 0 || value == "null" {
			row.Missing = true
			continue
		}
		if err := json.Unmarshal([]byte(value), &row.Cells[i]); err != nil {
			return Row{}, o.errorf("%s: the field holds %.40s, which is not a string", c.choice(), value)
		}
		row.Damaged = row.Damaged || hasLoneSurrogate(value, row.Cells[i])
		switch {
		case len(o.options.AddedColumns) > 0:
			added := o.options.AddedColumns[i]
			if _, end := findField(line, added); end > 0 {
				return Row{}, o.errorf("there is a field %q already; add one of another name", added)
			}
			last := strings.LastIndexByte(line, '}')
			row.slots = append(row.slots, slot{i, last, last, "," + quote(added) + ":"})
		case strings.TrimSpace(row.Cells[i]) == "":
		case slices.ContainsFunc(row.slots, func(s slot) bool { return s.start == start }):
			return Row{}, o.errorf("one field is chosen twice; choose another with %s", c.choice())
		default:
			row.slots = append(row.slots, slot{i, start, end, ""})
		}
	}
	return row, nil
}

// hasLoneSurrogate reports whether decoding put U+FFFD into a string whose JSON does not spell that character.
func hasLoneSurrogate(spelled, decoded string) bool {
	replacements := strings.Count(decoded, "\ufffd")
	if replacements == 0 {
		return false
	}
	return replacements > strings.Count(spelled, "\ufffd")+strings.Count(strings.ToLower(spelled), `\ufffd`)
}

// findColumn returns where the value of the i-th chosen column lies in a valid object, or zeros.
func findColumn(object string, i int, c Column) (start, end int) {
	for _, name := range fieldNames(i, c) {
		if start, end := findField(object, name); end > 0 {
			return start, end
		}
	}
	return 0, 0
}

// fieldNames lists where the i-th column may be. Hugging Face's datasets keep the languages under "translation".
func fieldNames(i int, c Column) []string {
	if c.Name != "" {
		return []string{c.Name}
	}
	return append([]string{c.Lang, "translation." + c.Lang}, usualTitles[min(i, 1)][:2]...)
}

// findField returns where a field's value lies in a valid object, or zeros. Of two fields with the same name it takes
// the last, as encoding/json does.
func findField(object, name string) (start, end int) {
	d := json.NewDecoder(strings.NewReader(object))
	_, err := d.Token()
	for err == nil && d.More() {
		var value json.RawMessage
		token, _ := d.Token()
		key, _ := token.(string)
		err = d.Decode(&value)
		at := int(d.InputOffset()) - len(value)
		rest, nested := strings.CutPrefix(name, key+".")
		if key == name {
			start, end = at, at+len(value)
		} else if nested && bytes.HasPrefix(value, []byte("{")) {
			if from, to := findField(string(value), rest); to > 0 {
				start, end = at+from, at+to
			}
		}
	}
	return start, end
}

func quote(text string) string {
	var spelled strings.Builder
	encoder := json.NewEncoder(&spelled)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // encoding a string cannot fail
	return strings.TrimSuffix(spelled.String(), "\n")
}
