import { Anchor, Group, List, Popover, Text } from '@mantine/core';

import { Help } from '@/components/help';
import { plural } from '@/lib/format';
import { useWorkspace } from '@/lib/workspace';

import { useAnalysis } from './analysis';
import { outcomeColumns } from './search-options';
import classes from './where.module.css';

/** What the numbers on this screen rest on. */
export function SearchSummary() {
  const { search, measure } = useAnalysis();
  const { dataset, models } = useWorkspace();
  const { model_id, subset, max_length, score, cut_by, baseline_model_id } = search.options;
  const split = models.some(
    ({ id, explain_rows }) =>
      [model_id, baseline_model_id].includes(id) && explain_rows < dataset.rows,
  );
  const heldOut = split && subset !== 'all';
  const measured = outcomeColumns(dataset, search.options);
  const setAside = Object.entries(search.set_aside).filter(([name]) => !measured.includes(name));
  return (
    <Group role="group" aria-label="Summary" gap={0} c="dimmed" className={classes.facts}>
      <span>
        Overall {measure.title}:{' '}
        <Text span inherit fw={600} c="var(--mantine-color-text)">
          {measure.value(search.overall[measure.name])}
        </Text>
      </span>
      <span>
        {plural(search.rows_used, heldOut ? 'held-out row' : 'row')}
        {split && !heldOut && ', training rows included'}
      </span>
      {cut_by != null && <span>cuts by divergence</span>}
      {max_length != null && <span>up to {plural(max_length, 'item')}</span>}
      {search.rows_left_out > 0 && (
        <span>
          {plural(search.rows_left_out, 'row')} left out{' '}
          <Help>They have no {score ?? 'true value or no prediction'}.</Help>
        </span>
      )}
      {setAside.length > 0 && (
        <span>
          <Popover position="bottom-end" width={380} shadow="md">
            <Popover.Target>
              <Anchor component="button" inherit>
                {plural(setAside.length, 'column')} set aside
              </Anchor>
            </Popover.Target>
            <Popover.Dropdown mah={360} style={{ overflowY: 'auto', overflowWrap: 'anywhere' }}>
              <List size="sm" spacing={4}>
                {setAside.map(([name, reason]) => (
                  <List.Item key={name}>
                    <b>{name}</b>: {reason}
                  </List.Item>
                ))}
              </List>
              <Text size="xs" c="dimmed" mt="xs">
                To use one anyway, tick it under “Attributes and cuts”.
              </Text>
            </Popover.Dropdown>
          </Popover>
        </span>
      )}
    </Group>
  );
}
