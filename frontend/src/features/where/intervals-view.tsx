import { Stack } from '@mantine/core';

import { Paged } from '@/components/paged';
import { Panel } from '@/components/panel';
import { isPattern, useJsonParam } from '@/lib/url-state';
import { useWorkspace } from '@/lib/workspace';

import { useAnalysis } from './analysis';
import { CutsChoice } from './cuts-choice';
import { IntervalTree } from './interval-tree';
import { SubgroupPanel } from './subgroup-panel';
import classes from './where.module.css';

const HELP = `Cuts by divergence split each number where the metric differs most, and split again
  while both sides keep 10% of the rows. Every interval can be part of a subgroup. Such cuts
  flatter a gap, and q allows for that.`;

export function IntervalsView() {
  const { search, measure } = useAnalysis();
  const { dataset } = useWorkspace();
  const [chosen] = useJsonParam('pattern', isPattern);
  const columns = dataset.columns.filter(({ name }) => Object.hasOwn(search.cuts, name));
  return (
    <div className={chosen ? classes.split : undefined}>
      <Panel
        title="Intervals"
        help={HELP}
        description={`The ${measure.title} in each interval. Orange is above ${measure.compares ? 'zero' : 'overall'}, blue is below, and grey could be chance or is too small to be tested.`}
        actions={<CutsChoice cutBy={search.options.cut_by ?? null} metric={measure.name} />}
      >
        <Stack gap="lg">
          <Paged items={columns} size={8}>
            {(page) =>
              page.map((column) => (
                <IntervalTree key={column.name} column={column} selected={chosen} />
              ))
            }
          </Paged>
        </Stack>
      </Panel>
      {chosen && <SubgroupPanel pattern={chosen} />}
    </div>
  );
}
