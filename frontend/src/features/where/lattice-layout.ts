import type { Pattern } from './patterns';

/** Up to this many items, a node has room to spell them out. */
export const MOST_SPELLED = 4;
/** Past this many items, only the subsets near the one in focus are drawn. */
export const MOST_WHOLE = 8;

const SPELLED = { width: 156, height: 92, gap: 8, levelGap: 58, perLine: 6 };
const LETTERED = { width: 76, height: 44, gap: 12, levelGap: 48, perLine: 10 };
const DENSE = { width: 50, height: 33, gap: 3, levelGap: 18, perLine: 19 };

const LONG_LETTERED = { width: 112, height: 42, gap: 6, levelGap: 40, perLine: 9 };

export function nodeSize(items: number) {
  if (items > MOST_WHOLE) return LONG_LETTERED;
  return items <= MOST_SPELLED ? SPELLED : items <= 6 ? LETTERED : DENSE;
}

export function letterOf(index: number): string {
  return String.fromCharCode(65 + index);
}

/** A subset's name: the letters of its items, with A for the first of `attributes`. */
export function lettersOf(subset: Pattern, attributes: string[]): string {
  return attributes.map((name, at) => (Object.hasOwn(subset, name) ? letterOf(at) : '')).join('');
}

/** The subset with one item taken out, or put in. */
export function toggled(letters: string, letter: string): string {
  return letters.includes(letter)
    ? letters.replace(letter, '')
    : [...letters, letter].sort().join('');
}

function distance(a: string, b: string): number {
  return [...a].reduce(toggled, b).length;
}

/** Place subsets level by level, the empty one on top. A long level wraps into even lines. */
export function placeSubsets(subsets: string[], items: number, focus: string) {
  const { width, height, gap, levelGap, perLine } = nodeSize(items);
  const drawn = subsets.filter((one) => items <= MOST_WHOLE || distance(one, focus) <= 2).sort();
  const places = new Map<string, { x: number; y: number }>();
  let y = 0;
  for (let length = 0; length <= items; length++) {
    const level = drawn.filter((one) => one.length === length);
    if (level.length === 0) continue;
    const across = Math.ceil(level.length / Math.ceil(level.length / perLine));
    for (let start = 0; start < level.length; start += across) {
      const line = level.slice(start, start + across);
      line.forEach((one, at) => places.set(one, { x: (at - line.length / 2) * (width + gap), y }));
      y += height + gap;
    }
    y += levelGap - gap;
  }
  return places;
}
