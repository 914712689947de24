import { formatSigned } from '@/lib/format';

type Maybe = number | null;

export function points(size: number): string {
  return (size * 100).toFixed(1);
}

export function signedPoints(gap: Maybe): string {
  return formatSigned(gap, points);
}

export function formatRatio(ratio: Maybe): string {
  return ratio === null ? '–' : ratio.toFixed(2);
}

/** An interval. One that has a lower end only is unbounded. */
export function between(low: Maybe, high: Maybe, format: (end: number) => string): string {
  if (low === null) return '';
  return high === null ? `${format(low)} or more` : `${format(low)} to ${format(high)}`;
}
