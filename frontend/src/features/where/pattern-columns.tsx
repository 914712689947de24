import { Text, Tooltip } from '@mantine/core';
import type { DataTableColumn } from 'mantine-datatable';
import type { ReactNode } from 'react';

import type { Schema } from '@/lib/api';
import { formatCount, formatPercent } from '@/lib/format';
import { isTextList, useJsonParam } from '@/lib/url-state';

import { useAnalysis } from './analysis';
import { ChanceMark } from './chance-mark';
import { GapBar } from './gap-bar';
import { capitalized, formatT, type Measure } from './measure';
import { couldBeChance, formatInterval, formatQ, Q_HELP } from './significance';

type Row = Schema<'PatternRow'>;

interface Column {
  name: string;
  title: string;
  help: string;
  render: (row: Row) => ReactNode;
}

const T_HELP = 'The gap in standard errors. Unlike q, it does not allow for how many were tried.';

const DEFAULT_COLUMNS = ['count', 'rate', 'q'];
// These follow the divergence.
const TESTS = ['t', 'q'];

export function optionalColumns(measure: Measure): Column[] {
  return [
    {
      name: 'length',
      title: 'Items',
      help: 'How many items describe it.',
      render: (row) => row.length,
    },
    {
      name: 'count',
      title: 'Rows',
      help: 'How many rows it has.',
      render: (row) => formatCount(row.count),
    },
    {
      name: 'support',
      title: 'Support',
      help: 'Its share of all rows.',
      render: (row) => formatPercent(row.support),
    },
    {
      name: 'denominator',
      title: 'Denominator',
      help: `How many of its rows the ${measure.title} is measured on.`,
      render: (row) => formatCount(row.denominator),
    },
    {
      name: 'rate',
      title: measure.compares ? 'Change' : measure.isRate ? 'Rate' : 'Mean',
      help: `Its ${measure.title}, the rows that this is measured on, and its 95% interval.`,
      render: (row) => (
        <>
          {measure.value(row.rate)}
          {row.denominator !== row.count && (
            <Text span size="xs" c="dimmed">
              {' '}
              of {formatCount(row.denominator)}
            </Text>
          )}
          <Text size="xs" c="dimmed" lh={1.2}>
            {formatInterval(row, measure)}
          </Text>
        </>
      ),
    },
    { name: 't', title: 't', help: T_HELP, render: (row) => formatT(row.t) },
    {
      name: 'q',
      title: 'q',
      help: Q_HELP,
      render: (row) =>
        couldBeChance(row) ? <ChanceMark q={row.q}>chance?</ChanceMark> : formatQ(row.q),
    },
  ];
}

export function useShownColumns(): string[] {
  return useJsonParam('columns', isTextList)[0] ?? DEFAULT_COLUMNS;
}

function besideColumn(other: Measure): Column {
  return {
    name: `${other.name}_divergence`,
    title: capitalized(other.title),
    help: `${other.description} Sorts by its divergence.`,
    render: ({ also: { [other.name]: cell } }) =>
      cell && (
        <>
          {other.gap(cell.divergence)}
          <Text size="xs" c="dimmed">
            {other.value(cell.rate)}, t {formatT(cell.t)}
          </Text>
        </>
      ),
  };
}

/** The numeric columns of the table. `reach` is the divergence that fills a bar. */
export function useNumberColumns(also: string[], reach: number): DataTableColumn<Row>[] {
  const { measure, others } = useAnalysis();
  const shown = useShownColumns();
  const chosen = optionalColumns(measure).filter(({ name }) => shown.includes(name));
  const divergence: Column = {
    name: 'divergence',
    title: 'Divergence',
    help: `Its ${measure.title} less that of all rows${measure.isRate ? ', in percentage points' : ''}.`,
    render: (row) => <GapBar gap={row.divergence} reach={reach} faint={couldBeChance(row)} />,
  };
  return [
    ...chosen.filter(({ name }) => !TESTS.includes(name)),
    divergence,
    ...chosen.filter(({ name }) => TESTS.includes(name)),
    ...others.filter(({ name }) => also.includes(name)).map(besideColumn),
  ].map(({ name, title, help, render }) => ({
    accessor: name,
    render,
    sortable: true,
    textAlign: 'right',
    noWrap: true,
    title: (
      <Tooltip label={help} multiline maw={300} openDelay={300}>
        <span>{title}</span>
      </Tooltip>
    ),
  }));
}
