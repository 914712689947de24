import { expect, test } from 'vitest';

import { leadingBars, viewBars } from './views';

const bar = (value, difference, rows) => ({
  attribute: 'a',
  pattern: { a: value },
  difference,
  count: rows.length,
  rows,
});
const bars = [bar('x', 0.5, [1]), bar('y', 0.1, [2, 3, 4]), bar('z', -0.6, [5, 6])];
const views = { label: 'yes', count: 6, attributes: [], items: bars, rules: bars };
const leading = (view) =>
  leadingBars(viewBars(views, view), view, 2).map(({ label, note }) => `${label}: ${note}`);

test('a short item view keeps the longest bars of both signs', () => {
  expect(leading('items')).toEqual(['a = x: 1 row', 'a = z: 2 rows']);
});

test('a rule seen once does not crowd out the common ones', () => {
  expect(leading('rules')).toEqual(['a = y: 3 rows', 'a = z: 2 rows']);
});
