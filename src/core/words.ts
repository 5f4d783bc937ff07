/** Small helpers for messages. */

/** `counted(1200, 'text')` is "1,200 texts". */
export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
}

/** A user's value in quotes, short and on one line. */
export function quoted(value: string): string {
  return JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}…` : value);
}

export function quotedList(values: readonly string[], most = 12): string {
  const shown = values.slice(0, most).map(quoted).join(', ');
  return values.length > most ? `${shown} and ${values.length - most} more` : shown;
}

/** A number to a few significant digits, or a dash where it is undefined. */
export function rounded(value: number | null, digits = 3): string {
  if (value === null) return '–';
  if (Math.abs(value) >= 10 ** digits && Math.abs(value) < 1e9) return Math.round(value).toLocaleString('en-US');
  return value === 0 ? '0' : value.toPrecision(digits);
}

export function percent(share: number | null): string {
  return share === null ? '–' : `${(100 * share).toFixed(1)}%`;
}
