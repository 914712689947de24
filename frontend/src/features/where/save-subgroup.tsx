import { SaveFinding } from '@/components/save-finding';
import type { Schema } from '@/lib/api';
import { useWorkspace } from '@/lib/workspace';

import { useAnalysis } from './analysis';
import { couldBeChance, formatInterval, formatQ } from './significance';

export function SaveSubgroup({ subgroup }: { subgroup: Schema<'SubgroupDetail'> | undefined }) {
  const { search, measure } = useAnalysis();
  const { score = null, min_support = null, baseline, baseline_model_id } = search.options;
  const older = useWorkspace().models.find(({ id }) => id === baseline_model_id)?.name ?? baseline;
  const statement = subgroup && [
    subgroup.sentence,
    subgroup.low !== null &&
      `The 95% interval${measure.compares ? ' of the change' : ''} is ${formatInterval(subgroup, measure)}.`,
    couldBeChance(subgroup) && `It could be chance (q = ${formatQ(subgroup.q)}).`,
    older != null && `The baseline is ${older}.`,
  ];
  return (
    <SaveFinding
      kind="subgroup"
      statement={statement?.filter(Boolean).join(' ')}
      score={score}
      view={{
        score,
        metric: measure.name,
        support: min_support,
        positive: search.positive,
        pattern: JSON.stringify(subgroup?.pattern ?? {}),
      }}
    />
  );
}
