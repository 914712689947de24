import { Anchor, Table, Text } from '@mantine/core';
import { Link } from 'react-router';

import { Paged } from '@/components/paged';
import { Panel } from '@/components/panel';
import { Problem } from '@/components/problem';
import { RecordMenu } from '@/components/record-menu';
import type { Schema } from '@/lib/api';
import { formatCount } from '@/lib/format';
import { useDatasets } from '@/lib/queries';
import { datasetPath } from '@/lib/workspace';

const dates = new Intl.DateTimeFormat('en-US', { dateStyle: 'medium' });

function DatasetLine({ id, name, rows, width, setup, created }: Schema<'DatasetCard'>) {
  return (
    <Table.Tr>
      <Table.Td>
        <Anchor component={Link} to={datasetPath(id)} size="sm" fw={500} truncate display="block">
          {name}
        </Anchor>
      </Table.Td>
      <Table.Td>
        <Text size="sm" truncate>
          {setup.target ?? setup.score ?? '–'}
        </Text>
      </Table.Td>
      <Table.Td ta="right">{formatCount(rows)}</Table.Td>
      <Table.Td ta="right">{formatCount(width)}</Table.Td>
      <Table.Td ta="right" c="dimmed">
        {dates.format(new Date(created))}
      </Table.Td>
      <Table.Td>
        <RecordMenu kind="dataset" id={id} name={name} />
      </Table.Td>
    </Table.Tr>
  );
}

export function DatasetList() {
  const datasets = useDatasets();
  if (datasets.error) return <Problem error={datasets.error} onRetry={datasets.refetch} />;
  if (!datasets.data?.length) return null;
  return (
    <Panel flush title="Your datasets">
      <Paged items={datasets.data.toSorted((a, b) => b.id - a.id)} size={8}>
        {(page) => (
          <Table layout="fixed" horizontalSpacing="md">
            <Table.Thead>
              <Table.Tr>
                <Table.Th w="36%">Name</Table.Th>
                <Table.Th>Outcome</Table.Th>
                {['Rows', 'Columns', 'Added'].map((title) => (
                  <Table.Th key={title} ta="right">
                    {title}
                  </Table.Th>
                ))}
                <Table.Th w={60} aria-label="Actions" />
              </Table.Tr>
            </Table.Thead>
            <Table.Tbody>
              {page.map((dataset) => (
                <DatasetLine key={dataset.id} {...dataset} />
              ))}
            </Table.Tbody>
          </Table>
        )}
      </Paged>
    </Panel>
  );
}
