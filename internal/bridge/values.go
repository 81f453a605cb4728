package bridge

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"nmtx/infer"
	"nmtx/internal/field"
)

// pathFields lists the options whose strings are paths, and hiddenFields those that serve only the command.
var (
	pathFields = map[reflect.Type][]string{
		reflect.TypeFor[infer.Options](): {"Glossary", "Memory", "Runtime"},
		reflect.TypeFor[infer.Job]():     {"Inputs", "Output", "Factors", "Reference", "Target"},
	}
	hiddenFields = []string{"OtherOutputs"}
)

// spelling is how a client's language writes the names of fields.
type spelling string

const snakeCase, camelCase spelling = "snake", "camel"

// word matches one word of a Go name, such as N and Best in NBest, or the whole of IDs and TF32.
var word = regexp.MustCompile(`IDs|[A-Z][a-z]+\d*|[A-Z]{2,}\d*$|[A-Z]`)

func (s spelling) spell(name field.Name) string {
	words := word.FindAllString(string(name), -1)
	if s == snakeCase || len(words) == 0 {
		return strings.ToLower(strings.Join(words, "_"))
	}
	return strings.ToLower(words[0]) + strings.Join(words[1:], "")
}

func (s spelling) speller() field.Speller { return s.spell }

// member is a field of a struct, or of one that it embeds, as clients know it.
type member struct {
	name   string
	index  []int
	of     reflect.Type
	isPath bool
}

// knownMembers caches the result of members by membersKey.
var knownMembers sync.Map

type membersKey struct {
	spelling
	reflect.Type
}

// members returns the fields of a struct that can cross the bridge: its data, and its callbacks of one argument.
func (s spelling) members(t reflect.Type) []member {
	if known, ok := knownMembers.Load(membersKey{s, t}); ok {
		return known.([]member)
	}
	var members []member
	for _, f := range reflect.VisibleFields(t) {
		kind := f.Type.Kind()
		isCallback := kind == reflect.Func && f.Type.NumIn() == 1 && f.Type.NumOut() == 0
		isData := kind != reflect.Func && kind != reflect.Interface && !f.Anonymous
		if !f.IsExported() || !isCallback && !isData || slices.Contains(hiddenFields, f.Name) {
			continue
		}
		owner := t
		if len(f.Index) > 1 {
			owner = t.FieldByIndex(f.Index[:len(f.Index)-1]).Type
		}
		isPath := slices.Contains(pathFields[owner], f.Name)
		members = append(members, member{s.spell(field.Name(f.Name)), f.Index, f.Type, isPath})
	}
	knownMembers.Store(membersKey{s, t}, members)
	return members
}

// encode returns a result in the form that encoding/json should write. No list or map in it is null,
// and a duration is in seconds.
func (s spelling) encode(value any) any {
	if duration, ok := value.(time.Duration); ok {
		return duration.Seconds()
	}
	switch v := reflect.ValueOf(value); v.Kind() {
	case reflect.Struct:
		object := map[string]any{}
		for _, m := range s.members(v.Type()) {
			object[m.name] = s.encode(v.FieldByIndex(m.index).Interface())
		}
		return object
	case reflect.Slice:
		list := make([]any, v.Len())
		for i := range list {
			list[i] = s.encode(v.Index(i).Interface())
		}
		return list
	case reflect.Map:
		object := map[string]any{}
		for key, element := range v.Seq2() {
			object[key.String()] = s.encode(element.Interface())
		}
		return object
	case reflect.Float64:
		if math.IsInf(v.Float(), -1) {
			return json.Number("-1e999") // JSON has no infinity, but Python and JavaScript round this number to it
		}
	}
	return value
}

// typeError is an unknown option, or a value of the wrong type.
type typeError string

func (e typeError) Error() string { return string(e) }

// decoder fills in Go's values from those of one request.
type decoder struct {
	spelling spelling
	folder   string
	callBack func(name string, value any)
}

// options fills in the struct that dst points to.
func (d decoder) options(dst, value any) error {
	if value == nil {
		return nil
	}
	return d.decode(reflect.ValueOf(dst).Elem(), value, "options", false)
}

// decode sets dst to a value from encoding/json, which errors call name.
func (d decoder) decode(dst reflect.Value, value any, name string, isPath bool) error {
	text, isText := value.(string)
	number, isNumber := value.(float64)
	flag, isFlag := value.(bool)
	list, isList := value.([]any)
	object, isObject := value.(map[string]any)
	switch kind := dst.Kind(); {
	case kind == reflect.Pointer:
		dst.Set(reflect.New(dst.Type().Elem()))
		return d.decode(dst.Elem(), value, name, isPath)
	case kind == reflect.String && isText && isPath:
		dst.SetString(d.resolve(text))
	case kind == reflect.String && isText:
		dst.SetString(text)
	case kind == reflect.Bool && isFlag:
		dst.SetBool(flag)
	case dst.CanInt() && isNumber && number == float64(int32(number)):
		dst.SetInt(int64(number))
	case dst.CanFloat() && isNumber:
		dst.SetFloat(number)
	case kind == reflect.Func && flag:
		dst.Set(reflect.MakeFunc(dst.Type(), func(args []reflect.Value) []reflect.Value {
			d.callBack(name, args[0].Interface())
			return nil
		}))
	case dst.Type() == reflect.TypeFor[infer.Line]() && isText:
		dst.Set(reflect.ValueOf(infer.Line{Text: text}))
	case kind == reflect.Struct && isObject:
		return d.decodeStruct(dst, object)
	case dst.Type() == reflect.TypeFor[[]string]() && isText:
		return d.decode(dst, []any{text}, name, isPath)
	case kind == reflect.Slice && isList:
		dst.Set(reflect.MakeSlice(dst.Type(), len(list), len(list)))
		for i, element := range list {
			if err := d.decode(dst.Index(i), element, fmt.Sprintf("%s[%d]", name, i), isPath); err != nil {
				return err
			}
		}
	case kind == reflect.Map && isObject:
		dst.Set(reflect.MakeMap(dst.Type()))
		for _, key := range slices.Sorted(maps.Keys(object)) {
			element := reflect.New(dst.Type().Elem()).Elem()
			if err := d.decode(element, object[key], fmt.Sprintf("%s[%.40q]", name, key), isPath); err != nil {
				return err
			}
			dst.SetMapIndex(reflect.ValueOf(key), element)
		}
	default:
		given, _ := json.Marshal(value)
		return typeError(fmt.Sprintf("%s is %.40s; it must be %s", name, given, describe(dst.Type())))
	}
	return nil
}

// decodeStruct leaves a field unset if its value is null.
func (d decoder) decodeStruct(dst reflect.Value, object map[string]any) error {
	members := d.spelling.members(dst.Type())
	for _, name := range slices.Sorted(maps.Keys(object)) {
		i := slices.IndexFunc(members, func(m member) bool { return m.name == name })
		if i < 0 {
			var names []string
			for _, m := range members {
				names = append(names, m.name)
			}
			return typeError(fmt.Sprintf("%.40q is no option here; there are %s", name, strings.Join(names, ", ")))
		}
		if object[name] == nil {
			continue
		}
		if err := d.decode(dst.FieldByIndex(members[i].index), object[name], name, members[i].isPath); err != nil {
			return err
		}
	}
	return nil
}

func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Float64:
		return "a number"
	case reflect.Func:
		return "a function"
	case reflect.Slice:
		return "a list, each of whose items is " + describe(t.Elem())
	case reflect.Map:
		return "a mapping, each of whose values is " + describe(t.Elem())
	case reflect.Struct:
		if t == reflect.TypeFor[infer.Line]() {
			return "a string"
		}
		return "a mapping"
	}
	return "a whole number"
}

// resolve returns a path of the client as this process must spell it. A relative path stays as it is unless the client
// has changed its working directory, so that messages and outputs name it as the command does.
func (d decoder) resolve(path string) string {
	if path == "" || d.folder == "" || filepath.IsAbs(path) {
		return path
	}
	own, _ := os.Stat(".")
	if clients, err := os.Stat(d.folder); err == nil && os.SameFile(own, clients) {
		return path
	}
	// filepath.Join would drop a final slash, which marks an output as a folder.
	return d.folder + string(filepath.Separator) + path
}
