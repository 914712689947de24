import type { Schema } from '@/lib/api';
import { usePalette } from '@/lib/palette';

import type { Measure } from './measure';
import { couldBeChance } from './significance';

/** From a value to its place in a bar, as a CSS percentage. */
export type Scale = (value: number) => string;

/** One scale for several bars. That of a rate starts at 0, so that lengths compare. */
export function scaleOf(
  subgroups: (Schema<'Subgroup'> & { overall?: number | null })[],
  reference: number,
  measure: Measure,
): Scale {
  const ends = subgroups.flatMap(({ low, high, rate, overall }) => [low, high, rate, overall]);
  const values = [reference, ...(measure.isRate ? [0] : []), ...ends.filter((end) => end != null)];
  const [least, most] = [Math.min(...values), Math.max(...values)];
  return (value) => `${2 + (96 * (value - least)) / (most - least || 1)}%`;
}

interface Props {
  subgroup: Schema<'Subgroup'>;
  reference: number;
  scale: Scale;
}

/** A rate and its interval beside what it is compared with. The figures stand next to it. */
export function IntervalBar({ subgroup, reference, scale }: Props) {
  const palette = usePalette();
  const rate = subgroup.rate ?? reference;
  const side = rate > reference ? palette.positive : palette.negative;
  const color = couldBeChance(subgroup) ? palette.muted : side;
  const across = { y1: 10, y2: 10, strokeLinecap: 'round' } as const;
  const [low, high] = [subgroup.low ?? rate, subgroup.high ?? rate].map(scale);
  const mark = scale(reference);
  return (
    <svg width="100%" height={20} aria-hidden>
      <line {...across} x1="0" x2="100%" stroke={palette.grid} strokeWidth={2} />
      <line x1={mark} x2={mark} y1={0} y2={20} stroke={palette.muted} strokeDasharray="3 2" />
      <line {...across} x1={low} x2={high} stroke={color} strokeWidth={8} opacity={0.35} />
      <circle cx={scale(rate)} cy={10} r={4} fill={color} />
    </svg>
  );
}
