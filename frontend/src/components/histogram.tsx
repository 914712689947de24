import type { Schema } from '@/lib/api';
import { histogramAxis } from '@/lib/cuts';
import { formatNumber, plural } from '@/lib/format';
import { usePalette } from '@/lib/palette';

const MAX_CATEGORIES = 16;

function shapes(column: Schema<'Column'>) {
  if (column.kind === 'number') {
    const { bars, shareOf } = histogramAxis(column);
    return bars.map(({ from, to, count }) => ({
      left: shareOf(from),
      width: shareOf(to) - shareOf(from),
      label: column.edges.length
        ? `${formatNumber(from)} to ${formatNumber(to)}`
        : formatNumber((from + to) / 2),
      count,
    }));
  }
  const counts = column.counts.slice(0, MAX_CATEGORIES);
  const width = 1 / Math.max(6, counts.length);
  return counts.map((count, at) => ({ left: at * width, width, label: column.values[at], count }));
}

/** Plain SVG, since a page may hold dozens of them. */
export function Histogram({ column, height = 28 }: { column: Schema<'Column'>; height?: number }) {
  const palette = usePalette();
  const bars = shapes(column);
  const tallest = Math.max(1, ...bars.map(({ count }) => count));
  return (
    <svg
      role="img"
      aria-label={`Distribution of ${column.name}`}
      width="100%"
      height={height}
      style={{ display: 'block' }}
    >
      {bars.map(({ left, width, label, count }, index) => {
        const size = count && Math.max(1.5, (count / tallest) * height);
        return (
          <rect
            key={index}
            x={`${(left + width * 0.06) * 100}%`}
            width={`${Math.max(0.6, width * 88)}%`}
            y={height - size}
            height={size}
            rx={1}
            fill={palette.accent}
            opacity={0.55}
          >
            <title>{[label, plural(count, 'row')].filter(Boolean).join(': ')}</title>
          </rect>
        );
      })}
    </svg>
  );
}
