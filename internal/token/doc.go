// Package token turns a line of text into tokens and back.
//
// [Tokenizer] splits a line into words and punctuation, can report the [Span] of the line that each token covers, and
// joins tokens again. [SentenceEnds] splits a paragraph into sentences, and [Breaks] rates the places at which an
// overlong sentence could be cut.
//
// A token is never empty and holds no white space. Nothing is escaped, and no text has a special meaning.
package token
