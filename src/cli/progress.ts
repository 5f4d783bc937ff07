/** Notes and progress bars, on standard error. */
import { SingleBar } from 'cli-progress';
import { printable } from '../commands/terminal.js';
import type { ProgressEvent, ProgressListener } from '../core/progress.js';
import { duration } from '../core/words.js';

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

/** Where a task's progress is shown. */
interface Meter {
  show(step: Step, status: string): void;
  stop(): void;
}

function terminalBar({ task, done, total }: Step): Meter {
  const bar = new SingleBar({ format: `${task.padEnd(8)} [{bar}] {status}`, barsize: 16, linewrap: true });
  bar.start(total, done, { status: '' });
  return { show: (step, status) => bar.update(step.done, { status }), stop: () => bar.stop() };
}

function logLines(): Meter {
  let lastShown = -Infinity;
  return {
    show({ task, done, total }, status) {
      if (done < total && performance.now() - lastShown < LOG_INTERVAL_MS) return;
      lastShown = performance.now();
      console.error(`${task}: ${status}`.trim());
    },
    stop() {},
  };
}

export class ProgressDisplay {
  private current: { meter: Meter; first: Step; started: number } | undefined;

  readonly listener: ProgressListener = (event) => {
    if (event.kind === 'progress') {
      this.advance(event);
    } else {
      this.close();
      console.error(printable(event.message));
    }
  };

  close(): void {
    this.current?.meter.stop();
    this.current = undefined;
  }

  private advance(step: Step): void {
    if (this.current?.first.task !== step.task) this.close();
    if (!this.current && step.done >= step.total) return;
    this.current ??= {
      meter: process.stderr.isTTY ? terminalBar(step) : logLines(),
      first: step,
      started: performance.now(),
    };
    const { meter, first, started } = this.current;
    meter.show(
      step,
      [amount(step), timing(step, first, (performance.now() - started) / 1000), step.detail].filter(Boolean).join('  '),
    );
    if (step.done >= step.total) this.close();
  }
}
