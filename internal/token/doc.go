// Package token turns a line of text into tokens and back.
//
// [Tokenizer] splits a line into words and punctuation and joins them again, and can say which [Span] of the line
// each covers. [Sentences] cuts a line that is too long to translate whole.
//
// A token is never empty and holds no white space. Nothing is escaped, and no text has a special meaning.
package token
