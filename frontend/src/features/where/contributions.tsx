import { DivergingBars } from '@/components/diverging-bars';
import { ExportMenu } from '@/components/export-menu';
import type { Schema } from '@/lib/api';
import { formatItem } from '@/lib/format';

import { useAnalysis } from './analysis';
import { useExport } from './queries';
import { Section } from './section';

export function Contributions({ subgroup }: { subgroup: Schema<'SubgroupDetail'> }) {
  const { measure } = useAnalysis();
  const exportShapley = useExport('shapley', { pattern: subgroup.pattern });
  const bars = subgroup.shapley
    .map(({ attribute, value, contribution }) => ({
      key: attribute,
      label: formatItem(attribute, value),
      value: contribution,
    }))
    .sort((a, b) => Math.abs(b.value ?? 0) - Math.abs(a.value ?? 0));
  // The panel is narrow, so the figures beside the bars need a large share of it.
  const values = bars.map(({ value }) => value ?? 0);
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const room = (high - low || 1) * (low < 0 ? 0.75 : 0.5);
  return (
    <Section
      title="What each item contributes"
      help="Shapley values: each item's fair share of the divergence. They add up to it."
      action={<ExportMenu onExport={exportShapley} />}
    >
      <DivergingBars
        bars={bars}
        format={measure.size}
        labelWidth={low < 0 ? 140 : 175}
        range={[low < 0 ? low - room : 0, high + room]}
        name={`shapley-${measure.name}`}
        description="Shapley values"
      />
    </Section>
  );
}
