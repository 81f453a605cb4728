package arch

import (
	"fmt"
	"reflect"
	"strings"

	"nmtx/internal/field"
)

// Field is one of the Settings, as its tags describe it.
type Field struct {
	// Name, Help and Default are the tags' texts. Default is empty if zero stays zero.
	Name, Help, Default string
	// Value points to the field: it is an *int, a *float64, a *string or a *bool.
	Value any

	goName      field.Name
	least, most string // both empty if there is no range
}

// Fields describes each field of s, in the order of the struct.
func (s *Settings) Fields() []Field {
	var fields []Field
	for f, value := range reflect.ValueOf(s).Elem().Fields() {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		least, most, _ := strings.Cut(f.Tag.Get("range"), " ")
		fields = append(fields, Field{
			Name:    name,
			Help:    f.Tag.Get("help"),
			Default: f.Tag.Get("default"),
			Value:   value.Addr().Interface(),
			goName:  field.Name(f.Name),
			least:   least,
			most:    most,
		})
	}
	return fields
}

// Defaults returns the values of the default tags, which are the paper's.
func Defaults() Settings {
	var s Settings
	for _, f := range s.Fields() {
		if f.Default != "" {
			f.parseTag(f.Default, f.Value)
		}
	}
	return s
}

// Or returns s with each of its zero fields taken from other.
func (s Settings) Or(other Settings) Settings {
	fields := reflect.ValueOf(&s).Elem()
	for i := range fields.NumField() {
		if fields.Field(i).IsZero() {
			fields.Field(i).Set(reflect.ValueOf(other).Field(i))
		}
	}
	return s
}

// CheckLimits returns an error that names the first field outside its range.
func (s Settings) CheckLimits() error {
	for _, f := range s.Fields() {
		if f.least == "" {
			continue
		}
		var least, most float64
		f.parseTag(f.least, &least)
		f.parseTag(f.most, &most)
		value := reflect.ValueOf(f.Value).Elem()
		number := value.Convert(reflect.TypeFor[float64]()).Float()
		inRange := number >= least && number <= most // false for NaN
		if !inRange {
			return field.Errorf("%s is %v; it must be from %s to %s", f.goName, value, f.least, f.most)
		}
	}
	return nil
}

// parseTag reads a value from one of the field's tags. A failure is a mistake in the source, so it panics.
func (f Field) parseTag(text string, dst any) {
	if _, err := fmt.Sscan(text, dst); err != nil {
		panic(fmt.Sprintf("arch: the setting %s has the tag value %q: %v", f.Name, text, err))
	}
}
