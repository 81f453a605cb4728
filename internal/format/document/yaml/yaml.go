// Package yaml translates the string values of YAML files, as Rails, Symfony, Hugo and others keep their texts. A key
// at the top that names the file's language becomes the target's. Keys, comments, anchors and each value's style stay.
package yaml

import (
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"nmtx/internal/format/markup"
	"nmtx/internal/format/message"
	"nmtx/internal/format/parse"
	"nmtx/internal/format/plurals"
	"nmtx/internal/language"
)

// A file is a parsed YAML file.
type file struct {
	*message.Catalog
	places map[*yaml.Node]place
	texts  []parse.Text // those of the entry that is being read
}

// nodeBytes is about the memory that a node takes.
const nodeBytes = 250

// Parse reads a YAML file.
func Parse(src *parse.Source) (*parse.Result, error) {
	mostNodes := 0
	for _, sign := range ":,-[" {
		mostNodes += strings.Count(src.Text, string(sign))
	}
	if err := src.Charge(0, mostNodes*nodeBytes); err != nil {
		return nil, err
	}
	f := &file{Catalog: message.NewCatalog(src, message.Template)}
	f.Entries = &parse.Group{Inner: len(strings.TrimRight(src.Text, "\r\n")), Reindent: true}
	l := newLocator(src)
	f.places = l.places
	for decoder := yaml.NewDecoder(strings.NewReader(src.Text)); ; {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return f.Finish()
		}
		if err != nil {
			return nil, syntaxError(src, l, err)
		}
		root := document.Content[0]
		if err := l.locate(root, 0); err != nil {
			return nil, err
		}
		if err := f.readDocument(root); err != nil {
			return nil, err
		}
	}
}

var (
	errorText     = regexp.MustCompile(`^yaml: (?:line (\d+): )?(?s:(.*))`)
	unknownAnchor = regexp.MustCompile(`unknown anchor '(.*)'`)
)

func syntaxError(src *parse.Source, l *locator, err error) error {
	at, cause := 0, err.Error()
	if match := errorText.FindStringSubmatch(cause); match != nil {
		line, _ := strconv.Atoi(match[1]) // an error in the first line has no number
		at, cause = l.lineStart(line), match[2]
	}
	if match := unknownAnchor.FindStringSubmatch(cause); match != nil {
		at = max(0, strings.Index(src.Text, "*"+match[1]))
	}
	return src.Errorf(at, "not valid YAML: %s; correct it", cause)
}

// languageKey matches the codes that name a file's language. Most words of three letters are also codes of some
// language, so such a key counts only if it is one of the translation's.
var languageKey = regexp.MustCompile(`^(?:[a-z]{2}|fil)(?:[-_](?:[A-Z]{2}|[A-Z][a-z]{3}|\d{3}))*$`)

func (f *file) isLanguage(key *yaml.Node) bool {
	_, isKnown := language.Parse(key.Value)
	options := f.Source.Options
	return isKnown && (languageKey.MatchString(key.Value) ||
		language.Fit(options.SourceLang, key.Value) > 0 || language.Fit(options.TargetLang, key.Value) > 0)
}

func (f *file) readDocument(root *yaml.Node) error {
	if root.Kind != yaml.MappingNode {
		f.readValue(root, nil, "")
		return nil
	}
	members := slices.Collect(slices.Chunk(root.Content, 2))
	isText := func(m []*yaml.Node) bool {
		isScalar := m[1].Kind == yaml.ScalarNode && m[1].Tag != "!!null"
		return !f.isLanguage(m[0]) || isScalar || m[1].Kind == yaml.SequenceNode
	}
	if len(members) == 0 || slices.ContainsFunc(members, isText) {
		f.readMembers(f.Entries, root, nil)
		return nil
	}
	key, value := f.places[members[0][0]], members[0][1]
	if len(members) > 1 {
		return f.Source.Errorf(f.places[members[1][0]].Start, "a second language; put each in a file of its own")
	}
	f.SourceLang = members[0][0].Value
	if len(value.Content) == 0 {
		f.Entries.Inner = -1
	}
	f.readMembers(f.Entries, value, nil)
	if target := f.Source.Options.TargetTag(); target != "" {
		f.Plan(func(w *message.Writer) {
			if w.Changed {
				w.Replace(key.Start, key.End, inline(target, members[0][0].Style, true))
			}
		})
	}
	return f.Source.CheckLanguages(key.Start, f.SourceLang, "")
}

// trailingComment matches a comment on the rest of a line.
var trailingComment = regexp.MustCompile(`^[ \t]+#[^\r\n]*`)

// readMembers adds an entry to a group for each member of a mapping, which keys lead to.
func (f *file) readMembers(group *parse.Group, mapping *yaml.Node, keys []string) {
	if mapping.Style&yaml.FlowStyle != 0 && len(mapping.Content) > 0 {
		group.Separator, group.Reindent = ",", false
	}
	for member := range slices.Chunk(mapping.Content, 2) {
		key, value := member[0], member[1]
		path := append(slices.Clip(keys), key.Value)
		e := parse.Entry{Key: key.Value, Span: markup.Span{Start: f.places[key].first, End: f.places[value].End}}
		remark := trailingComment.FindString(f.Source.Text[e.End:])
		e.End += len(remark)
		if value.Kind == yaml.MappingNode && value.Style&yaml.FlowStyle == 0 && f.formsOf(value, "") == nil {
			e.Group = &parse.Group{Inner: -1, Reindent: true}
			f.readMembers(e.Group, value, path)
			group.Entries = append(group.Entries, e)
			continue
		}
		comments := key.HeadComment[strings.LastIndexByte(key.HeadComment, '\n')+1:]
		f.texts = []parse.Text{} // a number or an alias has no text, but it is no metadata
		f.AddEntry(group, e, func() {
			if !message.ForbidsTranslation(comments) && !message.ForbidsTranslation(remark) {
				f.readValue(value, path, "")
			}
		})
		group.Entries[len(group.Entries)-1].Texts = f.texts
	}
}

var (
	// setting matches the paths of the values that Rails reads as settings.
	setting = regexp.MustCompile(`(?:^|\.)(?:date\.order|time\.[ap]m|round_mode|i18n\.(?:plural|transliterate)\..*)$`)
	// besideForms holds the keys that a plural may have beside its forms, and whether each is a text.
	besideForms = map[string]bool{"0": true, "1": true, "id": false, "description": false, "hash": false}
)

// readValue adds the strings in and below a node of an entry. name tells the node from the entry's others.
func (f *file) readValue(n *yaml.Node, keys []string, name string) {
	at := f.places[n].Start
	switch n.Kind {
	case yaml.ScalarNode:
		if item, isString := f.itemOf(n, name); isString {
			f.texts = append(f.texts, item.Text)
			if !setting.MatchString(strings.Join(keys, ".")) && f.WantsAmongSettings(keys, item.String, at) {
				f.AddItem(item)
			}
		}
	case yaml.SequenceNode:
		f.readSequence(n, keys, name)
	case yaml.MappingNode:
		f.readMapping(n, keys, name)
	}
}

func (f *file) readSequence(sequence *yaml.Node, keys []string, name string) {
	var items []message.Item
	for i, element := range sequence.Content {
		if item, isString := f.itemOf(element, name+"/"+strconv.Itoa(i)); isString && item.String != "" {
			items = append(items, item)
		}
	}
	// Rails has a blank before January, and uses these names only to format dates.
	isFlat := len(items) > 0 && len(sequence.Content) <= len(items)+1 && sequence.Content[0].Kind == yaml.ScalarNode
	if isFlat && f.Wants(keys, items[0].String) && f.AddCalendar(items, slices.Contains(keys, "date")) {
		f.texts = append(f.texts, message.TextsOf(items)...)
		return
	}
	for i, element := range sequence.Content {
		f.readValue(element, keys, name+"/"+strconv.Itoa(i))
	}
}

func (f *file) readMapping(mapping *yaml.Node, keys []string, name string) {
	forms := f.formsOf(mapping, name)
	f.texts = append(f.texts, message.TextsOf(forms)...)
	if forms != nil && f.Wants(keys, forms[len(forms)-1].String) {
		separator := ""
		if mapping.Style&yaml.FlowStyle != 0 {
			separator = ","
		}
		f.AddItems(forms, separator)
	}
	for member := range slices.Chunk(mapping.Content, 2) {
		if key := member[0].Value; forms == nil || besideForms[key] {
			f.readValue(member[1], append(slices.Clip(keys), key), name+"/"+key)
		}
	}
}

// formsOf returns the forms of a mapping that is a plural, or else nil. A form with an anchor could not be copied.
func (f *file) formsOf(mapping *yaml.Node, name string) []message.Item {
	var forms []message.Item
	for member := range slices.Chunk(mapping.Content, 2) {
		key, value := member[0], member[1]
		if _, isBeside := besideForms[key.Value]; isBeside {
			continue
		}
		item, isString := f.itemOf(value, name)
		if !isString || !slices.Contains(plurals.Categories, key.Value) || key.Anchor+value.Anchor != "" {
			return nil
		}
		item.Category, item.Label = key.Value, f.places[key].Span
		item.Span = markup.Span{Start: f.places[key].first, End: f.places[value].End}
		forms = append(forms, item)
	}
	if !f.IsPluralByKeys(forms) {
		return nil
	}
	return forms
}
