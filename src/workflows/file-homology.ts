/** The diagrams of a file of points or distances. */
import { readCloud } from '../data/cloud.js';
import type { Complex } from '../topology/diagram.js';
import { bettiNumbers, type DiagramMeasures, measureDiagram } from '../topology/measures.js';
import { type Persistence, persistence } from '../topology/persistence.js';
import { type FileHomologyOptions, fileHomologySchema, parseOptions } from './options.js';

export interface FileHomologyResult extends Persistence {
  complex: Complex;
  input: 'points' | 'distances';
  points: number;
  /** How many coordinates a point has; null for distances. */
  dimensions: number | null;
  /** Indexed by dimension. */
  measures: DiagramMeasures[];
  /** Betti numbers by dimension at each of the `diameters`, if any were asked for. */
  betti?: { diameters: number[]; counts: number[][] };
}

export async function homologyOfFile(given: FileHomologyOptions): Promise<FileHomologyResult> {
  const options = parseOptions(fileHomologySchema, given);
  const { complex, maxDim, diameters } = options;
  const { kind, matrix } = await readCloud(options.file, options, options.onProgress);
  const { diagrams, scale } = persistence(matrix, { complex, maxDim, input: kind });
  return {
    complex,
    input: kind,
    points: matrix.rows,
    dimensions: kind === 'points' ? matrix.columns : null,
    scale,
    measures: diagrams.map(measureDiagram),
    ...(diameters && { betti: { diameters, counts: diagrams.map((diagram) => bettiNumbers(diagram, diameters)) } }),
    diagrams,
  };
}
