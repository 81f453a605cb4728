// Package tensecmd is the body of the commands under nmtx tense, with a function for each.
package tensecmd
