// The kinds of noise that the tests are calibrated on. Some have the spectrum of a real layer.
import { EigenvalueDecomposition } from 'ml-matrix';
import { centred, rowProducts } from '../dist/core/matrix.js';
import { anisotropic, fallingDeviations, layerNormed, studentT } from '../test/support/noise.js';
import { rowsOf } from '../test/support/numbers.js';

function spectrumOf(states, width) {
  const offsets = centred(states);
  const { realEigenvalues } = new EigenvalueDecomposition(rowsOf(rowProducts(offsets, offsets)), {
    assumeSymmetric: true,
  });
  return realEigenvalues
    .sort((a, b) => b - a)
    .slice(0, width)
    .map((value) => Math.sqrt(value / states.rows));
}

export async function noisesOf(run, points, width) {
  const gaussianNoise = (random) => anisotropic(points, fallingDeviations(width), random);
  const noises = {
    'Anisotropic Gaussian': gaussianNoise,
    'After layer norm': (random) => layerNormed(gaussianNoise(random)),
    'Student-t': (random) => studentT(gaussianNoise(random), random),
    // Like two texts on one subject.
    'Gaussian in close pairs': (random) => {
      const [centres, offsets] = [gaussianNoise(random), gaussianNoise(random)];
      return offsets.map((offset, row) => offset.map((value, axis) => centres[row >> 1][axis] + 0.7 * value));
    },
  };
  for (const layer of ['01', '04', '08', '12']) {
    const deviations = spectrumOf(await run.states(layer), width);
    noises[`Spectrum of layer ${layer}`] = (random) => anisotropic(points, deviations, random);
  }
  return noises;
}
