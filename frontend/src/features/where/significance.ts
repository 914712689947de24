import type { Schema } from '@/lib/api';
import { formatCount, formatNumber } from '@/lib/format';

import type { Measure } from './measure';

type Subgroup = Schema<'Subgroup'>;

/** A subgroup with a higher q could be chance. */
export const LEVEL = 0.05;

export const Q_HELP = `Of the subgroups with a q this low, at most this share is expected to be
  chance. It allows for how many were tried. Above ${LEVEL}, the gap could well be chance.`;

export function couldBeChance({ q }: Pick<Subgroup, 'q'>): boolean {
  return q !== null && q > LEVEL;
}

/** What q is about: the divergence or, with a baseline, the change itself. */
export function effectOf({ rate, divergence }: Subgroup, measure: Measure): number | null {
  return measure.compares ? rate : divergence;
}

export function formatQ(q: number | null): string {
  if (q === null) return formatNumber(q);
  return q < 0.001 ? '<0.001' : q.toFixed(q < 0.1 ? 3 : 2);
}

export function formatInterval({ low, high }: Subgroup, measure: Measure): string {
  return low === null ? '' : `${measure.value(low)} to ${measure.value(high)}`;
}

/** What a rate rests on: "15 of 18" is not "1,500 of 1,800". */
export function formatBasis({ rate, denominator }: Subgroup, measure: Measure): string {
  const rows = formatCount(denominator);
  if (rate === null || !measure.isRate || measure.compares) return `on ${rows} rows`;
  return `${formatCount(Math.round(rate * denominator))} of ${rows}`;
}
