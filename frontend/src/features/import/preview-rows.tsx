import { Paper, Table, Text } from '@mantine/core';

import type { Schema } from '@/lib/api';
import { formatCell } from '@/lib/format';

const MAX_COLUMNS = 60;

export function PreviewRows({ preview }: { preview: Schema<'Preview'> }) {
  const columns = preview.columns.slice(0, MAX_COLUMNS);
  const look = ({ kind }: Schema<'Column'>) => ({
    ta: kind === 'number' ? ('right' as const) : undefined,
    maw: 260,
    style: { overflow: 'hidden', textOverflow: 'ellipsis', whiteSpace: 'nowrap' },
  });
  return (
    <div>
      <Paper withBorder mah={232} tabIndex={0} style={{ overflow: 'auto' }}>
        <Table aria-label="First rows" stickyHeader fz={13} horizontalSpacing="sm">
          <Table.Thead>
            <Table.Tr>
              {columns.map((column) => (
                <Table.Th key={column.name} {...look(column)}>
                  {column.name}
                </Table.Th>
              ))}
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {preview.rows.map((row, position) => (
              <Table.Tr key={position}>
                {columns.map((column, index) => (
                  <Table.Td key={column.name} {...look(column)}>
                    {formatCell(row[index])}
                  </Table.Td>
                ))}
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      </Paper>
      {columns.length < preview.columns.length && (
        <Text size="xs" c="dimmed" mt={4}>
          The first {MAX_COLUMNS} columns. All of them are listed below.
        </Text>
      )}
    </div>
  );
}
