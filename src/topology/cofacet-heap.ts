import { doubled } from './pairs.js';

/** A sum of simplices modulo 2, as a binary heap ordered by value, then key. `settle` cancels repeats at the top. */
export class CofacetHeap {
  private values: Float64Array = new Float64Array(1024);
  private keys: Float64Array = new Float64Array(1024);
  private length = 0;

  get isEmpty(): boolean {
    return this.length === 0;
  }

  get topValue(): number {
    return this.values[0];
  }

  get topKey(): number {
    return this.keys[0];
  }

  clear(): void {
    this.length = 0;
  }

  push(value: number, key: number): void {
    if (this.length === this.values.length) {
      this.values = doubled(this.values);
      this.keys = doubled(this.keys);
    }
    let place = this.length++;
    while (place > 0 && !this.precedes((place - 1) >> 1, value, key)) place = this.move((place - 1) >> 1, place);
    this.values[place] = value;
    this.keys[place] = key;
  }

  /** Cancels pairs until the top occurs once. Returns false if nothing is left. */
  settle(): boolean {
    const { keys } = this;
    while ((this.length > 1 && keys[1] === keys[0]) || (this.length > 2 && keys[2] === keys[0])) {
      this.pop();
      this.pop();
    }
    return this.length > 0;
  }

  pop(): void {
    const { values, keys } = this;
    const value = values[--this.length];
    const key = keys[this.length];
    let place = 0;
    for (let child = 1; child < this.length; child = 2 * place + 1) {
      if (child + 1 < this.length && this.precedes(child + 1, values[child], keys[child])) child++;
      if (!this.precedes(child, value, key)) break;
      place = this.move(child, place);
    }
    values[place] = value;
    keys[place] = key;
  }

  private precedes(place: number, value: number, key: number): boolean {
    return this.values[place] < value || (this.values[place] === value && this.keys[place] <= key);
  }

  /** Returns the place that is now free. */
  private move(from: number, to: number): number {
    this.values[to] = this.values[from];
    this.keys[to] = this.keys[from];
    return from;
  }
}
