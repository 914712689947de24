import { expect, test } from 'vitest';

import { controlFor, sliderStep, typicalValue, withEdit } from './fields';
import { isComparisons, isEdits } from './selection';

const column = (kind, values, rest = {}) => ({
  kind,
  values,
  distinct: values.length,
  edges: [],
  whole: true,
  ...rest,
});

test.each([
  ['buttons', column('category', ['True', 'False'])],
  ['buttons', column('number', ['1', '2', '3'])],
  ['slider', column('number', ['0.5', '1.5'], { whole: false })],
  ['slider', column('number', [], { distinct: 70 })],
  ['list', column('category', ['asymptomatic', 'typical angina'])],
  ['text', column('category', ['a', 'b'], { distinct: 900 })],
  ['date', column('date', ['2024-01-31'])],
  ['text', column('date', ['2024-01-31 10:30:00'])],
])('%s suits %j', (control, given) => expect(controlFor(given)).toBe(control));

test('a slider takes round steps, and whole ones for whole numbers', () => {
  expect(sliderStep({ minimum: 0, maximum: 6.2, whole: false })).toBe(0.01);
  expect(sliderStep({ minimum: 17, maximum: 90, whole: true })).toBe(1);
});

test('a typical value is the commonest, or the median of the histogram', () => {
  expect(typicalValue(column('category', ['a', 'b'], { counts: [2, 5] }))).toBe('b');
  const histogram = { edges: [0, 10, 20, 30], counts: [2, 6, 2], minimum: 0, maximum: 30 };
  expect(typicalValue(column('number', [], histogram))).toBe('15');
});

test('going back to the original value is no edit, but a missing value is one', () => {
  expect(withEdit([['age', '31']], 'age', '30', 30)).toEqual([]);
  expect(withEdit([['owner', 'False']], 'owner', 'True', true)).toEqual([]);
  expect(withEdit([], 'age', null, 30)).toEqual([['age', null]]);
  expect(withEdit([], 'age', null, undefined)).toEqual([['age', null]]);
});

test('a mangled link gives no edits and no comparisons', () => {
  expect([[['a', null]], [['a', {}]], [['a']], { a: 1 }].map(isEdits)).toEqual([
    true,
    false,
    false,
    false,
  ]);
  expect([[{ model: 2 }], [{ class: 1 }], [null]].map(isComparisons)).toEqual([true, false, false]);
});
