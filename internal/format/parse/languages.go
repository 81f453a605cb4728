package parse

import (
	"cmp"
	"strings"

	"nmtx/internal/language"
)

// CheckLanguages refuses a file that declares other languages than those of the translation. Either may be "".
// A file whose target is the source language, such as an English catalogue, is a template and fits any target.
func (s *Source) CheckLanguages(offset int, source, target string) error {
	o := s.Options
	switch {
	case o.PairsOnly:
	case Differ(source, o.SourceLang):
		return s.Errorf(offset, "the file is written in %s, and the model translates from %s; "+
			"use a model from %[1]s, or correct the language in the file", source, o.SourceLang)
	case Differ(target, o.TargetLang) && Differ(target, cmp.Or(source, o.SourceLang, o.TargetLang)):
		return s.Errorf(offset, "the file is for translations into %s, and the model translates into %s; "+
			"use a model into %[1]s, or translate a file for %[2]s", target, o.TargetLang)
	}
	return nil
}

// Differ reports whether two codes are both known, and name different languages or scripts.
func Differ(a, b string) bool {
	_, aKnown := language.Parse(a)
	_, bKnown := language.Parse(b)
	return aKnown && bKnown && language.Fit(a, b) == 0
}

// TargetTag returns the target language as XML and HTML spell it, such as pt-BR, or "" if none is known.
func (o Options) TargetTag() string { return language.Canonical(o.TargetLang) }

// TargetLocale returns the target language as gettext and Flutter spell it, such as pt_BR.
func (o Options) TargetLocale() string { return strings.ReplaceAll(o.TargetTag(), "-", "_") }
