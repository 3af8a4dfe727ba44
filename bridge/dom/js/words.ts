/** The start and end of the word at a caret, as a double click selects it. */
export function wordAt(text: string, caret: number): Uint32Array {
  const words = new Intl.Segmenter(undefined, { granularity: "word" }).segment(text);
  const [after, before] = [words.containing(caret), words.containing(caret - 1)];
  const word = after?.isWordLike || !before?.isWordLike ? (after ?? before) : before;
  return Uint32Array.of(word?.index ?? 0, word ? word.index + word.segment.length : 0);
}
