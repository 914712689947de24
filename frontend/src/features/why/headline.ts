import type { Schema } from '@/lib/api';
import { formatNumber, formatPercent } from '@/lib/format';

import { itemLabel } from './plot';

/** The plot in words: how far the row is from the average, and what pulls hardest each way. */
export function headline(explanation: Schema<'Explanation'>): string {
  const { for_class: label, probability, baseline, differences } = explanation;
  const format = label === null ? formatNumber : formatPercent;
  const level = `This row gets ${format(probability)}, against ${format(baseline)} on average.`;
  const strongest = (sign: number, verb: string) => {
    const entry = differences
      .filter(({ difference, standard_error }) => sign * difference > 2 * standard_error)
      .sort((a, b) => sign * (b.difference - a.difference))[0];
    return entry ? [`${verb} most by ${itemLabel(entry)}`] : [];
  };
  const pulls = [...strongest(1, 'raised'), ...strongest(-1, 'lowered')];
  return pulls.length > 0 ? `${level} It is ${pulls.join(', and ')}.` : level;
}
