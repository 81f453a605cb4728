package table

import (
	"bytes"
	"encoding/json"
	"strings"
)

// objects reads JSON lines.
type objects struct{ *Reader }

func (o objects) parse(line string) (Row, error) {
	if !json.Valid([]byte(line)) || strings.TrimSpace(line)[0] != '{' {
		return Row{}, o.errorf("not a JSON object; JSON lines have a whole one on each line")
	}
	row := Row{Cells: make([]string, len(o.options.Columns)), before: line}
	for i, c := range o.options.Columns {
		start, end := 0, 0
		for _, name := range fieldNames(i, c) {
			if start, end = findField(line, name); end > 0 {
				break
			}
		}
		if end == 0 || line[start:end] == "null" {
			row.Missing = true
		} else if json.Unmarshal([]byte(line[start:end]), &row.Cells[i]) != nil {
			return Row{}, o.errorf("%s: the field holds %.40s, which is not a string", c.Flag, line[start:end])
		} else if i == 0 && strings.TrimSpace(row.Cells[i]) != "" {
			row.before, row.after, row.spell = line[:start], line[end:], quote
		}
	}
	if added := o.options.Added; added != "" && !row.Missing {
		if _, end := findField(line, added); end > 0 {
			return Row{}, o.errorf("there is a field %q already; add one of another name", added)
		}
		last := strings.LastIndexByte(line, '}')
		row.before, row.after, row.spell = line[:last]+","+quote(added)+":", line[last:], quote
	}
	return row, nil
}

// fieldNames lists where the i-th column may be. Hugging Face's datasets keep the languages under "translation".
func fieldNames(i int, c Column) []string {
	if c.Name != "" {
		return []string{c.Name}
	}
	return append([]string{c.Lang, "translation." + c.Lang}, usualTitles[i][:2]...)
}

// findField returns where a field's value lies in a valid object, or zeros. Of two with one name it takes the last, as encoding/json does.
func findField(object, name string) (start, end int) {
	d := json.NewDecoder(strings.NewReader(object))
	_, err := d.Token()
	for err == nil && d.More() {
		var value json.RawMessage
		token, _ := d.Token()
		key, _ := token.(string)
		err = d.Decode(&value)
		at := int(d.InputOffset()) - len(value)
		if rest, nested := strings.CutPrefix(name, key+"."); key == name {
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
	_ = encoder.Encode(text) // any string has a spelling
	return strings.TrimSuffix(spelled.String(), "\n")
}
