import { Anchor, Group, SegmentedControl, Select, Stack, Text } from '@mantine/core';

import { DivergingBars } from '@/components/diverging-bars';
import { Empty } from '@/components/empty';
import type { Schema } from '@/lib/api';
import { differenceFormat, explainedQuantity } from '@/lib/differences';
import { formatCount, plural } from '@/lib/format';
import { useNumberParam, useSetParams, useTextParam } from '@/lib/url-state';
import { useWorkspace } from '@/lib/workspace';

import { BarRows } from './bar-rows';
import { leadingBars, viewBars, viewNamed, VIEWS } from './views';

const FEW_BARS = 14;
const MORE_BARS = 30;

interface Props {
  model: Schema<'Model'>;
  summary: Schema<'Summary'>;
}

/** The attribute, item and rule views of one predicted class. */
export function SummaryViews({ model, summary: { classes } }: Props) {
  const { dataset } = useWorkspace();
  const setParams = useSetParams();
  const [label] = useTextParam('class');
  const [viewName] = useTextParam('view');
  const [barKey, setBarKey] = useTextParam('bar');
  const [limit, setLimit] = useNumberParam('bars');
  const view = viewNamed(viewName);
  const views =
    classes.find((entry) => entry.label === (label ?? dataset.positive)) ??
    classes.reduce((largest, entry) => (entry.count > largest.count ? entry : largest));
  const every = viewBars(views, view);
  const bars = leadingBars(every, view, Math.max(FEW_BARS, limit ?? 0));
  const opened = every.find(({ key }) => key === barKey);
  const show = (changes: Record<string, string | null>) =>
    setParams({ ...changes, bar: null, bars: null }, { push: true });

  return (
    <Stack gap="xs">
      <Group justify="space-between">
        <SegmentedControl
          size="xs"
          aria-label="View"
          data={Object.entries(VIEWS).map(([value, { label }]) => ({ value, label }))}
          value={view}
          onChange={(value) => show({ view: value })}
        />
        {views.label !== null && (
          <Group gap="xs">
            <Text component="label" htmlFor="summary-class" size="xs" c="dimmed">
              Rows predicted as
            </Text>
            <Select
              id="summary-class"
              size="xs"
              w={200}
              allowDeselect={false}
              data={classes.map(({ label, count }) => ({
                value: label ?? '',
                label: `${label} (${plural(count, 'row')})`,
              }))}
              value={views.label}
              onChange={(value) => show({ class: value })}
            />
          </Group>
        )}
      </Group>
      <Text size="xs" c="dimmed">
        {VIEWS[view].meaning} Click a bar for its rows.
      </Text>
      {bars.length === 0 ? (
        <Empty title={`No ${VIEWS[view].noun} was found for these rows`} />
      ) : (
        <DivergingBars
          bars={bars}
          format={differenceFormat(model)}
          axisLabel={`Mean effect on the ${explainedQuantity(model, views.label, dataset.setup.target)}`}
          labelWidth={Math.min(
            view === 'rules' ? 400 : 260,
            6.6 * Math.max(...bars.map(({ label }) => label.length)) + 8,
          )}
          valueWidth={view === 'attributes' ? 70 : 136}
          description={`Mean prediction difference by ${VIEWS[view].noun}`}
          name={`model-${view}`}
          onClick={(key) => setBarKey(key, { push: true })}
        />
      )}
      {bars.length < every.length && (
        <Text size="xs" c="dimmed" ta="center">
          Showing {formatCount(bars.length)} of {plural(every.length, VIEWS[view].noun)}.{' '}
          <Anchor component="button" inherit onClick={() => setLimit(bars.length + MORE_BARS)}>
            Show more
          </Anchor>
        </Text>
      )}
      {opened && (
        <BarRows
          model={model}
          bar={opened}
          label={views.label}
          onClose={() => setParams({ bar: null, rows_text: null, rows_order: null })}
        />
      )}
    </Stack>
  );
}
