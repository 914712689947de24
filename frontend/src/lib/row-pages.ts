import { useThrottledValue } from '@mantine/hooks';
import { useQueries } from '@tanstack/react-query';

import type { Schema } from './api';
import { rowsQuery } from './queries';

/** Fewer rows at a time from a wide table, so that a reply stays small. */
export function pageSize(dataset: Schema<'Dataset'>): number {
  return Math.max(40, Math.min(200, Math.floor(10_000 / dataset.width)));
}

/** Load the pages that hold the rows from `first` to `last`. */
export function useRowPages(
  dataset: Schema<'Dataset'>,
  query: Schema<'RowQuery'>,
  first: number,
  last: number,
) {
  const limit = pageSize(dataset);
  // Dragging the scrollbar passes thousands of pages that nobody will read.
  const firstPage = useThrottledValue(Math.floor(first / limit), 120);
  const count = Math.max(0, Math.floor(last / limit) - Math.floor(first / limit) + 1);
  const pages = useQueries({
    queries: Array.from({ length: count }, (_, step) =>
      rowsQuery(dataset.id, query, { offset: (firstPage + step) * limit, limit }),
    ),
  });
  return {
    rowAt: (index: number) =>
      pages[Math.floor(index / limit) - firstPage]?.data?.rows[index % limit],
    failed: pages.find((page) => page.error),
  };
}
