import type { Schema } from './api';

type Column = Schema<'Column'>;

/** The cuts in force: the user's, else the default. Null when each value stands by itself. */
export function currentCuts(setup: Schema<'Setup'>, column: Column): number[] | null {
  const bins = setup.bins ?? {};
  return (Object.hasOwn(bins, column.name) ? bins[column.name] : column.default_cuts) ?? null;
}

/** Set a column's cuts, or with null go back to its default. */
export function withCuts(setup: Schema<'Setup'>, name: string, cuts: number[] | null) {
  const others = Object.entries(setup.bins ?? {}).filter(([other]) => other !== name);
  return { ...setup, bins: Object.fromEntries(cuts ? [...others, [name, cuts]] : others) };
}

export function tidyCuts(cuts: (number | string)[]): number[] {
  const numbers = cuts.filter((cut) => cut !== '').map(Number);
  return [...new Set(numbers.filter(Number.isFinite))].sort((a, b) => a - b);
}

/** The bins that cuts make, each closed on the right. */
export function binLabels(cuts: number[]): string[] {
  const upTo = cuts.map((cut, index) => (index ? `(${cuts[index - 1]}, ${cut}]` : `≤${cut}`));
  return cuts.length ? [...upTo, `>${cuts.at(-1)}`] : [];
}

export interface HistogramBar {
  from: number;
  to: number;
  count: number;
}

/** A numeric column's bars on its own axis, whether it was counted by range or by value. */
export function histogramBars({ edges, values, counts }: Column): HistogramBar[] {
  if (edges.length) {
    return counts.map((count, at) => ({ from: edges[at] ?? 0, to: edges[at + 1] ?? 0, count }));
  }
  const points = values
    .map((value, at) => ({ value: Number(value), count: counts[at] ?? 0 }))
    .filter(({ value }) => Number.isFinite(value))
    .sort((a, b) => a.value - b.value);
  const gaps = points.slice(1).map(({ value }, at) => value - (points[at]?.value ?? 0));
  const half = (gaps.length ? Math.min(...gaps) : 1) / 2;
  return points.map(({ value, count }) => ({ from: value - half, to: value + half, count }));
}

/** Converts between a numeric column's values and shares of its histogram's width. */
export function histogramAxis(column: Column) {
  const bars = histogramBars(column);
  const low = bars[0]?.from ?? 0;
  const span = (bars.at(-1)?.to ?? 1) - low || 1;
  const step = Math.max(column.whole ? 1 : 0, 10 ** Math.floor(Math.log10(span / 50)));
  const snap = (value: number) => Number((Math.round(value / step) * step).toPrecision(12));
  const clamp = (share: number) => Math.max(0, Math.min(1, share));
  return {
    bars,
    step,
    shareOf: (value: number) => clamp((value - low) / span),
    valueAt: (share: number) => snap(low + clamp(share) * span),
  };
}

/** A place for one more cut: the middle of the widest bin. */
export function nextCut(column: Column, cuts: number[]): number {
  const { shareOf, valueAt } = histogramAxis(column);
  const ends = [0, ...cuts.map(shareOf), 1];
  const widths = ends.slice(1).map((end, at) => end - (ends[at] ?? 0));
  const widest = Math.max(...widths);
  return valueAt((ends[widths.indexOf(widest)] ?? 0) + widest / 2);
}
