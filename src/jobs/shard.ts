/** One of several processes that share a job's pieces through a folder. */
export interface Shard {
  /** The index runs from 1 to `count`. */
  index: number;
  count: number;
}

/** Ends a process that had only a part of the work to do. It is no failure. */
export class PartDone extends Error {}

/** Pieces are dealt out in turn, since neighbouring pieces cost about the same. */
export function shareOf<Piece>(pieces: readonly Piece[], { index, count }: Shard): Piece[] {
  return pieces.filter((_, position) => position % count === index - 1);
}

export function shardName({ index, count }: Shard): string {
  return `shard-${index}-of-${count}`;
}
