/** Does one task at a time, and lets only so many wait. */
export class Queue {
  /** The task at work, and those behind it. */
  length = 0;
  private last: Promise<unknown> = Promise.resolve();

  constructor(private readonly mostWaiting: number) {}

  get isFull(): boolean {
    return this.length > this.mostWaiting;
  }

  run<Result>(task: () => Promise<Result>): Promise<Result> {
    this.length++;
    const result = this.last.then(task).finally(() => this.length--);
    this.last = result.catch(() => {});
    return result;
  }
}
