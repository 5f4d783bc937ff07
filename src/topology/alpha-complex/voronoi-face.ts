/**
 * Whether some points' Voronoi cells meet, and at what least power, from distances alone (after Carlsson and Carlsson).
 * With the first point as the origin, this is a quadratic programme: the shortest y that has equal power to all of the
 * points, and no less power to any other. Goldfarb and Idnani's dual method solves it on the Gram matrix. Its objective
 * only rises, so it can stop as soon as that passes the limit.
 */

/** Below these shares of a squared length, a constraint counts as met, and as dependent on the active ones. */
const MET = 1e-11;
const DEPENDENT = 1e-11;

export interface WeightedCloud {
  size: number;
  squared: Float64Array;
  /** A point's power at distance d is d² minus its weight. */
  weights: Float64Array;
}

export class VoronoiFace {
  private origin = 0;
  /** The points whose constraints hold with equality. The first `fixed` are the simplex's own, and never leave. */
  private readonly active: Int32Array;
  private count = 0;
  private fixed = 0;
  /** y is minus the sum of the active points' offsets from the origin, each times its multiplier. */
  private readonly multipliers: Float64Array;
  /** The Cholesky factor of those offsets' Gram matrix, row by row without its zeros. */
  private readonly factor: Float64Array;
  /** How each multiplier falls as that of an entering point rises. */
  private readonly shifts: Float64Array;

  /** `lift` is added to every squared distance. No point has more than `rivals`. */
  constructor(
    private readonly cloud: WeightedCloud,
    private readonly lift: number,
    rivals: number,
  ) {
    const most = rivals + 2;
    this.active = new Int32Array(most);
    this.multipliers = new Float64Array(most);
    this.shifts = new Float64Array(most);
    this.factor = new Float64Array((most * (most + 1)) / 2);
  }

  /** Returns infinity if the cells do not meet at a power up to `limit`. Only `rivals` can come between the points. */
  leastPower(simplex: readonly number[], rivals: Int32Array, limit: number): number {
    this.origin = simplex[0];
    this.count = this.fixed = 0;
    for (let place = 1; place < simplex.length; place++) {
      if (!this.enter(simplex[place])) return Infinity;
      this.fixed = this.count;
    }
    // The method ends by itself, unless rounding makes it circle at the optimum.
    for (let round = 0; round < 10 * (rivals.length + 10) && this.power <= limit; round++) {
      const rival = this.nearestRival(rivals);
      if (rival < 0) break;
      if (!this.enter(rival)) return Infinity;
    }
    return this.power <= limit ? this.power : Infinity;
  }

  private get power(): number {
    let squaredLength = 0;
    for (let at = 0; at < this.count; at++) squaredLength -= this.multipliers[at] * this.bound(this.active[at]);
    return squaredLength - this.cloud.weights[this.origin];
  }

  private gram(first: number, second: number): number {
    const { size, squared } = this.cloud;
    const row = this.origin * size;
    const lifts = first === second ? 2 * this.lift : this.lift;
    return (squared[row + first] + squared[row + second] - squared[first * size + second] + lifts) / 2;
  }

  /** The most that y's dot product with a point's offset may be. */
  private bound(point: number): number {
    const { size, squared, weights } = this.cloud;
    return (squared[this.origin * size + point] + this.lift - weights[point] + weights[this.origin]) / 2;
  }

  private violation(point: number): number {
    let product = 0;
    for (let at = 0; at < this.count; at++) product -= this.multipliers[at] * this.gram(this.active[at], point);
    return product - this.bound(point);
  }

  private tolerance(point: number): number {
    return MET * (this.gram(point, point) + Math.abs(this.power) + Math.abs(this.cloud.weights[this.origin]));
  }

  private isActive(point: number): boolean {
    for (let at = 0; at < this.count; at++) if (this.active[at] === point) return true;
    return false;
  }

  /** Returns the point that has the least power to y, if that is less than the simplex's own; else −1. */
  private nearestRival(rivals: Int32Array): number {
    const { active, multipliers, count, origin, lift } = this;
    const { size, squared, weights } = this.cloud;
    // The rivals are ranked by twice their violation, with what they share taken out of the loop.
    let total = 1;
    let shared = weights[origin] + lift;
    for (let at = 0; at < count; at++) {
      total += multipliers[at];
      shared += multipliers[at] * (squared[origin * size + active[at]] + lift);
    }
    let nearest = -1;
    let most = shared;
    for (let place = 0; place < rivals.length; place++) {
      const rival = rivals[place];
      let own = weights[rival] - total * squared[origin * size + rival];
      for (let at = 0; at < count; at++) own += multipliers[at] * squared[active[at] * size + rival];
      if (own <= most || this.isActive(rival)) continue;
      nearest = rival;
      most = own;
    }
    return nearest >= 0 && this.violation(nearest) > this.tolerance(nearest) ? nearest : -1;
  }

  /** Fills a row of the factor for a point, and returns the squared part of its offset that the earlier rows do not span. */
  private factorRow(row: number, point: number): number {
    const { factor, active } = this;
    const start = (row * (row + 1)) / 2;
    let rest = this.gram(point, point);
    for (let column = 0; column < row; column++) {
      const earlier = (column * (column + 1)) / 2;
      let entry = this.gram(active[column], point);
      for (let inner = 0; inner < column; inner++) entry -= factor[start + inner] * factor[earlier + inner];
      factor[start + column] = entry / factor[earlier + column];
      rest -= factor[start + column] * factor[start + column];
    }
    factor[start + row] = Math.sqrt(rest);
    return rest;
  }

  /** Back substitution on the row that `factorRow` has just added. */
  private findShifts(): void {
    const { factor, shifts } = this;
    const { count } = this;
    for (let column = 0; column < count; column++) shifts[column] = factor[(count * (count + 1)) / 2 + column];
    for (let row = count - 1; row >= 0; row--) {
      const start = (row * (row + 1)) / 2;
      shifts[row] /= factor[start + row];
      for (let column = 0; column < row; column++) shifts[column] -= shifts[row] * factor[start + column];
    }
  }

  /** Moves y until a point's constraint holds with equality. Returns false if it never can. */
  private enter(point: number): boolean {
    const { active, multipliers, shifts } = this;
    let violation = this.violation(point);
    let multiplier = 0;
    for (;;) {
      const free = this.factorRow(this.count, point);
      const isDependent = free <= DEPENDENT * this.gram(point, point);
      if (isDependent && multiplier === 0 && Math.abs(violation) <= this.tolerance(point)) return true;
      this.findShifts();
      let step = isDependent ? Infinity : violation / free;
      let leaving = -1;
      for (let at = this.fixed; at < this.count; at++) {
        if (!(shifts[at] > DEPENDENT && multipliers[at] / shifts[at] < step)) continue;
        step = multipliers[at] / shifts[at];
        leaving = at;
      }
      if (step === Infinity) return false;
      for (let at = 0; at < this.count; at++) multipliers[at] -= step * shifts[at];
      multiplier += step;
      if (leaving < 0) {
        active[this.count] = point;
        multipliers[this.count++] = multiplier;
        return true;
      }
      if (!isDependent) violation -= step * free;
      multipliers.copyWithin(leaving, leaving + 1, this.count);
      active.copyWithin(leaving, leaving + 1, this.count--);
      for (let row = leaving; row < this.count; row++) this.factorRow(row, active[row]);
    }
  }
}
