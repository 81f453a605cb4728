// Package protect hides from the model what it must not translate, and puts that back into the translation.
//
// A mark is a span of a line that must come out unchanged: a placeholder, a URL, a tag, an emoji, or syntax that a
// document's parser has marked. [Protector.Split] finds the marks of a line and gives each a role:
//
//   - A placeholder, such as %s or a URL, acts as a word of the sentence. The model reads a stand-in such as X1,
//     which a good model copies to its output.
//   - A symbol, such as &amp;, is shown to the model as the one character that it stands for.
//   - A hidden mark, such as <wbr>, is removed, and goes back between the translations of its neighbours.
//   - A barrier, such as <p>, splits the line into passages, which are translated separately.
//   - An opening and a closing mark form a pair, such as <b> and </b>. Both are removed, and go back around the
//     target words that attended to the source words between them.
//
// Stand-ins, symbols and glossary terms are the constraints of a [Passage]: text that its translation must contain.
// [Line.Restore] finds each constraint in the model's output or forces it in, and then copies the marks from the source
// line. So every mark comes out exactly once and well nested, whatever the model wrote.
package protect
