import { Badge, Group, Tooltip } from '@mantine/core';
import { IconArrowBackUp } from '@tabler/icons-react';

import { Loading } from '@/components/loading';
import { PatternChips } from '@/components/pattern-chips';
import { Problem } from '@/components/problem';
import type { Schema } from '@/lib/api';

import { useMoves } from './navigation';
import { PagedTable } from './paged-table';
import { useNumberColumns } from './pattern-columns';
import { pageAt, usePageNumber, type PatternQuery } from './pattern-query';
import { patternKey, type Pattern } from './patterns';
import { usePatterns, usePoints, useRowOf } from './queries';

type Row = Schema<'PatternRow'>;

/** What the table and the scatter share. */
export interface Linked {
  query: PatternQuery;
  selected: Pattern | null;
  /** The key of the pattern under the pointer, in either. */
  hovered: string | null;
  onHover: (key: string | null) => void;
}

const keyOf = (row: Row) => patternKey(row.pattern);

export function PatternTable(props: Linked & { chosen: Pattern | null }) {
  const { query, selected, chosen, hovered, onHover } = props;
  const { change, select } = useMoves();
  const page = usePatterns(query, pageAt(usePageNumber()));
  const own = useRowOf(chosen, query);
  const sizes = usePoints(query).data?.map(({ divergence }) => Math.abs(divergence ?? 0));
  const numbers = useNumberColumns(query.also, sizes ? Math.max(...sizes) : Infinity);
  if (page.error) return <Problem error={page.error} onRetry={page.refetch} />;
  if (!page.data) return <Loading label="Loading subgroups" />;

  // A subgroup picked in the scatter or the side panel may be on another page.
  const { rows, total } = page.data;
  const pinned = own && !rows.some((row) => keyOf(row) === keyOf(own)) ? own : undefined;
  const subgroup = {
    accessor: 'pattern',
    title: (
      <Group justify="space-between" gap="xs">
        Subgroup
        <Group gap={4} c="dimmed" fw={400}>
          has a corrective item
          <IconArrowBackUp size={15} aria-hidden />
        </Group>
      </Group>
    ),
    width: '100%',
    render: (row: Row) => <PatternCell row={row} pinned={row === pinned} />,
  };
  return (
    <PagedTable
      label="Subgroups"
      rows={pinned ? [pinned, ...rows] : rows}
      total={total}
      stale={page.isPlaceholderData}
      columns={[subgroup, ...numbers]}
      keyOf={keyOf}
      selected={selected && patternKey(selected)}
      hovered={hovered}
      onHover={onHover}
      onSelect={(row) => select(row.pattern)}
      sort={{ columnAccessor: query.sort, direction: query.descending ? 'desc' : 'asc' }}
      onSort={({ columnAccessor: sort, direction }) =>
        change({ sort, order: sort === query.sort ? direction : sort === 'q' ? 'asc' : 'desc' })
      }
    />
  );
}

function PatternCell({ row, pinned }: { row: Row; pinned: boolean }) {
  return (
    <Group gap={6} wrap="nowrap" justify="space-between" miw={240}>
      <PatternChips pattern={row.pattern} />
      <Group gap={6} wrap="nowrap" flex="none">
        {pinned && <Badge size="sm">Selected</Badge>}
        {row.corrective && (
          <Tooltip label="Has a corrective item: adding it brings the divergence nearer to zero">
            <IconArrowBackUp
              size={15}
              role="img"
              aria-label="Has a corrective item"
              color="var(--mantine-color-dimmed)"
            />
          </Tooltip>
        )}
      </Group>
    </Group>
  );
}
