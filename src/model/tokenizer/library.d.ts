/** The parts of the library that we use. Its own declarations import without file endings, which Node's resolution does not find. */
declare module '@huggingface/tokenizers' {
  interface LibraryModel {
    (words: string[]): string[];
    tokens_to_ids: Map<string, number>;
    unk_token_id: number | undefined;
  }
  export const BPE: new (config: object) => LibraryModel;
  export const WordPiece: new (config: object) => LibraryModel;
  export const Unigram: new (config: object) => LibraryModel;
  export const SplitPreTokenizer: new (config: object) => { pattern: RegExp };
  export const ByteLevelPreTokenizer: new (
    config: object,
  ) => { pattern: RegExp; pre_tokenize_text(text: string): string[] };
}
