// Package infer translates text with a model.onnx that nmtx export wrote, through ONNX Runtime.
// It needs no other file.
//
// [Open] loads a model. [Translator.Translate] translates lines in memory, [Translator.Score] scores
// given translations, and [Translator.Run] does either for files and streams of any length.
// For a service, [Translator.With] gives each call its own options.
//
// The work is done below internal: pipeline takes text through a model, batch schedules the searches of all callers,
// ort runs them on ONNX Runtime, job reads and writes files, and jobfile stores what a job has done.
package infer
