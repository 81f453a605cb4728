// Package lines reads text files line by line.
//
// [Reader] is the project's only text reader, so every command accepts the same files and
// refuses the others with the same message. [Parallel] reads several files in step.
// A line is valid UTF-8 without its line end.
package lines
