/** Distances between diagrams, and diagrams as vectors. */

import { maximum } from '../../core/arrays.js';
import { UserError } from '../../core/errors.js';
import type { Matrix } from '../../core/matrix.js';
import { parseOptions } from '../../core/options.js';
import { type Diagram, lastDeath } from '../../topology/diagram.js';
import { bottleneck } from '../../topology/measures/bottleneck.js';
import { type DiagramDistance, finiteBars } from '../../topology/measures/matching.js';
import * as summary from '../../topology/measures/summary.js';
import { type Bounds, evenSteps, imageOf, landscapeOf } from '../../topology/measures/vectors.js';
import { wasserstein } from '../../topology/measures/wasserstein.js';
import {
  type ImageOptions,
  imageSchema,
  type LandscapeOptions,
  landscapeSchema,
  type WassersteinOptions,
  wassersteinSchema,
} from './options.js';

/** A diagram, or its bars as pairs. As in JSON, null is a death that never comes. */
export type Bars = Diagram | readonly (readonly (number | null)[])[];

function diagramOf(bars: Bars): Diagram {
  const isPairs = Array.isArray(bars) && bars.every((bar) => bar?.length === 2);
  const diagram = isPairs
    ? Float64Array.from(bars.flatMap(([birth, death]) => [birth ?? Number.NaN, death ?? Infinity]))
    : bars;
  if (!(diagram instanceof Float64Array) || diagram.length % 2 !== 0)
    throw new UserError("A diagram must be one dimension's bars: a Float64Array, or a list of [birth, death] pairs.");
  const odd = diagram.findIndex((value, at) => (at % 2 === 0 ? !Number.isFinite(value) : !(value >= diagram[at - 1])));
  if (odd >= 0) throw new UserError(`Bar ${(odd >> 1) + 1} needs a finite birth, and a death that is not before it.`);
  return diagram;
}

/** The range runs from 0, or from the first birth if that is negative, to the last finite value. */
export function boundsOf(diagrams: readonly Diagram[]): Bounds {
  const from = -maximum([0, ...diagrams.map((diagram) => maximum(diagram.map((value) => -value)))]) + 0;
  const to = lastDeath(diagrams);
  return [from, to > from ? to : from + 1];
}

export function measureDiagram(bars: Bars): summary.DiagramMeasures {
  return summary.diagramMeasures(diagramOf(bars));
}

/** How many bars are alive at each diameter: born at or before it, and dying after it. */
export function bettiNumbers(bars: Bars, diameters: readonly number[]): number[] {
  return summary.bettiCounts(diagramOf(bars), diameters);
}

export function bottleneckDistance(first: Bars, second: Bars): DiagramDistance {
  return bottleneck(diagramOf(first), diagramOf(second));
}

export function wassersteinDistance(first: Bars, second: Bars, options: WassersteinOptions = {}): DiagramDistance {
  return wasserstein(diagramOf(first), diagramOf(second), parseOptions(wassersteinSchema, options));
}

export interface Landscape {
  diameters: number[];
  /** [levels, diameters] */
  heights: Matrix;
}

export function persistenceLandscape(bars: Bars, options: LandscapeOptions = {}): Landscape {
  const diagram = diagramOf(bars);
  const { range = boundsOf([diagram]), resolution, levels } = parseOptions(landscapeSchema, options);
  const diameters = evenSteps(range, resolution);
  return { diameters, heights: landscapeOf(diagram, diameters, levels) };
}

export interface PersistenceImage {
  births: Bounds;
  lifetimes: Bounds;
  /** [births, lifetimes] */
  pixels: Matrix;
}

export function persistenceImage(bars: Bars, given: ImageOptions = {}): PersistenceImage {
  const diagram = finiteBars(diagramOf(bars));
  const options = parseOptions(imageSchema, given);
  const { resolution: pixels, births = boundsOf([diagram]), lifetimes = [0, births[1] - births[0]] } = options;
  const sigma = options.sigma ?? (lifetimes[1] - lifetimes[0]) / pixels;
  const alongBirths = { range: births, pixels, sigma: options.birthSigma ?? sigma };
  return { births, lifetimes, pixels: imageOf(diagram, alongBirths, { range: lifetimes, pixels, sigma }) };
}
