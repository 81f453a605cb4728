// Package text reads lines from files and turns them into tokens and back.
//
// [Reader] is the project's only text reader, so every command accepts the same files and
// refuses the others with the same message. [Parallel] reads several files in step. [Tokenizer] splits a line
// into words and punctuation and joins them again, and can say which [Span] of the line each covers.
// [Sentences] cuts a line that is too long to translate whole.
//
// A line is valid UTF-8 without its line end. A token is never empty and holds no white space.
// Nothing is escaped, and no text has a special meaning.
package text
