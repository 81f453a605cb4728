package train

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"nmtx/internal/field"
)

// setting is one field of a Config.
type setting struct {
	name name
	// key is its name in JSON, and that of its flag.
	key   string
	value reflect.Value
}

// settingsOf lists the fields of c. Setting a value changes c.
func settingsOf(c *Config) (settings []setting) {
	for _, f := range reflect.VisibleFields(reflect.TypeFor[Config]()) {
		if !f.Anonymous {
			key, _, _ := strings.Cut(f.Tag.Get("json"), ",")
			settings = append(settings, setting{name(f.Name), key, reflect.ValueOf(c).Elem().FieldByIndex(f.Index)})
		}
	}
	return settings
}

// String spells the value.
func (s setting) String() string {
	if s.value.Kind() == reflect.String {
		return fmt.Sprintf("%q", s.value)
	}
	return fmt.Sprint(s.value)
}

// givenSettings returns the settings that are not unset. An empty string is always unset.
func (o *Options) givenSettings() (given []setting) {
	defaults := Defaults()
	unset := settingsOf(&defaults.Config)
	for i, s := range settingsOf(&o.Config) {
		isNamed := slices.Contains(o.Given, s.key) && s.value.Kind() != reflect.String
		if isNamed || !s.value.Equal(unset[i].value) {
			given = append(given, s)
		}
	}
	return given
}

// Pin sets every setting to its value in c, so that neither a preset nor a resumed run can choose another.
func (o *Options) Pin(c Config) {
	o.Config = c
	o.Given = nil
	for _, s := range settingsOf(&c) {
		o.Given = append(o.Given, s.key)
	}
}

// differences describes the settings in which have is not want, as in "Dim 10 (not 12)". It is nil if there is none.
func differences(have, want Config) error {
	var formats []string
	var args []any
	wanted := settingsOf(&want)
	for i, s := range settingsOf(&have) {
		if !s.value.Equal(wanted[i].value) {
			formats = append(formats, "%s %v (not %v)")
			args = append(args, s.name, s, wanted[i])
		}
	}
	if formats == nil {
		return nil
	}
	return field.Errorf(strings.Join(formats, ", "), args...)
}

// recipeFile returns the content of config.json for the resolved options of a run. It leaves out what should follow
// the command that reads the file: the preset, the embedding loss's default weight, and one batch for each rank.
// It also leaves out the settings that only fine-tuning turns on, while they are off.
func (o *Options) recipeFile() map[string]any {
	file := map[string]any{}
	for _, s := range settingsOf(&o.Config) {
		file[s.key] = s.value.Interface()
	}
	fromNothing := !o.fineTunes()
	for key, isLeftOut := range map[string]bool{
		"preset":     true,
		"emb-weight": o.EmbWeight == defaultEmbWeights[o.EmbForm],
		"accumulate": o.Accumulate == 1,
		"freeze":     fromNothing && o.Freeze == freezeNone,
		"keep":       fromNothing && o.Keep == 0,
		"regmean":    fromNothing && !o.RegMean,
		"patience":   fromNothing && o.Patience == 0,
	} {
		if isLeftOut {
			delete(file, key)
		}
	}
	if o.Steps > 0 {
		file["steps"] = o.Steps
	}
	return file
}
