// Package protect keeps from the model what it must not translate, and puts that back into the translation.
//
// [Protector.Split] finds the marks of a line: placeholders, addresses, tags, emoji, and those that a document gave.
// Each mark has a role:
//
//   - A word takes part in the sentence. The model reads a stand-in such as X1, which a good model copies.
//   - A sign is read as the one character that it stands for, as &amp; is.
//   - A silent mark is left out, and goes back between the translations of its neighbours.
//   - A barrier, such as <p>, cuts the line into passages, which are translated apart.
//   - A pair is left out too, and goes around the words that attended to what it held.
//
// Words, signs and the terms of a glossary are the slots of a [Passage]: places that its translation must have.
// [Line.Restore] finds or makes each slot, and then copies the marks from the line itself. So each comes out
// exactly once and well nested, whatever the model wrote.
package protect
