import { Skeleton } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';

import { Problem } from '@/components/problem';

interface Props<Answer> {
  query: UseQueryResult<Answer>;
  height?: number;
  children: (answer: Answer) => ReactNode;
}

export function Answered<Answer>({ query, height = 320, children }: Props<Answer>) {
  if (query.isError) return <Problem error={query.error} onRetry={query.refetch} />;
  if (query.isPending) return <Skeleton role="status" aria-label="Explaining" h={height} />;
  return children(query.data);
}
