/** The diagrams of a file, with what is measured on them. */

import { access } from 'node:fs/promises';
import { UserError } from '../core/errors.js';
import type { Matrix } from '../core/matrix.js';
import { hdf5Place } from '../data/hdf5-cloud.js';
import { atPath } from '../io/files.js';
import type { Diagram } from '../topology/diagram.js';
import type { DiagramDistance } from '../topology/measures/matching.js';
import { bettiNumbers, type DiagramMeasures, measureDiagram } from '../topology/measures/summary.js';
import { evenSteps } from '../topology/measures/vectors.js';
import { requireDevice } from './devices/choose.js';
import {
  bottleneckDistance,
  persistenceImage,
  persistenceLandscape,
  spanOf,
  wassersteinDistance,
} from './diagram-measures.js';
import { diagramsOfFile, type FileDiagrams } from './file/diagrams.js';
import { requireOutput, saveHomology } from './file/save.js';
import { flagOf, parseOptions } from './options.js';
import { type FileHomologyOptions, fileHomologySchema, type ParsedFileOptions } from './topology-options.js';

/** Lists are indexed by dimension. */
export interface FileHomologyResult extends FileDiagrams {
  measures: DiagramMeasures[];
  /** Betti numbers at each of the `diameters`, if any were asked for. */
  betti?: { diameters: number[]; counts: number[][] };
  /** To the diagrams of `against`. */
  distances?: { bottleneck: DiagramDistance; wasserstein: DiagramDistance }[];
  vectors?: { diameters: number[]; byDimension: { betti: number[]; landscape: Matrix; image: Matrix }[] };
  /** The path of `out`. */
  file?: string;
}

function vectorsOf(diagrams: Diagram[], { resolution, extent }: ParsedFileOptions): FileHomologyResult['vectors'] {
  const [from, to] = spanOf(diagrams);
  const range: [number, number] = [from, extent ?? to];
  const diameters = evenSteps(range, resolution);
  const byDimension = diagrams.map((diagram) => ({
    betti: bettiNumbers(diagram, diameters),
    landscape: persistenceLandscape(diagram, { range, resolution }).heights,
    image: persistenceImage(diagram, { births: range, resolution }).pixels,
  }));
  return { diameters, byDimension };
}

async function distancesTo(
  path: string,
  own: FileDiagrams,
  options: ParsedFileOptions,
): Promise<FileHomologyResult['distances']> {
  const { order, norm } = options;
  const other = await diagramsOfFile(path, {
    ...options,
    maxDim: own.diagrams.length - 1,
    cycles: 0,
    simplices: false,
    out: undefined,
  });
  if (other.unit !== own.unit)
    throw new UserError(
      `${path} has values in the unit "${other.unit}", not "${own.unit}". Compare diagrams of one kind.`,
    );
  return own.diagrams.map((diagram, dimension) => ({
    bottleneck: bottleneckDistance(diagram, other.diagrams[dimension]),
    wasserstein: wassersteinDistance(diagram, other.diagrams[dimension], { order, norm }),
  }));
}

const CLOUD_OPTIONS = ['complex', 'metric', 'sample', 'input', 'explicit', 'weights', 'cycles', 'simplices'] as const;

/** A flag that would change nothing is more likely a mistake than meant. */
function refuseIdle(given: FileHomologyOptions, names: readonly (keyof FileHomologyOptions)[], reason: string): void {
  const idle = names.find((name) => given[name] !== undefined);
  if (idle) throw new UserError(`${flagOf(idle)} ${reason}.`);
}

function requireSenseOf(given: FileHomologyOptions): void {
  const { against, vectors, threshold = Infinity, diameters = [], extent = -Infinity } = given;
  if (!against) refuseIdle(given, ['order', 'norm'], 'applies to distances. Add --against');
  if (!vectors) refuseIdle(given, ['resolution', 'extent'], 'applies to vectors. Add --vectors');
  if (Math.max(extent, ...diameters) > threshold)
    throw new UserError(`Nothing is known past --threshold ${threshold}. Raise it, or lower --diameters or --extent.`);
}

export async function homologyOfFile(given: FileHomologyOptions): Promise<FileHomologyResult> {
  const options = parseOptions(fileHomologySchema, given);
  const { diameters, against, out } = options;
  requireSenseOf(given);
  await requireDevice(options);
  if (out) await requireOutput(out, options.force, options.vectors);
  if (against) await atPath(against, () => access(hdf5Place(against)?.file ?? against));
  const found = await diagramsOfFile(options.file, options);
  const { diagrams } = found;
  if (found.input === 'diagrams' && !against)
    refuseIdle(given, CLOUD_OPTIONS, 'does not apply to saved diagrams. Leave it out');
  const result: FileHomologyResult = {
    ...found,
    measures: diagrams.map(measureDiagram),
    ...(diameters && { betti: { diameters, counts: diagrams.map((diagram) => bettiNumbers(diagram, diameters)) } }),
    ...(options.vectors && { vectors: vectorsOf(diagrams, options) }),
    file: out,
  };
  if (out) await saveHomology(out, result);
  return against ? { ...result, distances: await distancesTo(against, found, options) } : result;
}
