// Package vectors reads pretrained word vectors and finds a word's neighbours.
//
// [Read] tells these forms apart by their content, gzipped or not:
//
//   - word2vec text and fastText .vec: a header "words dimensions", then a word and its
//     numbers on each line;
//   - GloVe: the same without the header;
//   - word2vec binary: the header, then for each word a space and little-endian float32
//     values, with or without a line feed after them.
//
// In text, only spaces and tabs separate fields. The last fields are the vector and the rest
// is the word, so a word may hold spaces. Of two entries for one word, the first counts.
//
// A header may promise up to 1,000,000,000 words and 16,384 dimensions, and a line may be
// up to 1 MiB long. No header causes an allocation larger than its file.
package vectors
