package arch

import (
	"fmt"
	"reflect"
	"strings"
)

// Field is one of the Settings, as its tags describe it.
type Field struct {
	// Name, Help and Default are the tags' texts. Default is empty if zero stays zero.
	Name, Help, Default string
	// Value points to the field: it is an *int, a *float64, a *string or a *bool.
	Value any

	least, most string // both empty if there is no range
}

// Fields describes each field of s, in the order of the struct.
func (s *Settings) Fields() []Field {
	var fields []Field
	for field, value := range reflect.ValueOf(s).Elem().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		least, most, _ := strings.Cut(field.Tag.Get("range"), " ")
		fields = append(fields, Field{
			Name:    name,
			Help:    field.Tag.Get("help"),
			Default: field.Tag.Get("default"),
			Value:   value.Addr().Interface(),
			least:   least,
			most:    most,
		})
	}
	return fields
}

// Defaults returns the values of the default tags, which are the paper's.
func Defaults() Settings {
	var s Settings
	for _, field := range s.Fields() {
		if field.Default != "" {
			field.parseTag(field.Default, field.Value)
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

// CheckLimits returns an error that names the flag of the first field outside its range.
func (s Settings) CheckLimits() error {
	for _, field := range s.Fields() {
		if field.least == "" {
			continue
		}
		var least, most float64
		field.parseTag(field.least, &least)
		field.parseTag(field.most, &most)
		value := reflect.ValueOf(field.Value).Elem()
		number := value.Convert(reflect.TypeFor[float64]()).Float()
		inRange := number >= least && number <= most // false for NaN
		if !inRange {
			return fmt.Errorf("--%s is %v; it must be from %s to %s", field.Name, value, field.least, field.most)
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
