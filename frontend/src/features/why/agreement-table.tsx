import { Badge, Table, Text, VisuallyHidden } from '@mantine/core';
import { IconCircleCheckFilled } from '@tabler/icons-react';

import type { Schema } from '@/lib/api';
import { formatSigned } from '@/lib/format';

import { cellText } from './fields';
import { conditionText } from './statement';
import classes from './methods.module.css';

type Attribute = Schema<'ComparedAttribute'>;

const TITLES = { lace: 'LACE', lime: 'LIME', lore: 'LORE', counterfactuals: 'Counterfactuals' };
const METHODS = Object.keys(TITLES) as (keyof typeof TITLES)[];

function Agreement({ row: { agreement, methods } }: { row: Attribute }) {
  if (agreement === 'opposed') return <Badge color="orange">Opposite signs</Badge>;
  if (agreement === 'all') return <Badge color="teal">All agree</Badge>;
  return <Badge color="gray">{agreement === 'one' ? 'Only one' : `${methods.length} agree`}</Badge>;
}

interface Props {
  attributes: Attribute[];
  format: (size: number) => string;
}

export function AgreementTable({ attributes, format }: Props) {
  const cells = (row: Attribute) => ({
    lace: formatSigned(row.lace, format),
    lime: formatSigned(row.lime, format),
    lore: row.lore === null ? '–' : conditionText('', row.lore),
    counterfactuals: row.counterfactuals === null ? '–' : `→ ${cellText(row.counterfactuals)}`,
  });
  return (
    <>
      <Table aria-label="Agreement" horizontalSpacing={8} className={classes.agreement}>
        <Table.Thead>
          <Table.Tr>
            {['Attribute', ...Object.values(TITLES), 'Agreement'].map((title) => (
              <Table.Th key={title}>{title}</Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {attributes.map((row) => (
            <Table.Tr key={row.attribute}>
              <Table.Th scope="row">{row.attribute}</Table.Th>
              {METHODS.map((method) => (
                <Table.Td key={method} data-named={row.methods.includes(method) || undefined}>
                  <div>
                    <IconCircleCheckFilled size={14} aria-hidden />
                    {cells(row)[method]}
                    {row.methods.includes(method) && <VisuallyHidden>, named</VisuallyHidden>}
                  </div>
                </Table.Td>
              ))}
              <Table.Td>
                <Agreement row={row} />
              </Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
      <Text size="xs" c="dimmed" mt={6}>
        A tick means that the method points to the attribute: it is among its three strongest, in
        its rule, or changed by it.
      </Text>
    </>
  );
}
