import { expect, test } from 'vitest';

import { currentCuts, histogramAxis, nextCut, tidyCuts, withCuts } from './cuts';

const age = { edges: [0, 50, 100], counts: [3, 4], values: [], whole: true, default_cuts: [50] };

test('typed cuts are sorted, and blanks and repeats dropped', () => {
  expect(tidyCuts([44, '', '-', '24.', 44, 0])).toEqual([0, 24, 44]);
});

test.each(['age', '__proto__', 'constructor'])('cuts of %s can be set and reset', (name) => {
  const column = { ...age, name };
  const sent = JSON.parse(JSON.stringify(withCuts({}, name, [10])));
  expect(currentCuts(sent, column)).toEqual([10]);
  expect(currentCuts(withCuts(sent, name, null), column)).toEqual([50]);
});

test('a dragged cut lands on a round value within the column', () => {
  const share = { ...age, edges: [0, 0.5, 1], whole: false };
  expect([-1, 0.333, 2].map(histogramAxis(age).valueAt)).toEqual([0, 33, 100]);
  expect(histogramAxis(share).valueAt(0.2874)).toBe(0.29);
});

test('a new cut halves the widest bin', () => {
  expect(nextCut(age, [10, 20])).toBe(60);
});
