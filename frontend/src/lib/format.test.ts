import { expect, test } from 'vitest';

import { formatBytes, formatCell, formatNumber, formatPattern, formatSigned } from './format';

test('a number keeps its leading digits, however large or small', () => {
  const shown = [0.000012, 0.03456, 12.3456, 1234567.8, -0, null].map(formatNumber);
  expect(shown).toEqual(['1.2e-5', '0.0346', '12.35', '1,234,568', '0', '–']);
});

test('a value that rounds to zero has no sign', () => {
  const shown = [-0.001, 0.25, -0.25].map((x) => formatSigned(x, (size) => size.toFixed(2)));
  expect(shown).toEqual(['0.00', '+0.25', '−0.25']);
});

test('a cell loses float noise and nothing else', () => {
  const shown = [0.1 + 0.2, 9007199254740991, '01234', false].map(formatCell);
  expect(shown).toEqual(['0.3', '9007199254740991', '01234', 'false']);
});

test('a pattern reads as conditions', () => {
  const pattern = { age: '≤24', stay: '(7, 93]', tag: '<b>', sex: '(missing)' };
  expect(formatPattern(pattern)).toBe('age ≤24, stay in (7, 93], tag = <b>, sex = (missing)');
});

test('sizes are in decimal units', () => {
  expect([0, 1500, 2e9].map(formatBytes)).toEqual(['0 bytes', '1.5 kB', '2 GB']);
});
