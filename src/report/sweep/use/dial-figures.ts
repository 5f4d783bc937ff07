/** Draws what one text's answers do as its place on a ring is turned. The page's script draws the dial, and the file has all turns. */
import { maximum, range } from '../../../core/arrays.js';
import { shortened } from '../../../core/words.js';
import type { RingUse } from '../../../intervene/results.js';
import { type Chart, chart, ofKind } from '../../kit/chart.js';
import { ALPHA_BLUE, NEUTRAL, RIPS_ORANGE } from '../../kit/style.js';
import { distinctNames } from '../../kit/text-width.js';

/** The ring's values in their order, and one text's answers at each turn. */
export type PageDial = Pick<RingUse, 'cycle'> & Omit<RingUse['dial'], 'id'>;

const SIZE = 330;
const RADIUS = 105;
const MOST_NAMES = 24;

/** Gives the place on the cycle after so many of the dial's turns, in steps from its first value. */
function placeAfter({ cycle, value, layers }: PageDial, turn: number): number {
  return (cycle.indexOf(value) + (turn * cycle.length) / Object.values(layers)[0].length) % cycle.length;
}

export function turnName(dial: PageDial, turn: number): string {
  const [place, { cycle }] = [placeAfter(dial, turn), dial];
  const [before, after] = [Math.floor, Math.ceil].map((round) => shortened(cycle[round(place) % cycle.length], 30));
  return before === after ? before : `between ${before} and ${after}`;
}

/** Sets names round a circle, clockwise from the top, each with a wedge whose area is its share. */
function roseChart(
  name: string,
  title: string,
  names: readonly string[],
  shares: readonly number[],
  hand?: number,
): Chart {
  const angleOf = (place: number): number => (2 * Math.PI * place) / names.length;
  const at = (place: number, radius: number): object => ({
    _x: SIZE / 2 + radius * Math.sin(angleOf(place)),
    _y: SIZE / 2 - radius * Math.cos(angleOf(place)),
  });
  const every = Math.ceil(names.length / MOST_NAMES);
  const values = [
    ...distinctNames(names, 66).map((short, place) => ({
      ...{ kind: 'value', name: names[place], probability: shares[place] ?? null },
      ...{ _from: angleOf(place - 0.5), _to: angleOf(place + 0.5), _radius: RADIUS * Math.sqrt(shares[place] ?? 0) },
      ...{ _name: place % every === 0 ? short : '', ...at(place, RADIUS + 31) },
    })),
    ...(hand === undefined ? [] : [{ kind: 'hand', place: hand, ...at(hand, RADIUS) }]),
  ];
  const pixels = (field: string) => ({ field, type: 'quantitative', scale: null }) as const;
  const position = { x: pixels('_x'), y: pixels('_y') };
  return chart(name, title, {
    ...{ width: SIZE, height: SIZE, title, data: { values } },
    layer: [
      {
        transform: ofKind('value'),
        mark: { type: 'arc', radius: RADIUS, fill: '#f6f6f6', stroke: '#dddddd' },
        encoding: { theta: pixels('_from'), theta2: { field: '_to' } },
      },
      {
        transform: ofKind('value'),
        mark: { type: 'arc', fill: ALPHA_BLUE, stroke: 'white' },
        encoding: { theta: pixels('_from'), theta2: { field: '_to' }, radius: pixels('_radius') },
      },
      {
        transform: ofKind('value'),
        mark: { type: 'text', fontSize: 11 },
        encoding: { ...position, text: { field: '_name' } },
      },
      {
        transform: ofKind('hand'),
        mark: { type: 'rule', color: RIPS_ORANGE, strokeWidth: 4, strokeCap: 'round' },
        encoding: { ...position, x2: { value: SIZE / 2 }, y2: { value: SIZE / 2 } },
      },
    ],
  });
}

export function dialCharts(name: string, dial: PageDial, layer: string, turn: number): [Chart, Chart] {
  const chances = dial.layers[layer][turn];
  const likeliest = chances.indexOf(maximum(chances));
  const answer = `The answer is ${shortened(dial.answers[likeliest], 24)} (${chances[likeliest].toFixed(2)})`;
  return [
    roseChart(`${name}-dial`, `The ring at layer ${layer}`, dial.cycle, [], placeAfter(dial, turn)),
    roseChart(`${name}-dial-answers`, answer, dial.answers, chances),
  ];
}

/** Shows the turns that stop at a value. */
export function turnsChart(name: string, dial: PageDial, layer: string): Chart {
  const { cycle, answers, layers } = dial;
  const values = range(layers[layer].length)
    .filter((turn) => Number.isInteger(placeAfter(dial, turn)))
    .flatMap((turn) =>
      answers.map((answer, place) => ({
        ...{ layer, turnedTo: cycle[placeAfter(dial, turn)], answer },
        probability: layers[layer][turn][place],
      })),
    );
  const axis = { labelLimit: 70, labelFontSize: 10, labelOverlap: true, labelSeparation: 0 };
  const title = `One text’s answers as layer ${layer} is turned`;
  return chart(`${name}-turns`, title, {
    ...{ width: 220, height: 200, title, data: { values } },
    mark: 'rect',
    encoding: {
      x: {
        field: 'turnedTo',
        type: 'ordinal',
        title: 'Turned to',
        scale: { domain: cycle },
        axis: { ...axis, labelAngle: -90 },
      },
      y: { field: 'answer', type: 'ordinal', title: 'Answer', scale: { domain: answers.toReversed() }, axis },
      color: {
        ...{ field: 'probability', type: 'quantitative', title: 'Probability' },
        scale: { domain: [0, 1], range: ['#ffffff', ALPHA_BLUE], interpolate: 'rgb' },
        legend: { orient: 'right', gradientLength: 120, titleColor: NEUTRAL },
      },
    },
  });
}
