import type { Schema } from '@/lib/api';
import { formatNumber, formatPercent } from '@/lib/format';

import { itemLabel } from './plot';

// A rule this many times stronger than any single value tells more than they do.
const JOINT_FACTOR = 4;

/** The plot in words: how far the row is from the average, and what pulls hardest each way. */
export function headline(explanation: Schema<'Explanation'>): string {
  const { for_class: label, probability, baseline, differences, rules } = explanation;
  const format = label === null ? formatNumber : formatPercent;
  const level = `This row gets ${format(probability)}, against ${format(baseline)} on average.`;
  const largest = Math.max(...differences.map(({ difference }) => Math.abs(difference)));
  const joint = rules.findIndex(({ difference }) => Math.abs(difference) > JOINT_FACTOR * largest);
  if (joint >= 0)
    return `${level} No single value decides it: those in rule ${joint + 1} matter together.`;

  const strongest = (sign: number, verb: string) => {
    const entry = differences
      .filter(
        ({ difference, standard_error }) =>
          sign * difference > Math.max(2 * standard_error, largest / 50),
      )
      .sort((a, b) => sign * (b.difference - a.difference))[0];
    return entry ? [`${verb} most by ${itemLabel(entry)}`] : [];
  };
  const pulls = [...strongest(1, 'raised'), ...strongest(-1, 'lowered')];
  return pulls.length > 0 ? `${level} It is ${pulls.join(', and ')}.` : level;
}
