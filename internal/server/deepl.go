package server

import (
	"cmp"
	"crypto/rand"
	"net/http"
	"path/filepath"
	"slices"
	"strings"

	"nmtx/infer"
	"nmtx/internal/language"
	"nmtx/models/catalog"
)

// This file and deepl_text.go put DeepL's API on the code that LibreTranslate's uses. That API has no place for a
// warning, so a field that asks for what nmtx cannot do is refused, unless its value allows a fallback.

// isDeepL reports whether a request is to DeepL's API, whose errors have another form.
func isDeepL(r *http.Request) bool {
	return strings.HasPrefix(r.URL.Path, "/v2/") || strings.HasPrefix(r.URL.Path, "/v3/")
}

// readDeepLCall reads the fields that texts and documents share, and refuses all but those and the route's own.
func (s *Server) readDeepLCall(f *fields, own ...string) *call {
	source := cmp.Or(strings.ToLower(f.text("source_lang")), autoLanguage)
	o := s.newCall(f, source, strings.ToLower(f.required("target_lang")))
	formality := f.choice("formality", "default", "more", "less", "prefer_more", "prefer_less")
	formality, o.prefersFormality = strings.CutPrefix(formality, "prefer_")
	o.options.Formality = map[string]string{"more": infer.Formal, "less": infer.Informal}[formality]
	if o.options.Formality != "" && !o.prefersFormality && !s.supportsFormality(o.target) {
		f.failf("'formality' is not supported for given 'target_lang'; give prefer_%s, or leave it out", formality)
	}
	if f.has("glossary_id") || f.has("glossary_ids") {
		f.failf("this server stores no glossaries, so it has no glossary_id; send the terms as the object glossary")
	}
	// Every language is listed, so enable_beta_languages has no more to offer.
	shared := []string{"source_lang", "target_lang", "formality", "enable_beta_languages", "glossary", "paragraphs"}
	f.refuseOthers(append(shared, own...)...)
	return o
}

// supportsFormality reports whether a model that writes a language can choose the form of address.
func (s *Server) supportsFormality(target string) bool {
	return slices.ContainsFunc(s.offered, func(m catalog.Model) bool {
		return m.Formality && language.Fit(target, m.Target) > 0
	})
}

// regionalTargets are the codes by which DeepL's clients ask for a language. They refuse to send EN or PT.
var regionalTargets = map[string][]string{"en": {"en-GB", "en-US"}, "pt": {"pt-BR", "pt-PT"}, "zh": {"zh", "zh-Hans"}}

// deeplCodes lists the languages that are read, which DeepL names without a region, and those that are written.
func (s *Server) deeplCodes() (sources, targets []string) {
	for _, m := range s.offered {
		sources = append(sources, language.Primary(m.Source))
		if regional := regionalTargets[m.Target]; regional != nil {
			targets = append(targets, regional...)
		} else {
			targets = append(targets, m.Target)
		}
	}
	slices.Sort(sources)
	slices.Sort(targets)
	return slices.Compact(sources), slices.Compact(targets)
}

func (s *Server) deeplLanguages(_ *http.Request, f *fields) (any, error) {
	isTarget := f.choice("type", "source", "target") == "target"
	codes, targets := s.deeplCodes()
	if isTarget {
		codes = targets
	}
	var reply []map[string]any
	for _, code := range codes {
		entry := map[string]any{"language": strings.ToUpper(code), "name": named(code).Name}
		if isTarget {
			entry["supports_formality"] = s.supportsFormality(code)
		}
		reply = append(reply, entry)
	}
	return reply, f.err
}

// deeplLanguagesV3 lists the languages of one resource, and is what Weblate asks. A resource that nmtx lacks, such as
// stored glossaries, has no languages.
func (s *Server) deeplLanguagesV3(_ *http.Request, f *fields) (any, error) {
	reply := []map[string]any{}
	if resource := f.required("resource"); resource != "translate_text" && resource != "translate_document" {
		return reply, f.err
	}
	sources, targets := s.deeplCodes()
	for _, code := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(sources, targets)))) {
		stable := map[string]string{"status": "stable"}
		features := map[string]any{"tag_handling": stable}
		if slices.Contains(targets, code) && s.supportsFormality(code) {
			features["formality"] = stable
		}
		reply = append(reply, map[string]any{
			"lang": code, "name": named(code).Name, "status": "stable",
			"usable_as_source": slices.Contains(sources, code), "usable_as_target": slices.Contains(targets, code),
			"features": features,
		})
	}
	return reply, nil
}

// deeplUsage counts the characters that have been translated since the server started.
func (s *Server) deeplUsage(*http.Request, *fields) (any, error) {
	const noLimit = 1e12 // clients need a number
	return map[string]int64{"character_count": s.metrics.allCharacters.Load(), "character_limit": noLimit}, nil
}

func (s *Server) deeplUpload(_ *http.Request, f *fields) (any, error) {
	file, err := s.readUpload(f)
	if err != nil {
		return nil, err
	}
	o := s.readDeepLCall(f, "filename", "output_format", "encoding")
	format := strings.TrimPrefix(filepath.Ext(file.name), ".")
	if !strings.EqualFold(cmp.Or(f.text("output_format"), format), format) {
		f.failf("a translation keeps the format of its file, so output_format must be %s", format)
	}
	if err = cmp.Or(f.err, s.checkServed(o.target)); err == nil && o.source != autoLanguage {
		err = s.findRoute(o, nil)
	}
	if err != nil {
		return nil, err
	}
	id, key := rand.Text(), rand.Text()
	return map[string]string{"document_id": id, "document_key": key}, s.translateLater(id+key, o, file)
}

// deeplDocument finds a file by its id and its key, which together are its token.
func (s *Server) deeplDocument(r *http.Request, f *fields) (*download, error) {
	file := s.downloads.find(r.PathValue("id") + f.required("document_key"))
	if file == nil {
		return nil, cmp.Or(f.err, error(errNoFile))
	}
	file.status.ID = r.PathValue("id")
	return file, nil
}

func (s *Server) deeplStatus(r *http.Request, f *fields) (any, error) {
	file, err := s.deeplDocument(r, f)
	if err != nil {
		return nil, err
	}
	if r.Method == http.MethodDelete {
		s.downloads.drop(file.token)
	}
	return file.status, nil
}

// deeplResult sends a translated file. As with DeepL, it can be fetched once.
func (s *Server) deeplResult(r *http.Request, f *fields) (any, error) {
	file, err := s.deeplDocument(r, f)
	switch {
	case err != nil:
		return nil, err
	case file.status.Status == statusError:
		return nil, refusef(http.StatusBadRequest, "%s", file.status.Error)
	case file.status.Status != statusDone:
		return nil, refusef(http.StatusServiceUnavailable, "The document is not translated yet")
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		file.ServeHTTP(w, r)
		isWhole := r.Method != http.MethodHead && r.Header.Get("Range") == ""
		if isWhole && http.NewResponseController(w).Flush() == nil && r.Context().Err() == nil {
			s.downloads.drop(file.token)
		}
	}), nil
}
