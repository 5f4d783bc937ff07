/** The smallest balls around triangles and tetrahedra, from squared distances alone. Values are squared diameters. */

/** A simplex this close to its largest face takes that face's value, so that rounding invents no bar. */
export const SNAP = 1e-14;

export function triangleBall(first: number, second: number, third: number): number {
  // Comparisons are quicker than Math.max, which must mind NaN and the sign of zero.
  const isFirstLonger = first > second;
  const longer = isFirstLonger ? first : second;
  const shorter = isFirstLonger ? second : first;
  const isThirdLongest = third > longer;
  const isThirdShortest = third < shorter;
  const longest = isThirdLongest ? third : longer;
  const shortest = isThirdShortest ? third : shorter;
  const middle = isThirdLongest ? longer : isThirdShortest ? shorter : third;
  // This order of subtraction is exact when it matters.
  const acuteness = shortest - (longest - middle);
  if (acuteness <= 0) return longest;
  const cosineSquared = (acuteness * acuteness) / (4 * middle * shortest);
  return cosineSquared <= SNAP ? longest : longest / (1 - cosineSquared);
}

/**
 * Returns the ball through the vertices a, b, c and d, or 0 if its centre is not inside them. It is 4 Σ wᵢ wⱼ dᵢⱼ² for
 * the centre's weights w. Any positive weights give a lower bound, so the noise of a flat tetrahedron cannot overshoot.
 */
export function tetrahedronBall(
  squared: Float64Array,
  size: number,
  a: number,
  b: number,
  c: number,
  d: number,
): number {
  const ab = squared[a * size + b];
  const ac = squared[a * size + c];
  const ad = squared[a * size + d];
  const bc = squared[b * size + c];
  const bd = squared[b * size + d];
  const cd = squared[c * size + d];
  // The Gram matrix of the edges from a, its cofactors, and Cramer's rule.
  const dotBC = (ab + ac - bc) / 2;
  const dotBD = (ab + ad - bd) / 2;
  const dotCD = (ac + ad - cd) / 2;
  const cofactorBB = ac * ad - dotCD * dotCD;
  const cofactorBC = dotBD * dotCD - dotBC * ad;
  const cofactorBD = dotBC * dotCD - dotBD * ac;
  const cofactorCD = dotBC * dotBD - ab * dotCD;
  const divisor = 2 * (ab * cofactorBB + dotBC * cofactorBC + dotBD * cofactorBD);
  const weightB = (cofactorBB * ab + cofactorBC * ac + cofactorBD * ad) / divisor;
  const weightC = (cofactorBC * ab + (ab * ad - dotBD * dotBD) * ac + cofactorCD * ad) / divisor;
  const weightD = (cofactorBD * ab + cofactorCD * ac + (ab * ac - dotBC * dotBC) * ad) / divisor;
  const weightA = 1 - weightB - weightC - weightD;
  if (!(weightA > 0 && weightB > 0 && weightC > 0 && weightD > 0)) return 0;
  const fromA = weightA * (weightB * ab + weightC * ac + weightD * ad);
  return 4 * (fromA + weightB * (weightC * bc + weightD * bd) + weightC * weightD * cd);
}

/**
 * A simplex of value `own` has a cofacet of value at most `ball` only at vertices within this reach. The measure is the
 * squared distances to the simplex's vertices, summed with twice the weights of its centre: for an edge, 1 and 1.
 */
export function reach(own: number, ball: number): number {
  const padded = ball * (1 + 1e-12);
  return padded + Math.sqrt(padded * (padded - own));
}

/** Twice the weights of the centre of a triangle's smallest ball. One instance is filled again and again. */
export class TriangleCentre {
  atI = 0.5;
  atJ = 0.5;
  atK = 0.5;
  value = 0.5;

  locate(ij: number, ik: number, jk: number): void {
    let atI = jk * (ij + ik - jk);
    let atJ = ik * (ij + jk - ik);
    let atK = ij * (ik + jk - ij);
    if (!(atI > 0 && atJ > 0 && atK > 0)) {
      // The centre is the middle of the longest edge.
      atI = jk >= ij && jk >= ik ? 0 : 1;
      atJ = atI === 1 && ik >= ij ? 0 : 1;
      atK = 2 - atI - atJ;
    }
    const scale = 2 / (atI + atJ + atK);
    this.atI = atI * scale;
    this.atJ = atJ * scale;
    this.atK = atK * scale;
    this.value = this.atI * (this.atJ * ij + this.atK * ik) + this.atJ * this.atK * jk;
  }
}
