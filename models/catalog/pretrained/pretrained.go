// Package pretrained goes from two languages to a translator in one call:
//
//	translator, err := pretrained.Open(ctx, "en", "pt", pretrained.Options{})
//
// It joins package catalog, which finds and fetches models, with the importer, the exporter and package infer.
// A program that opens only its own model files needs none of that, and calls infer.Open.
package pretrained

import (
	"context"

	"nmtx/export"
	"nmtx/infer"
	"nmtx/models/catalog"
	"nmtx/models/importer"
)

// Options says how to translate, and where models come from. The zero value is the default.
type Options struct {
	infer.Options
	Catalog catalog.Options
}

// Open returns a translator from one language to another, through English if no model translates them directly.
// If the installed models do not suffice it fetches Mozilla's, once, unless o.Catalog.Offline is set.
// The error wraps catalog.ErrNoModel if there is no such model.
func Open(ctx context.Context, from, to string, o Options) (*infer.Translator, error) {
	store, err := OpenStore(o.Catalog)
	if err != nil {
		return nil, err
	}
	route, err := store.Route(ctx, from, to)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, model := range route {
		paths = append(paths, model.Path)
	}
	return infer.OpenChain(paths, o.Options)
}

// OpenStore is catalog.Open with the converter for Mozilla's models.
func OpenStore(o catalog.Options) (*catalog.Store, error) {
	if o.Convert == nil {
		o.Convert = convert
	}
	return catalog.Open(o)
}

// convert is a catalog.Converter. The file has int8 weights, as Mozilla's have, and their shortlist.
func convert(ctx context.Context, folder, output string, offer catalog.Offer) error {
	languages := importer.Options{SourceLang: offer.Source, TargetLang: offer.Target}
	model, err := importer.Import(ctx, importer.Folder(folder), languages)
	if err != nil {
		return err
	}
	model.Origin.Name = "mozilla/" + offer.String() + "/" + offer.Architecture
	model.Origin.Revision = offer.SHA256
	model.Origin.License = catalog.License
	return export.Write(output, model.Translator, export.Options{Int8: true})
}
