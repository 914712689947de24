import { expect, test } from 'vitest';

import { measureOf, verdict } from './measure';

const words = { title: '', description: '' };
const accuracy = measureOf({ ...words, name: 'accuracy', is_rate: true, higher_is: 'better' }, {});
const MEAN = { ...words, name: 'mean', is_rate: false, higher_is: null };

test('rates read as percentages, and their gaps as points', () => {
  expect(accuracy.value(0.308)).toBe('30.8%');
  expect([0.2197, -0.00607, 0.00004, 0, 1e-17, null].map(accuracy.gap)).toEqual([
    '+22.0 pp',
    '−0.61 pp',
    '+0.0040 pp',
    '0.0 pp',
    '0.0 pp',
    '–',
  ]);
});

test('a mean keeps its units, except that of a top k, which is a share', () => {
  expect(measureOf(MEAN, { score: 'grade' }).gap(-1.0257)).toBe('−1.026');
  const top = measureOf(MEAN, { score: 'grade', ranking: { valuation: 'top_k', k: 50 } });
  expect([top.title, top.value(0.25)]).toEqual(['share in the top 50', '25.0%']);
});

test('a gap is called worse only where the metric has a direction', () => {
  expect([verdict(accuracy, -0.1), verdict(accuracy, 0.1)]).toEqual(['worse', 'better']);
  expect(verdict(measureOf(MEAN, { score: 'grade' }), -1)).toBe('lower');
});
