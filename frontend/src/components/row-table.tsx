import { Box, Group, Loader, Pagination, Text, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { IconSearch } from '@tabler/icons-react';
import { useMemo, useState, type ReactNode } from 'react';

import { api, download, type Schema } from '@/lib/api';
import { formatCount, plural } from '@/lib/format';
import { inDataset, useRows } from '@/lib/queries';
import { isRowOrder, rowColumns } from '@/lib/row-columns';
import { pageSize } from '@/lib/row-pages';
import { useJsonParam, useTextParam } from '@/lib/url-state';

import { Empty } from './empty';
import { ExportMenu } from './export-menu';
import { Loading } from './loading';
import { Problem } from './problem';
import { RowGrid } from './row-grid';

// Browsers cap an element's height, so a longer table is scrolled one part at a time.
const PART_ROWS = 250_000;

interface Props {
  dataset: Schema<'Dataset'>;
  /** The filters. The table adds its own search and order. */
  query: Schema<'RowQuery'>;
  /** The position of the row to mark. */
  selected?: number | null;
  height?: number;
  toolbar?: ReactNode;
  firstColumns?: string[];
  onRowClick?: (row: Schema<'Row'>) => void;
}

export function RowTable({ dataset, query: filters, toolbar, firstColumns, ...grid }: Props) {
  const [typed, setTyped] = useTextParam('rows_text');
  const [text] = useDebouncedValue(typed?.trim() ?? '', 250);
  const [order, setOrder] = useJsonParam('rows_order', isRowOrder);
  const query = { ...order, ...filters, text };
  const scope = JSON.stringify([filters, text]);
  const [paging, setPaging] = useState({ scope, part: 0 });
  const start = paging.scope === scope ? paging.part * PART_ROWS : 0;

  const head = useRows(dataset.id, query, { offset: 0, limit: pageSize(dataset) });
  const total = head.data?.total ?? 0;
  const fromModel = filters.model_id != null;
  const columns = useMemo(
    () => rowColumns(dataset, head.data?.rows ?? [], { first: firstColumns, fromModel }),
    [dataset, head.data, firstColumns, fromModel],
  );
  const count = Math.min(PART_ROWS, total - start);

  const exportRows = (format: 'csv' | 'json') =>
    download(
      api.POST('/api/datasets/{dataset_id}/rows/export', {
        ...inDataset(dataset.id),
        body: { query, format },
        parseAs: 'blob',
      }),
    );

  return (
    <div>
      <Group gap="xs" px="md" py="xs">
        <TextInput
          type="search"
          size="xs"
          flex="1 1 120px"
          maw={240}
          aria-label="Search rows"
          placeholder="Search rows"
          maxLength={200}
          leftSection={head.isFetching ? <Loader size={12} /> : <IconSearch size={14} />}
          value={typed ?? ''}
          onChange={(event) => setTyped(event.currentTarget.value || null)}
        />
        {toolbar}
        <Group gap="xs" ml="auto" wrap="nowrap">
          <Text size="xs" c="dimmed" aria-live="polite">
            {head.data && plural(total, 'row')}
          </Text>
          <ExportMenu onExport={exportRows} />
        </Group>
      </Group>
      {head.error ? (
        <Box p="md">
          <Problem error={head.error} onRetry={head.refetch} />
        </Box>
      ) : head.isPending ? (
        <Loading label="Loading rows" />
      ) : total === 0 ? (
        <Empty title="No rows match" hint="Try another search or fewer filters." />
      ) : (
        <RowGrid
          key={scope + start}
          {...{ ...grid, dataset, query, columns, start, count }}
          height={grid.height ?? 420}
          onSort={(next, sorted) => {
            setOrder({ ...next, descending: sorted && !query.descending });
            setPaging({ scope, part: 0 });
          }}
        />
      )}
      {total > PART_ROWS && (
        <Group justify="space-between" px="md" py="xs">
          <Text size="xs" c="dimmed">
            Showing {formatCount(start + 1)} to {formatCount(start + count)}
          </Text>
          <Pagination
            size="sm"
            withControls={false}
            total={Math.ceil(total / PART_ROWS)}
            value={start / PART_ROWS + 1}
            onChange={(page) => setPaging({ scope, part: page - 1 })}
          />
        </Group>
      )}
    </div>
  );
}
