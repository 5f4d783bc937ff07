/** Declares the results of a sweep of checkpoints, and tests from which step on something holds. */
import type { Measures } from '../results.js';
import type { TestMeasure, TestName } from '../tests.js';

/** One layer at one step. Lengths are in its mean distances. */
export interface TrajectoryCell extends Pick<Measures, TestMeasure> {
  layer: string;
  /** The two clusters that merge at the end of `clusterGap` have this many texts. */
  smallerCluster?: number;
  largerCluster?: number;
  /** The commonest label of the smaller cluster, and how many of its texts have that. */
  clusterLabel?: string;
  clusterLabelTexts?: number;
  totalH0?: number;
  /** Linear CKA with the same layer at the first step. */
  ckaWithStart?: number;
  /** The verdict of each test that ran, corrected across the layers of this step. */
  significant: Partial<Record<TestName, boolean>>;
  /** Those of the opening tests, corrected for each other too. */
  claimed?: Partial<Record<TestName, boolean>>;
}

export type CellMeasure = Exclude<keyof TrajectoryCell, 'layer' | 'clusterLabel' | 'significant' | 'claimed'>;

export interface TrajectoryStep {
  step: number;
  /** Layers that are one point are left out. */
  layers: TrajectoryCell[];
}

export function layersPassing({ layers }: TrajectoryStep, test: TestName): TrajectoryCell[] {
  return layers.filter(({ significant, claimed }) => claimed?.[test] ?? significant[test]);
}

/**
 * Gives the position of the step from which on some layer always passes a test. The steps are tested from the last one
 * back, and only while they pass. Such a fixed sequence keeps the level over all steps, with no further correction.
 */
export function onsetOf(steps: readonly TrajectoryStep[], test: TestName): number | undefined {
  const onset = steps.findLastIndex((step) => layersPassing(step, test).length === 0) + 1;
  return onset < steps.length ? onset : undefined;
}
