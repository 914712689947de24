import { DivergingBars } from '@/components/diverging-bars';
import type { Schema } from '@/lib/api';
import { differenceFormat } from '@/lib/differences';
import { useWorkspace } from '@/lib/workspace';

import { Section } from './section';

const SIDES = ['This subgroup', 'Other rows'];
const MOST = 6;
// Of the longest bar. An attribute that is shorter on both sides is left out.
const NOTICEABLE = 0.05;

const size = ({ inside, outside }: Schema<'Push'>) =>
  Math.max(Math.abs(inside), Math.abs(outside ?? 0));

/** The attributes behind a subgroup's mistakes, beside those behind the other rows'. */
export function Pushes({ answer }: { answer: Schema<'WhyHere'> }) {
  const { dataset } = useWorkspace();
  const longest = Math.max(...answer.attributes.map(size));
  if (longest === 0) return null;
  // Two digits of the longest bar, and the same places for all.
  const step = 10 ** (Math.floor(Math.log10(longest)) - 1);
  const rounded = (value: number | null) => value && Math.round(value / step) * step;
  const bars = answer.attributes
    .filter((push) => size(push) >= NOTICEABLE * longest)
    .sort((a, b) => Number(b.stands_out) - Number(a.stands_out) || size(b) - size(a))
    .slice(0, MOST)
    .map(({ attribute, inside, outside }) => ({
      key: attribute,
      label: attribute,
      value: [rounded(inside), rounded(outside)],
    }));
  const values = bars.flatMap(({ value }) => value.map((one) => one ?? 0));
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const room = (high - low) * 0.35;
  return (
    <Section
      title={`What pushes toward ${answer.kind}`}
      help="The mean prediction difference: how much of the wrong prediction goes away when the attribute is omitted. Below 0, the attribute works against the mistake. Attributes with little effect are left out."
    >
      <DivergingBars
        bars={bars}
        series={SIDES}
        range={[low < 0 ? low - room : 0, high + room]}
        format={differenceFormat({ task: dataset.task ?? 'classification' })}
        labelWidth={110}
        name="why-here"
        description={`Attributes behind the ${answer.kind}`}
      />
    </Section>
  );
}
