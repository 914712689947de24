import { Anchor, Table, Text } from '@mantine/core';
import { Link } from 'react-router';

import { Paged } from '@/components/paged';
import { RecordMenu } from '@/components/record-menu';
import type { Schema } from '@/lib/api';
import { formatCount, formatDate } from '@/lib/format';
import { datasetPath } from '@/lib/workspace';

interface Props {
  datasets: Schema<'DatasetCard'>[];
  editable: boolean;
}

export function DatasetTable({ datasets, editable }: Props) {
  const line = ({ id, name, rows, width, setup, created }: Schema<'DatasetCard'>) => (
    <Table.Tr key={id}>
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
        {formatDate(created)}
      </Table.Td>
      <Table.Td>
        <RecordMenu kind="dataset" {...{ id, name, editable }} />
      </Table.Td>
    </Table.Tr>
  );
  return (
    <Paged items={datasets.toSorted((a, b) => b.id - a.id)} size={8}>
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
          <Table.Tbody>{page.map(line)}</Table.Tbody>
        </Table>
      )}
    </Paged>
  );
}
