import { Button } from '@mantine/core';
import { DataTable, type DataTableColumn, type DataTableSortStatus } from 'mantine-datatable';

import { Empty } from '@/components/empty';
import { formatCount } from '@/lib/format';

import { useMoves } from './navigation';
import { PAGE_SIZE, usePageNumber } from './pattern-query';
import classes from './where.module.css';

const UNSORTED = { columnAccessor: '', direction: 'desc' } as const;

interface Props<Row> {
  label: string;
  rows: Row[];
  total: number;
  /** These rows are the last ones loaded, and others are on their way. */
  stale: boolean;
  columns: DataTableColumn<Row>[];
  keyOf: (row: Row) => string;
  selected: string | null;
  hovered?: string | null;
  sort?: DataTableSortStatus<Row>;
  onSort?: (sort: DataTableSortStatus<Row>) => void;
  onHover?: (key: string | null) => void;
  onSelect: (row: Row) => void;
}

/** One page of a list that the server sorts and pages. Arrow keys move, and Enter selects. */
export function PagedTable<Row>(props: Props<Row>) {
  const { label, rows, total, stale, keyOf, selected, hovered, onHover, onSelect } = props;
  const page = usePageNumber();
  const { go } = useMoves();
  if (!stale && (page - 1) * PAGE_SIZE >= total) {
    return (
      <Empty title={`There is no page ${formatCount(page)}`}>
        <Button variant="default" onClick={() => go({ page: null })}>
          Go to the first page
        </Button>
      </Empty>
    );
  }

  const rowAttributes = (row: Row) => ({
    tabIndex: 0,
    'aria-current': keyOf(row) === selected,
    'data-hovered': keyOf(row) === hovered || undefined,
    onMouseEnter: () => onHover?.(keyOf(row)),
    onMouseLeave: () => onHover?.(null),
    onKeyDown: (event: React.KeyboardEvent) => {
      const { nextElementSibling, previousElementSibling } = event.currentTarget;
      const next = { ArrowDown: nextElementSibling, ArrowUp: previousElementSibling }[event.key];
      if (next instanceof HTMLElement) next.focus();
      else if (event.key === 'Enter' || event.key === ' ') onSelect(row);
      else return;
      event.preventDefault();
    },
  });

  return (
    <div className={classes.table} aria-busy={stale}>
      <DataTable
        aria-label={label}
        height="auto"
        verticalSpacing={6}
        records={rows}
        columns={props.columns}
        idAccessor={keyOf}
        customRowAttributes={rowAttributes}
        onRowClick={({ record }) => onSelect(record)}
        sortStatus={props.sort ?? UNSORTED}
        onSortStatusChange={props.onSort}
        page={page}
        onPageChange={(page) => go({ page })}
        totalRecords={total}
        recordsPerPage={PAGE_SIZE}
        paginationText={({ from }) =>
          `${formatCount(from)}–${formatCount(Math.min(total, page * PAGE_SIZE))} of ${formatCount(total)}`
        }
      />
    </div>
  );
}
