//go:build !textonly

// Package edition tells the two builds for browsers apart. The build tag textonly makes the one that most pages need.
// It translates only texts, so the linker leaves out the readers of documents and the French tagger, which
// checks forced tenses and the form of address.
package edition

// HasDocuments says that the program reads documents and corpora.
const HasDocuments = true
