import test from 'ava';
import { mean, range } from '../../dist/core/arrays.js';
import { seededRandom } from '../../dist/core/random.js';
import { pValuesAt, stagesOf } from '../../dist/stats/sequential.js';
import { drawsWanted, testFamily } from '../../dist/stats/significance.js';

/** Every way to end, with its chance under the null: that of a binomial whose rate is uniform, by the midpoint rule. */
function endings(planned, rates = 400) {
  const stages = stagesOf(planned);
  const chances = stages.map(({ draws }) => new Float64Array(draws + 1));
  // Squaring puts most of the rates near 0, where the findings are.
  for (const root of range(rates).map((step) => (step + 0.5) / rates)) {
    const [rate, alive] = [root ** 2, new Float64Array(stages.at(-1).draws + 2).fill((2 * root) / rates, 0, 1)];
    for (const [stage, { draws, futile, clear }] of stages.entries()) {
      for (let drawn = stages[stage - 1]?.draws ?? 0; drawn < draws; drawn++)
        for (let count = drawn + 1; count >= 0; count--)
          alive[count] = alive[count] * (1 - rate) + (count > 0 ? alive[count - 1] * rate : 0);
      for (const count of range(draws + 1).filter((own) => own >= futile || own <= clear)) {
        chances[stage][count] += alive[count];
        alive[count] = 0;
      }
    }
  }
  return stages.flatMap(({ draws }, stage) =>
    pValuesAt(draws, planned).map((p, count) => ({ p, chance: chances[stage][count] })),
  );
}

test('under the null, a sequential p-value is at most x no more often than x, whatever was planned', (t) => {
  for (const planned of [19, 30, 98, 99, 100, 150, 199, 500, 999, 1200]) {
    const ends = endings(planned, planned > 200 ? 100 : 200).filter(({ chance }) => chance > 0);
    const shareBelow = (level) => ends.reduce((total, { p, chance }) => total + (p <= level ? chance : 0), 0);
    for (const level of [0.001, 0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.2, 0.5])
      t.true(shareBelow(level) <= 1.01 * level, `${planned} planned: ${shareBelow(level)} at ${level}`);
    t.true(shareBelow(0.05) > 0.03, `${planned} planned: only ${shareBelow(0.05)}`);
  }
});

test('every plan from 99 to 998 leaves some counts to go on with', (t) => {
  const ownStage = (planned) => stagesOf(planned).find(({ draws }) => draws === planned);
  const goesOn = ({ draws, futile, clear }) => clear + 2 <= 0.05 * (draws + 1) && 0.05 * (draws + 1) < futile;
  t.deepEqual(
    range(900)
      .map((more) => ownStage(99 + more))
      .filter((stage) => !goesOn(stage)),
    [],
  );
});

test('a hopeless test stops at 19 draws, a clear one at the plan, and a close one goes on to 999', (t) => {
  const drawsAt = (share) => {
    const drawn = range(999).map((draw) => Number(Math.floor((draw + 1) * share) > Math.floor(draw * share)));
    return testFamily([{ observed: 0.5, drawn }], { planned: 99, studentise: false })[0];
  };
  t.like(drawsAt(0.5), { draws: 19, significant: false });
  t.like(drawsAt(0), { draws: 99, correctedP: 0.01, significant: true });
  t.like(drawsAt(0.04), { draws: 999, significant: true });
  t.like(drawsAt(0.06), { draws: 999, significant: false });
});

test('a family of layers holds the level, on fewer draws than were planned', (t) => {
  const random = seededRandom(0, 'sequential');
  const outcomes = range(300).map(() => {
    const family = range(3).map(() => ({ observed: random(), drawn: [] }));
    for (let wanted = 19; wanted > family[0].drawn.length; wanted = drawsWanted(family, { planned: 99 }))
      for (const { drawn } of family) while (drawn.length < wanted) drawn.push(random());
    return testFamily(family, { planned: 99 });
  });
  const flagged = outcomes.filter((tests) => tests.some(({ significant }) => significant)).length;
  t.true(flagged >= 6 && flagged <= 24, `${flagged} of 300`);
  t.true(mean(outcomes.map(([{ draws }]) => draws)) < 99);
});
