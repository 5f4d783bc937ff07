/**
 * SentencePiece's table of replacements, which is a double-array trie over UTF-8. The library ignores the table and
 * applies NFKC, which differs on joiners, controls and many marks.
 */

/** Only short graphemes are looked up whole, and those are a line end, or one character with its marks. */
const GRAPHEME = /\r\n|[^\p{Cc}\p{Cf}\p{Zl}\p{Zp}][\p{Grapheme_Extend}\p{Mc}\p{Emoji_Modifier}\u200D]*|./gsu;
const SHORT_BYTES = 6;

export function charsmapNormalizer(base64: string): (text: string) => string {
  const blob = Buffer.from(base64, 'base64');
  if (blob.length < 4) return (text) => text;
  const replacementsStart = 4 + blob.readUInt32LE(0);
  const unitAt = (node: number): number => (4 * node + 8 <= replacementsStart ? blob.readUInt32LE(4 + 4 * node) : 0);
  const offsetOf = (unit: number): number => (unit >>> 10) << ((unit & 0x200) >>> 6);

  /** As in Python, the shortest prefix that has an entry stands for the whole chunk. */
  const lookUp = (chunk: string): string | undefined => {
    let node = offsetOf(unitAt(0));
    for (const byte of Buffer.from(chunk)) {
      const unit = unitAt(node ^ byte);
      if (byte === 0 || (unit & 0x800000ff) !== byte) return undefined;
      node ^= byte ^ offsetOf(unit);
      if (unit & 0x100) {
        const start = replacementsStart + (unitAt(node) & 0x7fffffff);
        return blob.toString('utf8', start, blob.indexOf(0, start));
      }
    }
    return undefined;
  };
  const known = new Map<string, string>();
  const replace = (grapheme: string): string => {
    if (Buffer.byteLength(grapheme) >= SHORT_BYTES) return Array.from(grapheme, replace).join('');
    let found = known.get(grapheme);
    if (found === undefined) {
      found = lookUp(grapheme) ?? Array.from(grapheme, (character) => lookUp(character) ?? character).join('');
      known.set(grapheme, found);
    }
    return found;
  };
  return (text) => text.replace(GRAPHEME, replace);
}
