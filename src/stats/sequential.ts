/**
 * Says when a Monte Carlo test has drawn enough (after Besag and Clifford, 1991). It stops early where so many draws reach
 * the observed value that no finding is in sight, stops at the planned number where hardly any do, and otherwise goes on.
 */

interface Stage {
  draws: number;
  /** The test ends here if at least `futile` draws reach the observed value, or at most `clear`. */
  futile: number;
  clear: number;
}

/** Each p-value at which a stage gives up is below that of the stage before, which keeps all of them valid. */
const STAGES: Stage[] = [
  { draws: 19, futile: 4, clear: -1 },
  { draws: 39, futile: 6, clear: -1 },
  { draws: 59, futile: 7, clear: -1 },
  { draws: 99, futile: 9, clear: 1 },
  { draws: 199, futile: 16, clear: 4 },
  { draws: 399, futile: 28, clear: 12 },
  { draws: 999, futile: 60, clear: -1 },
];
/** Whoever plans fewer draws than this wants speed, so no more are made. */
const FEWEST_EXTENDED = 99;

/** No finding is made before the planned number, so that its p-value can be as small as the plan allows. A close test goes on to `most`. */
export function stagesOf(planned: number, most = planned < FEWEST_EXTENDED ? planned : Infinity): Stage[] {
  const early = STAGES.filter(({ draws }) => draws < planned && draws < 999).map((stage) => ({ ...stage, clear: -1 }));
  const later = STAGES.filter(({ draws }) => draws > planned && draws <= most);
  // A planned number between two stages takes the shares of the one before.
  const { draws, clear } = STAGES.findLast((stage) => stage.draws <= planned) ?? STAGES[0];
  const own = STAGES.find((stage) => stage.draws === planned) ?? {
    draws: planned,
    futile: Math.ceil(((later[0]?.futile + 1) * (planned + 1)) / (later[0]?.draws + 1)),
    clear: Math.floor(((clear + 1) * (planned + 1)) / (draws + 1)) - 1,
  };
  const stages = [...early, { ...own, clear: Math.max(0, own.clear) }, ...later];
  // The last stage ends every test.
  return stages.with(-1, { draws: later.at(-1)?.draws ?? planned, futile: 0, clear: -1 });
}

/**
 * Gives the p-value for each count of draws that reach the observed value, at the stage with this many. It is the chance under
 * the null of an earlier finding, or else of at most that count, and the counts follow Pólya's urn. Before any stage that can
 * make a finding, it is the usual (count + 1) / (draws + 1).
 */
export function pValuesAt(draws: number, planned = draws, most?: number): number[] {
  const clearing = stagesOf(planned, most).filter((stage) => stage.draws < draws && stage.clear >= 0);
  if (clearing.length === 0) return Array.from({ length: draws + 1 }, (_, count) => (count + 1) / (draws + 1));
  const chances = new Float64Array(draws + 2).fill(1, 0, 1);
  let spent = 0;
  for (let drawn = 0; drawn < draws; drawn++) {
    for (let count = 0; count <= (clearing.find((stage) => stage.draws === drawn)?.clear ?? -1); count++) {
      spent += chances[count];
      chances[count] = 0;
    }
    for (let count = drawn; count >= 0; count--) {
      const reaches = (chances[count] * (count + 1)) / (drawn + 2);
      chances[count + 1] += reaches;
      chances[count] -= reaches;
    }
  }
  return Array.from(chances.subarray(0, draws + 1), (chance) => {
    spent += chance;
    return Math.min(1, spent);
  });
}
