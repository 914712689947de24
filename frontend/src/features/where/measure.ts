import type { Schema } from '@/lib/api';
import { formatCount, formatNumber, formatPercent, formatSigned, plural } from '@/lib/format';

import { couldBeChance } from './significance';

/** A metric, with the words and units in which this screen shows it. */
export interface Measure {
  name: string;
  /** In lower case, to stand in a sentence. */
  title: string;
  description: string;
  isRate: boolean;
  /** Its values are changes from a baseline. */
  compares: boolean;
  higherIs: 'worse' | 'better' | null;
  /** A rate or a mean. */
  value: (value: number | null | undefined) => string;
  /** The size of a difference between two values. */
  size: (size: number) => string;
  /** A difference between two values, with its sign. */
  gap: (gap: number | null | undefined) => string;
  /** The same in a few characters, without its unit. */
  shortGap: (gap: number | null) => string;
}

type Outcome = Pick<
  Schema<'SearchOptions'>,
  'score' | 'ranking' | 'baseline' | 'baseline_model_id'
>;

const compact = new Intl.NumberFormat('en-US', {
  notation: 'compact',
  maximumSignificantDigits: 2,
});

function points(size: number): string {
  // A difference under one point keeps two digits: global divergences are often that small.
  const scaled = size * 100;
  return `${scaled > 1e-9 && scaled < 0.995 ? scaled.toPrecision(2) : scaled.toFixed(1)} pp`;
}

/** "Mean" says too little: name what it is the mean of. */
function meanOf({ score, ranking }: Outcome): Partial<Schema<'Metric'>> {
  if (score == null) return {};
  if (!ranking) return { title: `mean ${score}`, description: `The average of ${score}.` };
  const order = `ranked by ${score}, ${ranking.ascending ? 'lowest' : 'highest'} first`;
  if (ranking.valuation === 'power') {
    const description = `The average of rank^${ranking.exponent}, with rows ${order}.`;
    return { title: 'mean rank value', description };
  }
  const top = `top ${formatCount(ranking.k ?? 0)}`;
  const description = `The share of a subgroup's rows that reach the ${top}, ${order}.`;
  return { title: `share in the ${top}`, description, is_rate: true };
}

export function measureOf(metric: Schema<'Metric'>, outcome: Outcome): Measure {
  const { name, title, description, is_rate, higher_is } = { ...metric, ...meanOf(outcome) };
  const size = is_rate ? points : formatNumber;
  const compares = (outcome.baseline ?? outcome.baseline_model_id) != null;
  const gap: Measure['gap'] = (gap) => formatSigned(gap, size);
  return {
    name,
    title: compares ? `change in ${title}` : title,
    description,
    isRate: is_rate,
    compares,
    higherIs: higher_is,
    value: compares ? gap : (value) => (is_rate ? formatPercent(value) : formatNumber(value)),
    size,
    gap,
    shortGap: (gap) =>
      formatSigned(gap, (size) => (is_rate ? (size * 100).toFixed(1) : compact.format(size))),
  };
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Whether a divergence is good or bad news, where the metric says which. */
export function verdict({ higherIs }: Measure, divergence: number): string {
  if (higherIs === null) return divergence > 0 ? 'higher' : 'lower';
  return divergence > 0 === (higherIs === 'worse') ? 'worse' : 'better';
}

export function formatT(t: number | null | undefined): string {
  return t == null ? formatNumber(t) : t.toFixed(1);
}

/** A subgroup's figures, as the lines of a tooltip. */
export function subgroupFacts(subgroup: Schema<'Subgroup'>, measure: Measure): string[] {
  return [
    `${plural(subgroup.count, 'row')} (${formatPercent(subgroup.support)})`,
    `${capitalized(measure.title)}: ${measure.value(subgroup.rate)}`,
    `Divergence: ${measure.gap(subgroup.divergence)}, t ${formatT(subgroup.t)}`,
    ...(couldBeChance(subgroup) ? ['Could be chance'] : []),
  ];
}
