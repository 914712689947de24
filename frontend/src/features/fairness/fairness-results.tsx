import { Group, SimpleGrid, Stack, Tabs, Text } from '@mantine/core';

import { Loading } from '@/components/loading';
import { Problem } from '@/components/problem';
import { plural } from '@/lib/format';
import { useTextParam } from '@/lib/url-state';
import { useWorkspace } from '@/lib/workspace';

import { CriterionCard } from './criterion-card';
import classes from './fairness.module.css';
import { GroupTable } from './group-table';
import { useFairness, type Choices } from './queries';

export function FairnessResults({ choices }: { choices: Choices }) {
  const { dataset, model } = useWorkspace();
  const { data, error, refetch, isFetching } = useFairness(choices);
  const [by, setBy] = useTextParam('by');
  const [criterion, setCriterion] = useTextParam('criterion');
  if (error) return <Problem error={error} onRetry={refetch} />;
  if (!data) return <Loading label="Comparing groups" />;

  const keyOf = ({ attributes }: { attributes: string[] }) => JSON.stringify(attributes);
  const level = data.levels.find((one) => keyOf(one) === by) ?? data.levels[0];
  const chosen = level?.criteria.find(({ name }) => name === criterion) ?? level?.criteria[0];
  if (!level || !chosen) return null;
  const split = model !== undefined && model.explain_rows < dataset.rows;
  const heldOut = split && choices.subset === 'explain';
  return (
    <Tabs value={keyOf(level)} onChange={(key) => setBy(key, { push: true })}>
      <Group justify="space-between" gap="xs" className={classes.tabBar}>
        <Tabs.List aria-label="Compare by">
          {data.levels.map((one) => (
            <Tabs.Tab key={keyOf(one)} value={keyOf(one)}>
              {one.attributes.join(' × ')}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        <Text size="sm" c="dimmed">
          {plural(data.rows_used, heldOut ? 'held-out row' : 'row')}
          {split && !heldOut && ', training rows included'}
          {data.rows_left_out > 0 &&
            ` · ${plural(data.rows_left_out, 'row')} left out for lack of an outcome`}
        </Text>
      </Group>
      <Tabs.Panel value={keyOf(level)} pt="sm" aria-busy={isFetching}>
        <Stack gap="sm">
          <SimpleGrid cols={{ base: 1, md: 3 }} spacing="sm">
            {level.criteria.map((one) => (
              <CriterionCard
                key={one.name}
                criterion={one}
                selected={one === chosen}
                onSelect={() => setCriterion(one.name, { push: true })}
              />
            ))}
          </SimpleGrid>
          <GroupTable
            key={keyOf(level) + chosen.name}
            criterion={chosen}
            small={data.small_below}
          />
        </Stack>
      </Tabs.Panel>
    </Tabs>
  );
}
