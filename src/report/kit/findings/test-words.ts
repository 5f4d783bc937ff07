/** Each test's words. Every finding on every page is worded from these. */

import type { TestMeasure, TestName } from '../../../analysis/tests.js';
import { betweenClassesWords, lengthWords, probeWords, shapeWords, spreadWords } from './label-words.js';
import { periodWords, trendWords } from './number-words.js';
import { clusterWords, leadingLoopWords, longestLoopWords, orderWords, ringWords } from './shape-words.js';
import { inversionWords, transferWords } from './transfer-words.js';
import type { Wording } from './wording.js';

export const WORDS: { [Name in TestName]: Wording<TestMeasure<Name>> } = {
  trend: trendWords,
  periods: periodWords,
  order: orderWords,
  ring: ringWords,
  leadingLoop: leadingLoopWords('rips'),
  leadingAlphaLoop: leadingLoopWords('alpha'),
  probe: probeWords,
  transfer: transferWords,
  inversion: inversionWords,
  betweenClasses: betweenClassesWords,
  ripsLoop: longestLoopWords('rips'),
  alphaLoop: longestLoopWords('alpha'),
  clusters: clusterWords,
  spread: spreadWords,
  shapeH0: shapeWords('total H0 persistence', 'total H0'),
  shapeRips: shapeWords('Rips’s Betti-1 curve', 'Rips Betti-1'),
  shapeAlpha: shapeWords('Alpha’s Betti-1 curve', 'Alpha Betti-1'),
  length: lengthWords,
};
