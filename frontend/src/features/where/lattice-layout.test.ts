import { expect, test } from 'vitest';

import { letterOf, lettersOf, nodeSize, placeSubsets, toggled } from './lattice-layout';

function subsetsOf(items: number): string[] {
  const letters = Array.from({ length: items }, (_, index) => letterOf(index));
  return letters.reduce((all, letter) => [...all, ...all.map((one) => one + letter)], ['']);
}

test.each([1, 2, 3, 4, 5, 6, 7, 8])(
  'the lattice of %i items fits a laptop screen, in levels and without overlap',
  (items) => {
    const { width, height } = nodeSize(items);
    const places = [...placeSubsets(subsetsOf(items), items, '')];
    expect(places).toHaveLength(2 ** items);
    const faults = places.flatMap(([one, a]) =>
      places.filter(([other, b]) => {
        const overlap = Math.abs(a.x - b.x) < width && Math.abs(a.y - b.y) < height;
        return one !== other && (overlap || (one.length < other.length && a.y >= b.y));
      }),
    );
    expect(faults).toEqual([]);
    const xs = places.map(([, { x }]) => x);
    expect(Math.max(...xs) + width - Math.min(...xs)).toBeLessThan(1050);
    expect(Math.max(...places.map(([, { y }]) => y)) + height).toBeLessThan(800);
  },
);

test('a larger lattice is drawn within two items of the focus', () => {
  const places = placeSubsets(subsetsOf(12), 12, 'ABC');
  expect(places.size).toBe(1 + 12 + 66);
  expect(['A', 'ABD', 'ABCKL', '', 'DEF'].map((one) => places.has(one))).toEqual([
    true,
    true,
    true,
    false,
    false,
  ]);
});

test('letters name a subset whatever its attributes are called', () => {
  const subset = JSON.parse('{"0": "x", "__proto__": "y"}');
  expect(lettersOf(subset, ['__proto__', 'constructor', '0'])).toBe('AC');
  expect([toggled('AC', 'B'), toggled('AC', 'A')]).toEqual(['ABC', 'C']);
});
