// A vector is the address of its first number.

export function entry(vector: usize, at: usize): f64 {
  return load<f64>(vector + 8 * at);
}

export function setEntry(vector: usize, at: usize, value: f64): void {
  store<f64>(vector + 8 * at, value);
}

export function dot(left: usize, right: usize, length: usize): f64 {
  let first = f64x2.splat(0);
  let second = first;
  let at: usize = 0;
  for (; at + 4 <= length; at += 4) {
    first = f64x2.add(first, f64x2.mul(v128.load(left + 8 * at), v128.load(right + 8 * at)));
    second = f64x2.add(second, f64x2.mul(v128.load(left + 8 * at, 16), v128.load(right + 8 * at, 16)));
  }
  const sums = f64x2.add(first, second);
  let total = f64x2.extract_lane(sums, 0) + f64x2.extract_lane(sums, 1);
  for (; at < length; at++) total += entry(left, at) * entry(right, at);
  return total;
}

export function addMultiple(vector: usize, factor: f64, other: usize, length: usize): void {
  const factors = f64x2.splat(factor);
  let at: usize = 0;
  for (; at + 2 <= length; at += 2)
    v128.store(vector + 8 * at, f64x2.add(v128.load(vector + 8 * at), f64x2.mul(factors, v128.load(other + 8 * at))));
  if (at < length) setEntry(vector, at, entry(vector, at) + factor * entry(other, at));
}

export function divide(source: usize, divisor: f64, target: usize, length: usize): void {
  for (let at: usize = 0; at < length; at++) setEntry(target, at, entry(source, at) / divisor);
}
