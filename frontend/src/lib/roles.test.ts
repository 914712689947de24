import { expect, test } from 'vitest';

import { withRole } from './roles';

const setup = { target: 'y', positive: 'yes', prediction: 'p', threshold: 0.8, ignored: ['z'] };

test('a new target drops the positive class of the old one', () => {
  expect(withRole(setup, 'z', 'target')).toMatchObject({
    target: 'z',
    positive: null,
    threshold: 0.8,
    ignored: [],
  });
});

test('a column has one role at a time', () => {
  expect(withRole(setup, 'p', 'score')).toMatchObject({
    score: 'p',
    prediction: null,
    threshold: null,
    positive: 'yes',
  });
});
