import { Group, Tabs } from '@mantine/core';

import { Empty } from '@/components/empty';
import { Panel } from '@/components/panel';
import { useTextParam } from '@/lib/url-state';

import { useAnalysis } from './analysis';
import { CorrectiveView } from './corrective-view';
import { FindingsView } from './findings-view';
import { InfluenceView } from './influence-view';
import { IntervalsView } from './intervals-view';
import { useMoves } from './navigation';
import { ReportButton } from './report-button';
import { SearchSummary } from './search-summary';
import { SubgroupsView } from './subgroups-view';
import classes from './where.module.css';

// The first is the one that opens.
const VIEWS = [
  { value: 'findings', label: 'Findings', View: FindingsView },
  { value: 'subgroups', label: 'Subgroups', View: SubgroupsView },
  { value: 'influence', label: 'Item influence', View: InfluenceView },
  { value: 'corrective', label: 'Corrective items', View: CorrectiveView },
  { value: 'intervals', label: 'Intervals', View: IntervalsView },
] as const;

export function Results() {
  const { search } = useAnalysis();
  const [tab] = useTextParam('tab');
  const { change } = useMoves();
  const hasCuts = Object.keys(search.cuts).length > 0;
  const views = VIEWS.filter((view) => hasCuts || view.value !== 'intervals');
  const { value, View } = views.find((view) => view.value === tab) ?? VIEWS[0];
  return (
    <Tabs value={value} onChange={(tab) => change({ tab })}>
      <Group justify="space-between" gap="xs" className={classes.tabBar}>
        <Tabs.List>
          {views.map((view) => (
            <Tabs.Tab key={view.value} value={view.value}>
              {view.label}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        <Group gap="md">
          <SearchSummary />
          <ReportButton />
        </Group>
      </Group>
      <Tabs.Panel value={value} pt="sm">
        {search.patterns > 0 ? (
          <View />
        ) : (
          <Panel>
            <Empty
              title="No subgroup is this large"
              hint="Lower the minimum support, or choose more attributes."
            />
          </Panel>
        )}
      </Tabs.Panel>
    </Tabs>
  );
}
