import { expect, test } from 'vitest';

import { planSides } from './sides';

const model = (id, classes, task = 'classification') => ({ id, name: `m${id}`, classes, task });
const models = [model(1, ['a', 'b', 'c']), model(2, ['a', 'b']), model(3, [], 'regression')];
const edits = [['age', '30']];

function plan(question, choices) {
  const sides = planSides(
    { model: models[0], position: 4, edits: [], ...question },
    { models, comparisons: [], chosen: null, predicted: 'a', ...choices },
  );
  return sides.map((side) => [side.model.id, side.forClass, side.edits.length, side.tag]);
}

test('an edited row stands beside its original, and a new row alone', () => {
  expect(plan({ edits })).toEqual([
    [1, null, 0, 'Before'],
    [1, null, 1, 'After'],
  ]);
  expect(plan({ edits, position: null })).toEqual([[1, null, 1, null]]);
});

test('another model answers for the same class and the same edits, if it has that class', () => {
  const comparisons = [{ model: 2 }];
  expect(plan({ edits }, { comparisons })).toEqual([
    [1, null, 1, 'm1'],
    [2, 'a', 1, 'm2'],
  ]);
  expect(plan({}, { comparisons, chosen: 'c' })[1]).toEqual([2, null, 0, 'm2']);
});

test('comparisons that repeat a side or do not fit the model are left out', () => {
  const classes = ['a', 'b', 'b', 'gone'].map((label) => ({ class: label }));
  const comparisons = [...classes, { model: 1 }, { model: 3 }, { model: 9 }];
  expect(plan({}, { comparisons })).toEqual([
    [1, null, 0, null],
    [1, 'b', 0, null],
  ]);
});
