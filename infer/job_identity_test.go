package infer

import (
	"maps"
	"reflect"
	"testing"

	"nmtx/infer/internal/job"
	"nmtx/infer/internal/jobfile"
	"nmtx/internal/testenv"
)

// exempt names the fields that are not among a job's settings, and says why a resumed job may do without them.
var exempt = map[string]string{
	"Options.Batch":   "it changes the speed and not the result",
	"Options.Threads": "it changes the speed and not the result",
	"Options.Device":  "a job may go on with another GPU",
	"Options.Runtime": "a job may go on with a library that lies elsewhere",
	"Options.Warn":    "it only reports",
	"Job.Inputs":      "the identity holds the checksums of the files",
	"Job.Stdin":       "the identity holds the checksum of what was read",
	"Job.Reference":   "the identity holds the checksum of the file",
	"Job.InputFormat": "the identity holds the format that each file is read in",
	"Job.Output":      "it names the saved work",
	"Job.Shard":       "it names the saved work",
	"Job.Shards":      "it names the saved work",
	"Job.Stdout":      "a job that writes there saves nothing",
	"Job.Overwrite":   "it decides only whether the output is written",
	"Job.Restart":     "it drops the saved work",
	"Job.Note":        "it only reports",
	"Job.Spell":       "it only reports",
	"Job.Progress":    "it only reports",

	"Job.OtherOutputs":             "they are only checked",
	"Job.Retranslate":              "the identity holds the checksum of what each output needs",
	"Options.Memory":               "the identity holds the checksum of the pairs",
	"Options.MemoryEncoding":       "the identity holds the checksum of the pairs",
	"Options.MemoryNamesLanguages": "the identity holds the checksum of the pairs",
	"Options.GlossaryEncoding":     "the identity holds the checksum of the terms",
}

// change gives a field a value that is none of the defaults.
func change(t *testing.T, field reflect.Value) {
	switch field.Kind() {
	case reflect.Bool:
		field.SetBool(true)
	case reflect.Int:
		field.SetInt(77)
	case reflect.Float64:
		field.SetFloat(7.5)
	case reflect.String:
		field.SetString("other")
	case reflect.Pointer:
		field.Set(reflect.New(field.Type().Elem()))
		change(t, field.Elem())
	case reflect.Slice:
		field.Set(reflect.MakeSlice(field.Type(), 1, 1))
		change(t, field.Index(0))
	case reflect.Map:
		field.Set(reflect.ValueOf(map[string]string{"name": "other"}))
	default:
		t.Fatalf("teach this test to change a %s, or exempt the field", field.Type())
	}
}

// A field that changes the output and is missing from the identity lets a resumed job mix two kinds of output.
func TestEveryFieldIsPartOfAJobsIdentityOrExempt(t *testing.T) {
	base := open(t, Options{})
	// settingsWith returns the settings after a change of one field, if any, and lists all the fields.
	settingsWith := func(changed string) (jobfile.Settings, map[string]bool) {
		translator, j, fields := *base, Job{}, map[string]bool{}
		for _, settings := range []any{&translator.options, &j} {
			value := reflect.ValueOf(settings).Elem()
			for i := range value.NumField() {
				name := value.Type().Name() + "." + value.Type().Field(i).Name
				fields[name] = true
				if name == changed && value.Field(i).CanSet() {
					change(t, value.Field(i))
				}
			}
		}
		switch changed {
		case "Options.Beam":
			translator = *testenv.Must(base.With(CallOptions{Beam: 2}))
		case "Options.memories":
			translator = *testenv.Must(base.With(CallOptions{Memory: []Pair{{Source: "s1", Target: "t2"}}}))
		case "Options.Glossary":
			translator = *testenv.Must(base.With(CallOptions{Terms: map[string]string{"s1": "t2"}}))
		}
		return job.Settings(j, translator.settings()), fields
	}
	unchanged, all := settingsWith("")
	for name := range all {
		if exempt[name] != "" {
			continue
		}
		if changed, _ := settingsWith(name); maps.Equal(changed, unchanged) {
			t.Errorf("%s is no part of a job's identity; add it to the settings, or exempt it with a reason", name)
		}
	}
	for name := range exempt {
		if !all[name] {
			t.Errorf("%s is exempt, but there is no such field", name)
		}
	}
}
