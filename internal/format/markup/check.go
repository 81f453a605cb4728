package markup

import (
	"fmt"
	"slices"
)

// Validate returns an error unless the marks lie in order inside the text, none is empty,
// each ID is used by one standalone mark or one pair, and the pairs are well nested.
func (t Text) Validate() error {
	used := map[int]bool{}
	var open []int
	at := 0
	for _, m := range t.Marks {
		if m.Start < at || m.End <= m.Start || m.End > len(t.String) {
			return fmt.Errorf("the mark on bytes %d to %d is empty, out of order or outside the text", m.Start, m.End)
		}
		at = m.End
		bytes := t.String[m.Start:m.End]
		switch {
		case m.Kind == Closing && (len(open) == 0 || open[len(open)-1] != m.ID):
			return fmt.Errorf("the mark %q does not close the innermost pair", bytes)
		case m.Kind == Closing:
			open = open[:len(open)-1]
		case m.Kind != Standalone && m.Kind != Opening:
			return fmt.Errorf("the mark %q has the unknown kind %d", bytes, m.Kind)
		case used[m.ID]:
			return fmt.Errorf("the mark %q repeats the ID %d", bytes, m.ID)
		case m.Kind == Opening:
			open = append(open, m.ID)
		}
		used[m.ID] = true
	}
	if len(open) > 0 {
		return fmt.Errorf("the pair with ID %d is never closed", open[0])
	}
	return nil
}

// Check returns an error unless translation is valid and has exactly the marks of source,
// each with the same bytes, kind and ID. The source must be valid.
func Check(source, translation Text) error {
	if err := translation.Validate(); err != nil {
		return err
	}
	marks := source.MarkParts()
	missing := map[Part]bool{}
	for _, mark := range marks {
		missing[mark] = true
	}
	for _, mark := range translation.MarkParts() {
		if !missing[mark] {
			return fmt.Errorf("the mark %q is not in the source", mark.String)
		}
		delete(missing, mark)
	}
	if i := slices.IndexFunc(marks, func(mark Part) bool { return missing[mark] }); i >= 0 {
		return fmt.Errorf("the mark %q is lost", marks[i].String)
	}
	return nil
}
