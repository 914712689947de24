import type { Schema } from '@/lib/api';
import { formatCell } from '@/lib/format';

import type { Cell, Edits } from './selection';

type Column = Schema<'Column'>;
export type Control = 'buttons' | 'list' | 'slider' | 'date' | 'text';

export const MISSING = '(missing)';

/** A cell in the spelling of its column's `values`. */
export function cellText(cell: Cell): string {
  if (typeof cell === 'boolean') return cell ? 'True' : 'False';
  return cell === null ? '' : formatCell(cell);
}

export function optionsOf({ values }: Column): string[] {
  const collator = new Intl.Collator('en', { numeric: true });
  return values.filter((value) => value !== MISSING).sort(collator.compare);
}

export function controlFor(column: Column): Control {
  const { kind, distinct } = column;
  const options = optionsOf(column);
  const complete = options.length > 1 && options.length >= distinct;
  const short = options.length <= 4 && options.join('').length <= 14;
  if (kind === 'date') {
    const days = options.every((option) => /^[\d-]{10}$/.test(option));
    return days ? 'date' : 'text';
  }
  // A measurement that happens to take few values can still be given any other.
  if (kind === 'number') return complete && short && column.whole ? 'buttons' : 'slider';
  if (!complete) return 'text';
  return short ? 'buttons' : 'list';
}

/** A round step that crosses the column's range in 100 to 1,000 moves. */
export function sliderStep({ minimum, maximum, whole }: Column): number {
  const step = Number(`1e${Math.floor(Math.log10(Number(maximum) - Number(minimum) || 1)) - 2}`);
  return whole ? Math.max(1, step) : step;
}

/** The commonest value or, for a histogram, about its median. */
export function typicalValue(column: Column): Cell {
  const { edges, counts, values } = column;
  if (edges.length === 0) return values.find((_, i) => counts[i] === Math.max(...counts)) ?? null;
  let below = counts.reduce((sum, count) => sum + count, 0) / 2;
  const bin = counts.findIndex((count) => (below -= count) <= 0);
  const [low = 0, high = 0] = edges.slice(bin);
  const median = high + ((high - low) * below) / (counts[bin] ?? 1);
  const step = sliderStep(column);
  return formatCell(Math.round(median / step) * step);
}

/** Set one value, or with `undefined` take the edit back. The original value is no edit. */
export function withEdit(
  edits: Edits,
  name: string,
  value: Cell | undefined,
  original: Cell | undefined,
): Edits {
  const rest = edits.filter(([column]) => column !== name);
  if (value === undefined) return rest;
  return original !== undefined && cellText(value) === cellText(original)
    ? rest
    : [...rest, [name, value]];
}
