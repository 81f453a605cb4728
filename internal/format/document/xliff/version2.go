package xliff

import (
	"cmp"
	"slices"

	"nmtx/internal/format/parse"
	"nmtx/internal/format/plurals"
	"nmtx/internal/format/xmltree"
)

// subStateNeedsReview marks a new target in XLIFF 2.0, whose own states cannot tell it from a person's translation.
const subStateNeedsReview = "nmtx:needs-review"

func (f *file) readVersion2(root *xmltree.Node) error {
	f.SourceLang, f.TargetLang = root.Get("srcLang"), root.Get("trgLang")
	if err := f.Source.CheckLanguages(root.Start, f.SourceLang, f.TargetLang); err != nil {
		return err
	}
	f.categories = plurals.Of(cmp.Or(f.Source.Options.TargetLang, f.TargetLang))
	if err := f.units(root, f.readSegments); err != nil {
		return err
	}
	if len(f.targets) > 0 && f.Source.Options.TargetLang == "" && f.TargetLang == "" && !f.Source.Options.PairsOnly {
		return f.Source.Errorf(root.Start, "XLIFF 2.0 needs a target language; add trgLang to <xliff>")
	}
	return f.setLanguage(root, "trgLang")
}

func (f *file) readSegments(unit *xmltree.Node) error {
	protected := map[string]bool{}
	for _, segment := range unit.Children {
		if !segment.Is("segment") && !segment.Is("ignorable") {
			continue
		}
		source, err := f.sourceOf(segment)
		if err != nil {
			return err
		}
		target, state := segment.Child("target"), segment.Get("state")
		isOpen := unit.Inherited("translate") != "no" || asksForTranslation(source)
		if segment.Is("segment") && isOpen && !isLocked(segment) && f.needsTarget(source, target, state) {
			t := f.targetAfter(source, f.readSource(source, protected))
			t.state = []parse.Edit{f.withAttributes(segment, "state", "translated", "subState", subStateNeedsReview)}
			f.targets = append(f.targets, t)
			continue
		}
		readText(f.Source, &parse.Result{}, source, protected) // a protected span may start or end here
		reviewed := state != "initial" && (state != "translated" || segment.Get("subState") != subStateNeedsReview)
		f.keepTarget(source, target, reviewed && segment.Is("segment"))
	}
	return nil
}

// asksForTranslation reports whether an element holds a <mrk translate="yes">.
func asksForTranslation(element *xmltree.Node) bool {
	return slices.ContainsFunc(element.Children, func(n *xmltree.Node) bool {
		return n.Is("mrk") && n.Get("translate") == "yes" || asksForTranslation(n)
	})
}
