import { UnstyledButton } from '@mantine/core';
import { useElementSize } from '@mantine/hooks';
import { IconX } from '@tabler/icons-react';
import { useId, useState, type CSSProperties, type KeyboardEvent } from 'react';

import type { Schema } from '@/lib/api';
import { columnsInView, type RowColumn, type RowSort } from '@/lib/row-columns';
import { useRowPages } from '@/lib/row-pages';

import { Problem } from './problem';
import classes from './row-grid.module.css';

const ROW_HEIGHT = 34;
const SPARE_ROWS = 8;
const SPARE_WIDTH = 300;
// How much a column may widen to fill a grid that has room to spare.
const MAX_SLACK = 60;

interface Props {
  dataset: Schema<'Dataset'>;
  query: Schema<'RowQuery'>;
  columns: RowColumn[];
  /** The grid scrolls through `count` of the query's rows, from `start`. */
  start: number;
  count: number;
  height: number;
  selected?: number | null;
  onSort: (order: RowSort, sorted: boolean) => void;
  onRowClick?: (row: Schema<'Row'>) => void;
}

/** Draws only the rows and columns in view. */
export function RowGrid(props: Props) {
  const { dataset, query, columns, start, count, height, selected, onSort, onRowClick } = props;
  const id = useId();
  const { ref, width: viewWidth } = useElementSize<HTMLDivElement>();
  const [scroll, setScroll] = useState({ top: 0, left: 0 });
  const [active, setActive] = useState(0);
  const perScreen = Math.floor(height / ROW_HEIGHT) - 1;
  const first = Math.max(0, Math.floor(scroll.top / ROW_HEIGHT) - SPARE_ROWS);
  const last = Math.min(count - 1, first + perScreen + 2 * SPARE_ROWS);
  const { rowAt, failed } = useRowPages(dataset, query, start + first, start + last);
  const right = scroll.left + viewWidth + SPARE_WIDTH;
  const { inView, gap, width } = columnsInView(columns, scroll.left - SPARE_WIDTH, right);

  const slack = Math.max(0, Math.min(MAX_SLACK, (viewWidth - width) / columns.length));

  function choose(index: number) {
    const row = rowAt(start + index);
    setActive(index);
    if (row) onRowClick?.(row);
  }

  function onKeyDown(event: KeyboardEvent<HTMLDivElement>) {
    const grid = event.currentTarget;
    if (event.target !== grid || !onRowClick) return;
    if (event.key === 'Enter') choose(active);
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: perScreen, PageUp: -perScreen };
    const step = { ...steps, End: count, Home: -count }[event.key];
    if (step === undefined) return;
    event.preventDefault();
    const next = Math.max(0, Math.min(count - 1, active + step));
    setActive(next);
    const lowest = (next + 2) * ROW_HEIGHT - grid.clientHeight;
    grid.scrollTop = Math.min(next * ROW_HEIGHT, Math.max(lowest, grid.scrollTop));
  }

  const cellProps = ({ column, index }: (typeof inView)[number], place: number) => ({
    className: classes.cell,
    style: { width: column.width + slack, marginLeft: place === 1 ? gap : 0 },
    'aria-colindex': index + 1,
    'data-numeric': column.numeric || undefined,
  });

  const header = inView.map((cell, place) => {
    const { order, title } = cell.column;
    const sorted = query.sort === order.sort && query.sort_column === order.sort_column;
    const direction = query.descending ? 'descending' : 'ascending';
    return (
      <div
        key={cell.index}
        role="columnheader"
        aria-sort={sorted ? direction : undefined}
        {...cellProps(cell, place)}
      >
        <UnstyledButton
          title={title}
          onClick={() => {
            onSort(order, sorted);
            setActive(0);
            document.getElementById(id)?.scrollTo({ top: 0 });
          }}
        >
          {title}
          {sorted && <span aria-hidden>{query.descending ? ' ↓' : ' ↑'}</span>}
        </UnstyledButton>
      </div>
    );
  });

  const line = (index: number) => {
    const row = rowAt(start + index);
    return (
      <div
        key={index}
        id={`${id}-${index}`}
        role="row"
        className={classes.row}
        style={{ top: (index + 1) * ROW_HEIGHT }}
        aria-rowindex={index + 2}
        aria-selected={onRowClick && row && row.position === selected}
        data-active={(onRowClick && index === active) || undefined}
        data-clickable={onRowClick && true}
        onClick={() => choose(index)}
      >
        {row &&
          inView.map((cell, place) => {
            const text = cell.column.text(row);
            return (
              <div key={cell.index} role="gridcell" title={text} {...cellProps(cell, place)}>
                {row.mistake && cell.column.order.sort === 'predicted' && (
                  <IconX size={14} stroke={3} className={classes.mistake} aria-label="Wrong:" />
                )}
                {text}
              </div>
            );
          })}
      </div>
    );
  };

  return (
    <>
      {failed?.error && <Problem error={failed.error} onRetry={failed.refetch} />}
      <div
        ref={ref}
        id={id}
        role="grid"
        tabIndex={0}
        className={classes.grid}
        style={{ maxHeight: height, '--row-height': `${ROW_HEIGHT}px` } as CSSProperties}
        aria-label="Rows"
        aria-rowcount={count + 1}
        aria-colcount={columns.length}
        aria-activedescendant={onRowClick && `${id}-${active}`}
        onKeyDown={onKeyDown}
        onScroll={({ currentTarget: grid }) =>
          setScroll({ top: grid.scrollTop, left: grid.scrollLeft })
        }
      >
        <div
          style={{
            position: 'relative',
            width,
            minWidth: '100%',
            height: (count + 1) * ROW_HEIGHT,
          }}
        >
          <div role="row" aria-rowindex={1} className={`${classes.row} ${classes.head}`}>
            {header}
          </div>
          {Array.from({ length: Math.max(0, last - first + 1) }, (_, step) => line(first + step))}
        </div>
      </div>
    </>
  );
}
