import { Group, Title, Tooltip, UnstyledButton } from '@mantine/core';

import { Histogram } from '@/components/histogram';
import { Loading } from '@/components/loading';
import { Problem } from '@/components/problem';
import type { Schema } from '@/lib/api';
import { histogramAxis } from '@/lib/cuts';
import { formatCell, formatPattern } from '@/lib/format';
import { usePalette } from '@/lib/palette';

import { useAnalysis } from './analysis';
import styles from './intervals.module.css';
import { subgroupFacts } from './measure';
import { useMoves } from './navigation';
import { patternKey, type Pattern } from './patterns';
import { useIntervals } from './queries';
import { couldBeChance, effectOf } from './significance';

const FAN = 40;
const HISTOGRAM = 48;

interface Props {
  column: Schema<'Column'>;
  selected: Pattern | null;
}

/**
 * An attribute's intervals, widest on top, over its histogram. The finest get equal widths, since
 * on a skewed attribute most would be too thin to read, and fan out to their true places.
 */
export function IntervalTree({ column, selected }: Props) {
  const { search, measure } = useAnalysis();
  const { select } = useMoves();
  const palette = usePalette();
  const { data, error, refetch } = useIntervals(column.name);
  if (error) return <Problem error={error} onRetry={refetch} />;
  if (!data) return <Loading />;

  const cuts = search.cuts[column.name] ?? [];
  const leaves = cuts.length + 1;
  const edges = [0, ...cuts.map(histogramAxis(column).shareOf), 1];
  const reach = Math.max(...data.map((one) => Math.abs(effectOf(one, measure) ?? 0))) || 1;
  const levels = Math.max(...data.map(({ depth }) => depth));
  const placed = data.map((interval) => {
    const gap = effectOf(interval, measure) ?? 0;
    const doubtful = interval.q === null || couldBeChance(interval);
    const hue = doubtful ? palette.muted : gap > 0 ? palette.positive : palette.negative;
    const strength = doubtful ? 12 : 12 + (36 * Math.abs(gap)) / reach;
    return {
      interval,
      start: interval.above === null ? 0 : cuts.indexOf(interval.above) + 1,
      end: interval.up_to === null ? leaves : cuts.indexOf(interval.up_to) + 1,
      color: `color-mix(in srgb, ${hue} ${strength}%, transparent)`,
    };
  });
  const foot = FAN + HISTOGRAM;
  return (
    <section aria-label={`Intervals of ${column.name}`}>
      <Title order={3} size="h4" mb={6}>
        {column.name}
      </Title>
      <div className={styles.tree} style={{ gridTemplateColumns: `repeat(${leaves}, 1fr)` }}>
        {placed.map(({ interval, start, end, color }) => {
          const { pattern, depth, rate } = interval;
          const facts = [formatPattern(pattern), ...subgroupFacts(interval, measure)];
          const last = end - start === 1 ? levels : depth;
          return (
            <Tooltip key={patternKey(pattern)} label={facts.join('\n')} className={styles.facts}>
              <UnstyledButton
                className={styles.interval}
                aria-current={patternKey(selected ?? {}) === patternKey(pattern)}
                style={{ gridArea: `${depth} / ${start + 1} / ${last + 1} / ${end + 1}` }}
                bg={color}
                onClick={() => select(pattern)}
              >
                <span>{pattern[column.name]}</span> <b>{measure.value(rate)}</b>
              </UnstyledButton>
            </Tooltip>
          );
        })}
      </div>
      <div className={styles.plot} style={{ paddingTop: FAN }}>
        <svg viewBox={`0 0 1 ${foot}`} preserveAspectRatio="none" aria-hidden>
          {placed
            .filter(({ start, end }) => end - start === 1)
            .map(({ start, end, color }) => (
              <path
                key={start}
                d={`M${start / leaves} 0H${end / leaves}L${edges[end]} ${FAN}V${foot}H${edges[start]}V${FAN}Z`}
                style={{ fill: color, stroke: palette.surface }}
              />
            ))}
        </svg>
        <Histogram column={column} height={HISTOGRAM} />
      </div>
      <Group justify="space-between" fz="xs" c="dimmed">
        <span>{formatCell(column.minimum)}</span>
        <span>{formatCell(column.maximum)}</span>
      </Group>
    </section>
  );
}
