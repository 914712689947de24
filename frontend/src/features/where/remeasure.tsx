import { Box, Button, Menu } from '@mantine/core';
import { IconChevronDown, IconRepeat } from '@tabler/icons-react';
import { Link } from 'react-router';

import { Loading } from '@/components/loading';
import { Problem } from '@/components/problem';
import { plural } from '@/lib/format';
import { useDatasets } from '@/lib/queries';
import { useNumberParam } from '@/lib/url-state';
import { useWorkspace } from '@/lib/workspace';

import { useMoves } from './navigation';
import { useRemeasured } from './queries';

/** The findings, measured on the dataset that the URL names. */
export function useRemeasuring(enabled: boolean) {
  const { dataset } = useWorkspace();
  const [id] = useNumberParam('on');
  const datasets = useDatasets().data?.filter((one) => one.id !== dataset.id) ?? [];
  const other = datasets.find((one) => one.id === id);
  return { datasets, other, query: useRemeasured(enabled ? other?.id : undefined) };
}

type Remeasuring = ReturnType<typeof useRemeasuring>;

export function RemeasureMenu({ datasets, other }: Remeasuring) {
  const { go } = useMoves();
  return (
    <Menu position="bottom-end" width={300} shadow="md">
      <Menu.Target>
        <Button
          size="xs"
          variant={other ? 'light' : 'default'}
          leftSection={<IconRepeat size={14} />}
          rightSection={<IconChevronDown size={14} />}
        >
          Re-measure
        </Button>
      </Menu.Target>
      <Menu.Dropdown mah={400} style={{ overflowY: 'auto', overflowWrap: 'anywhere' }}>
        <Menu.Label>Do they hold on other rows with the same columns?</Menu.Label>
        {datasets.map(({ id, name, rows }) => (
          <Menu.Item
            key={id}
            fw={id === other?.id ? 700 : undefined}
            rightSection={<small>{plural(rows, 'row')}</small>}
            onClick={() => go({ on: id })}
          >
            {name}
          </Menu.Item>
        ))}
        {datasets.length === 0 && (
          <Menu.Item component={Link} to="/">
            Import another dataset first
          </Menu.Item>
        )}
        {other && (
          <>
            <Menu.Divider />
            <Menu.Item onClick={() => go({ on: null })}>Show this dataset only</Menu.Item>
          </>
        )}
      </Menu.Dropdown>
    </Menu>
  );
}

export function RemeasureNote({ other, query }: Remeasuring) {
  if (!other || query.data) return null;
  return (
    <Box px="md" pb="sm">
      {query.error ? (
        <Problem title={`Cannot re-measure on ${other.name}`} error={query.error} />
      ) : (
        <Loading label={`Measuring on ${other.name}`} />
      )}
    </Box>
  );
}
