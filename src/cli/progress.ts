/** Notes and progress bars, on standard error. */
import { SingleBar } from 'cli-progress';
import type { ProgressEvent, ProgressListener } from '../core/progress.js';
import { duration, printable } from './terminal.js';

type Step = Extract<ProgressEvent, { kind: 'progress' }>;

/** How often a log file, which cannot redraw a line, gets a new one. */
const LOG_INTERVAL_MS = 15_000;

function amount({ unit, done, total }: Step): string {
  if (unit === 'bytes') return `${Math.round(done / 1e6)}/${Math.round(total / 1e6)} MB`;
  return `${done.toLocaleString('en-US')}/${total.toLocaleString('en-US')} ${unit}`;
}

/** The pace counts only this process's work, not that of an earlier one which it resumed. */
function timing({ done, total }: Step, first: Step, seconds: number): string {
  if (done >= total) return `in ${duration(seconds)}`;
  return done > first.done ? `${duration((seconds * (total - done)) / (done - first.done))} left` : '';
}

export class ProgressDisplay {
  private current: { bar: SingleBar; first: Step; started: number } | undefined;

  readonly listener: ProgressListener = (event) => {
    if (event.kind === 'progress') {
      this.advance(event);
    } else {
      this.close();
      console.error(printable(event.message));
    }
  };

  close(): void {
    this.current?.bar.stop();
    this.current = undefined;
  }

  private advance(step: Step): void {
    if (this.current?.first.task !== step.task) this.close();
    if (!this.current && step.done >= step.total) return;
    if (this.current) {
      const { bar, first, started } = this.current;
      bar.update(step.done, {
        amount: amount(step),
        timing: timing(step, first, (performance.now() - started) / 1000),
      });
    } else {
      const bar = new SingleBar({
        format: `${step.task.padEnd(8)} [{bar}] {amount}  {timing}`,
        barsize: 24,
        linewrap: true,
        noTTYOutput: true,
        notTTYSchedule: LOG_INTERVAL_MS,
      });
      bar.start(step.total, step.done, { amount: amount(step), timing: '' });
      this.current = { bar, first: step, started: performance.now() };
    }
    if (step.done >= step.total) this.close();
  }
}
