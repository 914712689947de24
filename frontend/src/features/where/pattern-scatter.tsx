import { Box, Text } from '@mantine/core';
import { useMemo } from 'react';

import { Chart, type ChartEvent } from '@/components/chart';
import { Problem } from '@/components/problem';
import { formatCount } from '@/lib/format';
import { usePalette } from '@/lib/palette';

import { useAnalysis } from './analysis';
import { useMoves } from './navigation';
import { pageAt, usePageNumber } from './pattern-query';
import type { Linked } from './pattern-table';
import { patternKey } from './patterns';
import { usePatterns, usePoints, useRowOf } from './queries';
import { scatterOption, type Point } from './scatter-option';

const HEIGHT = 180;
const MOST_POINTS = 2000;

export function PatternScatter({
  query,
  selected,
  hovered,
  onHover,
  total,
}: Linked & { total: number }) {
  const { measure } = useAnalysis();
  const { select } = useMoves();
  const palette = usePalette();
  const { data, error, refetch, isPlaceholderData } = usePoints(query);
  // A large result is thinned out, and the rows of the table must still have their points.
  const listed = usePatterns(query, pageAt(usePageNumber())).data?.rows;
  const own = useRowOf(selected, query);
  const byKey = useMemo(() => {
    const defined = [...(data ?? []), ...(listed ?? [])].filter(
      (point) => point.divergence !== null,
    );
    return new Map(defined.map((point) => [patternKey(point.pattern), point]));
  }, [data, listed]);
  const points = useMemo(() => [...byKey.values()], [byKey]);
  const lit = byKey.get(hovered ?? '');
  const option = useMemo(() => {
    const marked = [own, lit].filter((point): point is Point => point?.divergence != null);
    return scatterOption(points, marked, measure, palette);
  }, [points, own, lit, measure, palette]);

  if (error) return <Problem error={error} onRetry={refetch} />;
  if (!data) return <Box h={HEIGHT} />;
  const patternAt = (event: ChartEvent | null) => event && points[event.dataIndex]?.pattern;
  return (
    <Box pos="relative" aria-busy={isPlaceholderData}>
      <Chart
        option={option}
        height={HEIGHT}
        name={`subgroups-${measure.name}`}
        description={`Support against divergence in ${measure.title}. The table lists the same subgroups.`}
        onClick={(event) => {
          const pattern = patternAt(event);
          if (pattern) select(pattern);
        }}
        onHover={(event) => {
          const pattern = patternAt(event);
          onHover(pattern ? patternKey(pattern) : null);
        }}
      />
      {total > MOST_POINTS && (
        <Text size="xs" c="dimmed" pos="absolute" right={24} bottom={2}>
          {formatCount(points.length)} drawn, extremes included
        </Text>
      )}
    </Box>
  );
}
