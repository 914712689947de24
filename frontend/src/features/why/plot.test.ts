import { expect, test } from 'vitest';

import { headline } from './headline';
import {
  attributeBars,
  litKeys,
  mainAttributes,
  rankAttributes,
  ruleBars,
  sharedFrame,
} from './plot';

const explanation = (differences, rest = {}) => ({
  differences: differences.map(([attribute, difference, standard_error = 0]) => ({
    attribute,
    difference,
    standard_error,
    value: 1,
  })),
  rules: [],
  union: null,
  ...rest,
});

test('sides share the order of the first, and an axis that holds every bar', () => {
  const both = [
    explanation([
      ['a', 0.1],
      ['b', -0.3],
    ]),
    explanation([
      ['a', 0.5],
      ['c', 0.2],
    ]),
  ];
  expect(rankAttributes(both)).toEqual(['a', 'b', 'c']);
  const { attributes, range } = sharedFrame(both, ['a', 'b', 'c'], [0.9], true);
  expect(attributes).toEqual(['b', 'a', 'c']);
  expect(range[0]).toBeLessThan(-0.3);
  expect(range[1]).toBeGreaterThan(0.9);
  expect(attributeBars(both[1], attributes).map((bar) => bar.value)).toEqual([null, 0.5, 0.2]);
});

test('a short plot keeps the strongest attributes and those that rules name', () => {
  const names = [...'abcdefghijklmnop'];
  const falling = [explanation(names.map((name, rank) => [name, 1 / (rank + 1)]))];
  const sparse = [explanation(names.map((name) => [name, name === 'c' ? 0.2 : 0]))];
  expect(mainAttributes(sparse, ['p'])).toEqual(['c', 'p']);
  expect(mainAttributes(falling, ['p', 'unknown']).join('')).toBe('abcdefgp');
  expect(mainAttributes(falling, [...'ijklmnop']).join('')).toBe('abcdijklmnop');
});

test('a rule lights up its own attributes, even one named like a rule', () => {
  const rule = (pattern) => ({ pattern, difference: 0.4, standard_error: 0 });
  const explained = explanation(
    [
      ['rule 0', 0.1],
      ['b', 0.2],
    ],
    {
      rules: [rule({ b: '1' }), rule({ 'rule 0': '1' })],
      union: rule({ b: '1', 'rule 0': '1' }),
    },
  );
  const joint = ruleBars(explained);
  const bars = [...attributeBars(explained, ['rule 0', 'b']), ...joint];
  const lit = (index) =>
    bars
      .filter(({ key }) => litKeys(joint, joint[index].key).includes(key))
      .map((bar) => bar.label);
  expect(lit(0)).toEqual(['b = 1', 'Rule 1']);
  expect(lit(2)).toEqual(['rule 0 = 1', 'b = 1', 'All rules together']);
});

test('the headline points to a rule whose values only matter together', () => {
  const rest = { for_class: 'yes', probability: 1, baseline: 0.4, rules: [{ difference: 0.6 }] };
  expect(headline(explanation([['a', 0.01]], rest))).toContain('rule 1 matter together');
});

test('the headline names no attribute whose difference may be sampling noise', () => {
  const rest = { for_class: 'yes', probability: 0.8, baseline: 0.25 };
  expect(
    headline(
      explanation(
        [
          ['a', 0.1],
          ['b', 0.3],
          ['c', -0.01, 0.008],
        ],
        rest,
      ),
    ),
  ).toBe('This row gets 80.0%, against 25.0% on average. It is raised most by b = 1.');
});
