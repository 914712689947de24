import { NativeSelect, Table, Text, TextInput } from '@mantine/core';
import { IconSearch } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';

import type { Schema } from '@/lib/api';
import { formatCell, formatPercent, plural } from '@/lib/format';
import { roleOf, withRole, type Role } from '@/lib/roles';

import { Histogram } from './histogram';
import { Paged } from './paged';
import { Panel } from './panel';

type Column = Schema<'Column'>;

const PAGE_SIZE = 20;

export const KIND_TITLES: Record<Column['kind'], string> = {
  number: 'Number',
  category: 'Category',
  date: 'Date',
  identifier: 'Identifier',
  text: 'Free text',
  constant: 'Constant',
};

function roleOptions({ kind, set_aside }: Column) {
  return [
    { value: 'attribute', label: 'Attribute', disabled: set_aside !== null },
    { value: 'target', label: 'Target' },
    { value: 'prediction', label: 'Prediction' },
    { value: 'score', label: 'Score', disabled: kind !== 'number' },
    { value: 'identifier', label: 'Row name' },
    { value: 'ignored', label: 'Set aside' },
  ];
}

function summary({ kind, minimum, maximum, values, distinct }: Column): string {
  if (minimum !== null && (kind === 'number' || kind === 'date')) {
    const show = (end: Column['minimum']) =>
      typeof end === 'number' && !Number.isInteger(end)
        ? formatCell(Number(end.toPrecision(7)))
        : formatCell(end);
    return `${show(minimum)} to ${show(maximum)}`;
  }
  return [plural(distinct, 'value'), values.slice(0, 6).join(', ')].filter(Boolean).join(': ');
}

function missingShare(share: number): string {
  return share === 0 ? '–' : share < 0.001 ? '<0.1%' : formatPercent(share);
}

interface Props {
  columns: Column[];
  setup: Schema<'Setup'>;
  /** Without it, the roles are only shown. */
  onChange?: (setup: Schema<'Setup'>) => void;
  renderKind?: (column: Column) => ReactNode;
  renderBins?: (column: Column) => ReactNode;
}

export function ColumnsPanel({ columns, setup, onChange, ...cells }: Props) {
  const [text, setText] = useState('');
  const found = columns.filter(({ name }) => name.toLowerCase().includes(text.toLowerCase()));

  const line = (column: Column) => (
    <Table.Tr key={column.name}>
      <Table.Th scope="row" fw={500} style={{ overflowWrap: 'anywhere' }}>
        {column.name}
        {column.set_aside && ['ignored', 'identifier'].includes(roleOf(setup, column)) && (
          <Text size="xs" c="dimmed">
            Set aside: {column.set_aside}
          </Text>
        )}
      </Table.Th>
      <Table.Td>{cells.renderKind?.(column) ?? KIND_TITLES[column.kind]}</Table.Td>
      <Table.Td>
        {onChange ? (
          <NativeSelect
            size="xs"
            aria-label={`Role of ${column.name}`}
            data={roleOptions(column)}
            value={roleOf(setup, column)}

            onChange={({ target }) => onChange(withRole(setup, column.name, target.value as Role))}
          />
        ) : (
          roleOptions(column).find(({ value }) => value === roleOf(setup, column))?.label
        )}
      </Table.Td>
      <Table.Td ta="right" c={column.missing ? undefined : 'dimmed'}>
        {missingShare(column.missing)}
      </Table.Td>
      <Table.Td>
        {['number', 'category'].includes(column.kind) && <Histogram column={column} />}
      </Table.Td>
      <Table.Td>
        <Text size="sm" c="dimmed" truncate title={summary(column)}>
          {summary(column)}
        </Text>
      </Table.Td>
      {cells.renderBins && <Table.Td>{cells.renderBins(column)}</Table.Td>}
    </Table.Tr>
  );

  const search = columns.length > PAGE_SIZE && (
    <TextInput
      type="search"
      size="xs"
      aria-label="Find a column"
      placeholder="Find a column"
      leftSection={<IconSearch size={14} />}
      value={text}
      onChange={(event) => setText(event.currentTarget.value)}
    />
  );
  return (
    <Panel
      flush
      title="Columns"
      help="Attributes describe subgroups, and are what a model is trained on here."
      actions={search}
    >
      <Paged items={found} size={PAGE_SIZE}>
        {(page) => (
          <Table.ScrollContainer type="native" minWidth={980}>
            <Table layout="fixed" horizontalSpacing="md" verticalSpacing={6}>
              <Table.Thead>
                <Table.Tr>
                  <Table.Th w="19%">Name</Table.Th>
                  <Table.Th w={cells.renderKind ? 150 : 110}>Kind</Table.Th>
                  <Table.Th w={150}>Role</Table.Th>
                  <Table.Th w={90} ta="right">
                    Missing
                  </Table.Th>
                  <Table.Th w={160}>Distribution</Table.Th>
                  <Table.Th>Values</Table.Th>
                  {cells.renderBins && <Table.Th w="20%">Cuts</Table.Th>}
                </Table.Tr>
              </Table.Thead>
              <Table.Tbody>{page.map(line)}</Table.Tbody>
              {page.length === 0 && <Table.Caption pb="md">No column has that name.</Table.Caption>}
            </Table>
          </Table.ScrollContainer>
        )}
      </Paged>
    </Panel>
  );
}
