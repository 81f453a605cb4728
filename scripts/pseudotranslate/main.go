// Pseudotranslate translates a folder of documents with no model, for the checks in check_office.py and check_apps.py.
//
//	go run ./scripts/pseudotranslate identity|same|signs|nonsense LANGUAGE SOURCE TRANSLATION
//
// With same, each text comes back as it is but is written anew, as a real translation would be. With nonsense, its
// words and marks are shuffled among characters that are syntax in XML or in a formula. With signs, it gets such
// characters before it, and with identity nothing happens to it.
package main

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"

	"nmtx/internal/format/document"
	"nmtx/internal/format/markup"
	"nmtx/internal/testenv/pseudo"
)

// signs holds the characters that some format of apps must escape.
const signs = `@a's "b" \n & <- 5% c: é`

func main() {
	random := rand.New(rand.NewPCG(1, 0))
	translators := map[string]func(markup.Text) markup.Text{
		"identity": func(source markup.Text) markup.Text { return source },
		"signs": func(source markup.Text) markup.Text {
			return markup.Join([]markup.Text{{String: signs}, source}, " ")
		},
		"same":     pseudo.Rewrite,
		"nonsense": func(source markup.Text) markup.Text { return pseudo.Nonsense(random, source) },
	}
	if len(os.Args) != 5 || translators[os.Args[1]] == nil {
		log.Fatal("usage: pseudotranslate identity|same|signs|nonsense LANGUAGE SOURCE TRANSLATION")
	}
	if err := translateFolder(translators[os.Args[1]], os.Args[2], os.Args[3], os.Args[4]); err != nil {
		log.Fatal(err)
	}
}

func translateFolder(translate func(markup.Text) markup.Text, language, source, target string) error {
	entries, err := os.ReadDir(source)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(target, 0o777); err != nil {
		return err
	}
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join(source, entry.Name()))
		if err != nil {
			return err
		}
		options := document.Options{SourceLang: "en", TargetLang: language}
		d, err := document.ParseContext(context.Background(), entry.Name(), "", data, options)
		if err != nil {
			return err
		}
		translations := make([]document.Translation, len(d.Segments))
		for i, segment := range d.Segments {
			translations[i].Text = translate(segment.Text)
		}
		if data, _, err = d.Render(translations); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(target, entry.Name()), data, 0o666); err != nil {
			return fmt.Errorf("%s: %w", entry.Name(), err)
		}
	}
	return nil
}
