import { Button, Group, SegmentedControl, SimpleGrid, Stack } from '@mantine/core';

import { DivergingBars } from '@/components/diverging-bars';
import { ExportMenu } from '@/components/export-menu';
import { Loading } from '@/components/loading';
import { Panel } from '@/components/panel';
import { Problem } from '@/components/problem';
import { formatCount, formatItem } from '@/lib/format';
import { useFlagParam, useTextParam } from '@/lib/url-state';

import { useAnalysis } from './analysis';
import { useMoves } from './navigation';
import { withItem } from './patterns';
import { useExport, useInfluence } from './queries';

const STRONGEST = 20;
/** More bars than this are slow to draw. The export has every item. */
const MOST = 300;

const SIDES = [
  {
    value: 'global',
    label: 'Global',
    hint: 'What the item adds across all the subgroups that it is part of. It reveals items that matter only together.',
  },
  {
    value: 'individual',
    label: 'Individual',
    hint: 'The divergence of the rows that have the item, whatever else they have. Note that its scale differs.',
  },
] as const;

export function InfluenceView() {
  const { measure } = useAnalysis();
  const { data, error, refetch } = useInfluence();
  const { listContaining } = useMoves();
  const [by, setBy] = useTextParam('by');
  const [all, setAll] = useFlagParam('all');
  const exportInfluence = useExport('influence', {});
  if (error) return <Problem error={error} onRetry={refetch} />;
  if (!data) return <Loading label="Weighing the items" />;

  const order = by === 'individual' ? by : 'global';
  const items = data
    .toSorted((a, b) => Math.abs(b[order] ?? 0) - Math.abs(a[order] ?? 0))
    .slice(0, all ? MOST : STRONGEST)
    .sort((a, b) => (b[order] ?? 0) - (a[order] ?? 0));

  function list(index: string) {
    const item = items[Number(index)];
    if (item) listContaining(withItem({}, item), { pattern: null });
  }

  return (
    <Panel
      title={`How each item moves the ${measure.title}`}
      description="Click a bar to list the subgroups that have its item."
      actions={
        <Group gap="xs">
          <SegmentedControl
            size="xs"
            aria-label="Order"
            data={SIDES.map(({ value }) => ({ value, label: `Order by ${value}` }))}
            value={order}
            onChange={(value) => setBy(value)}
          />
          <ExportMenu onExport={exportInfluence} />
        </Group>
      }
    >
      <Stack align="stretch">
        <SimpleGrid cols={{ base: 1, md: 2 }}>
          {SIDES.map(({ value: side, label, hint }) => (
            <Panel key={side} title={`${label} divergence`} description={hint}>
              <DivergingBars
                name={`${side}-divergence-${measure.name}`}
                description={`${label} divergence of each item`}
                format={measure.size}
                labelWidth={190}
                bars={items.map((item, index) => ({
                  key: String(index),
                  label: formatItem(item.attribute, item.value),
                  value: item[side],
                }))}
                onClick={list}
              />
            </Panel>
          ))}
        </SimpleGrid>
        {data.length > STRONGEST && (
          <Button variant="default" mx="auto" onClick={() => setAll(!all)}>
            {all
              ? `Show the ${STRONGEST} strongest`
              : `Show ${Math.min(MOST, data.length)} of ${formatCount(data.length)} items`}
          </Button>
        )}
      </Stack>
    </Panel>
  );
}
