/** Long work reports to its caller by these events, since stages never print. */
export type ProgressEvent =
  | { kind: 'note'; message: string }
  | {
      kind: 'progress';
      task: string;
      unit: 'bytes' | 'tokens' | 'texts' | 'layers' | 'steps' | 'devices';
      done: number;
      total: number;
      detail?: string;
    };

export type ProgressListener = (event: ProgressEvent) => void;

export const ignoreProgress: ProgressListener = () => {};

export function note(listener: ProgressListener, message: string): void {
  listener({ kind: 'note', message });
}
