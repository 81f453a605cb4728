package bridge

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"nmtx/infer"
)

const notice = "Code generated from the structs of package infer by nmtx bridge --types. DO NOT EDIT."

// typeLanguage says how a language declares types. Each format takes the types or names in the order of its comment.
type typeLanguage struct {
	header   string
	spelling spelling
	basic    map[reflect.Kind]string
	// list, givenList and mapping take the element, and callback the argument.
	list, givenList, mapping, callback string
	// The formats of a struct take its name and its fields, and those of a field its name and its type.
	givenStruct, givenField, resultStruct, resultField string
}

var typeLanguages = map[string]typeLanguage{
	"python": {
		header: "# " + notice + "\n\nfrom __future__ import annotations\n\nimport os\n" +
			"from collections.abc import Callable, Mapping, Sequence\nfrom typing import TypedDict\n\n" +
			"Path = str | os.PathLike[str]\n",
		spelling: snakeCase,
		basic: map[reflect.Kind]string{
			reflect.String: "str", reflect.Bool: "bool", reflect.Int: "int", reflect.Float64: "float",
		},
		list: "list[%s]", givenList: "Sequence[%s]", mapping: "Mapping[str, %s]", callback: "Callable[[%s], object]",
		givenStruct: "\n\nclass %s(TypedDict, total=False):\n%s", givenField: "    %s: %s\n",
		resultStruct: "\n\nclass %s(TypedDict):\n%s", resultField: "    %s: %s\n",
	},
	"typescript": {
		header:   "// " + notice + "\n\nexport type Path = string | URL;\n",
		spelling: camelCase,
		basic: map[reflect.Kind]string{
			reflect.String: "string", reflect.Bool: "boolean", reflect.Int: "number", reflect.Float64: "number",
		},
		list: "%s[]", givenList: "readonly %s[]", mapping: "Record<string, %s>", callback: "(value: %s) => void",
		givenStruct: "\nexport interface %s {\n%s}\n", givenField: "  %s?: %s;\n",
		resultStruct: "\nexport interface %s {\n%s}\n", resultField: "  %s: %s;\n",
	},
}

// declarations collects the structs that a language's types name.
type declarations struct {
	typeLanguage
	declared map[reflect.Type]bool
	text     strings.Builder
}

// typeOf returns a type's name, and declares the structs in it. isGiven says that the client gives the value.
func (d *declarations) typeOf(t reflect.Type, isGiven, isPath bool) string {
	switch kind := t.Kind(); {
	case kind == reflect.Pointer:
		return d.typeOf(t.Elem(), isGiven, isPath)
	case kind == reflect.Slice && isGiven:
		return fmt.Sprintf(d.givenList, d.typeOf(t.Elem(), isGiven, isPath))
	case kind == reflect.Slice:
		return fmt.Sprintf(d.list, d.typeOf(t.Elem(), isGiven, isPath))
	case kind == reflect.Map:
		return fmt.Sprintf(d.mapping, d.typeOf(t.Elem(), isGiven, isPath))
	case kind == reflect.Func:
		return fmt.Sprintf(d.callback, d.typeOf(t.In(0), false, false))
	case kind == reflect.Struct:
		return d.declare(t, isGiven)
	case isPath:
		return "Path"
	case t == reflect.TypeFor[time.Duration]():
		return d.basic[reflect.Float64]
	case reflect.Zero(t).CanInt():
		return d.basic[reflect.Int]
	}
	return d.basic[t.Kind()]
}

func (d *declarations) declare(t reflect.Type, isGiven bool) string {
	name := strings.ToUpper(t.Name()[:1]) + t.Name()[1:]
	if d.declared[t] {
		return name
	}
	d.declared[t] = true
	structFormat, fieldFormat := d.resultStruct, d.resultField
	if isGiven {
		structFormat, fieldFormat = d.givenStruct, d.givenField
	}
	var fields string
	for _, m := range d.spelling.members(t) {
		// The packages take these as arguments.
		if t != reflect.TypeFor[jobOptions]() || !slices.Contains([]string{"inputs", "output"}, m.name) {
			fields += fmt.Sprintf(fieldFormat, m.name, d.typeOf(m.of, isGiven, m.isPath))
		}
	}
	fmt.Fprintf(&d.text, structFormat, name, fields)
	return name
}

// Types returns the types of the options and results in "python" or "typescript". A package gets them as it is built,
// so a new field of package infer needs no change in bindings.
func Types(language string) (string, error) {
	d := &declarations{typeLanguage: typeLanguages[language], declared: map[reflect.Type]bool{}}
	if d.header == "" {
		return "", fmt.Errorf("there are types for python and typescript, and none for %q", language)
	}
	d.text.WriteString(d.header)
	for _, given := range []any{translatorOptions{}, infer.CallOptions{}, jobOptions{}, infer.Line{}} {
		d.declare(reflect.TypeOf(given), true)
	}
	for _, result := range []any{infer.Translation{}, infer.Summary{}} {
		d.declare(reflect.TypeOf(result), false)
	}
	return d.text.String(), nil
}
