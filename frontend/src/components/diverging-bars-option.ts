import { sharedRange } from '@/lib/chart-range';
import { tooltipLines } from '@/lib/chart-text';
import { formatNumber, formatSigned } from '@/lib/format';
import type { Palette } from '@/lib/palette';

import type { ChartOption } from './chart';

export interface Bar {
  key: string;
  label: string;
  /** One value, or one for each series. */
  value: number | null | (number | null)[];
  /** The standard error of a single value. */
  error?: number;
  /** Words after the value. */
  note?: string;
  color?: string;
  /** More lines for the tooltip. */
  detail?: string[];
}

export interface Layout {
  bars: Bar[];
  series?: string[];
  range?: [number, number];
  /** Formats a size; the sign is added. */
  format?: (size: number) => string;
  axisLabel?: string;
  /** The keys of the bars that stand out. */
  highlight?: string[];
  labelWidth?: number;
  /** Set the values of a single series in a column this wide, and not at the ends of the bars. */
  valueWidth?: number;
}

const valuesOf = (bar: Bar) => [bar.value].flat();

function valueText(
  bar: Bar,
  value: number | null,
  format: Layout['format'] = formatNumber,
): string {
  const error = bar.error ? ` ± ${format(bar.error)}` : '';
  return formatSigned(value, format) + error + (bar.note ? ` · ${bar.note}` : '');
}

/** A bar's values in words, one for each series. */
export function describeValues(bar: Bar, { series, format }: Layout): string[] {
  return valuesOf(bar).map(
    (value, index) => (series ? `${series[index]}: ` : '') + valueText(bar, value, format),
  );
}

/** ECharts would drop further lines without a mark, and a cut rule would pass for a whole one. */
function withinTwoLines(text: string, width: number): string {
  const letters = Math.floor(width / 4);
  return text.length > letters ? `${text.slice(0, letters - 1)}…` : text;
}

function margins({ series, axisLabel }: Layout) {
  return { top: series ? 32 : 6, bottom: axisLabel ? 44 : 24 };
}

export function barsHeight(layout: Layout): number {
  const { top, bottom } = margins(layout);
  return top + bottom + layout.bars.length * (14 + 16 * (layout.series?.length ?? 1));
}

export function barsOption(layout: Layout, palette: Palette): ChartOption {
  const { bars, series, format, highlight, axisLabel, labelWidth = 170, valueWidth = 0 } = layout;
  const [min, max] = layout.range ?? sharedRange(bars.flatMap(valuesOf), !valueWidth);
  const faded = (bar?: Bar) => Boolean(bar && highlight?.length && !highlight.includes(bar.key));

  const point = (bar: Bar, index: number) => {
    const value = valuesOf(bar)[index] ?? null;
    const negative = value !== null && value < 0;
    const bySign = negative ? palette.negative : palette.positive;
    return {
      value: value ?? 0,
      itemStyle: {
        color: series ? undefined : (bar.color ?? bySign),
        opacity: faded(bar) ? 0.25 : 1,
        borderRadius: negative ? [3, 0, 0, 3] : [0, 3, 3, 0],
      },
      label: {
        position: negative ? ('left' as const) : ('right' as const),
        formatter: () => valueText(bar, value, format),
      },
    };
  };

  const column = (position: 'left' | 'right', width: number, text: (bar: Bar) => string) => ({
    type: 'category' as const,
    position,
    inverse: true,
    show: width > 0,
    data: bars.map((bar) => bar.key),
    axisLabel: {
      interval: 0,
      hideOverlap: false,
      width,
      overflow: 'break' as const,
      lineHeight: 13,
      formatter: (_: string, index: number) => withinTwoLines(text(bars[index] as Bar), width),
      color: (_?: string | number, index = 0) =>
        faded(bars[index]) ? palette.neutral : palette.text,
    },
  });

  return {
    grid: {
      ...margins(layout),
      left: labelWidth + 12,
      right: valueWidth + 16,
      outerBoundsMode: 'none',
    },
    legend: { show: Boolean(series), top: 0, selectedMode: false, itemWidth: 12, itemHeight: 12 },
    tooltip: {
      formatter: (point) => {
        const bar = bars[[point].flat()[0]?.dataIndex ?? 0] as Bar;
        return tooltipLines([bar.label, ...describeValues(bar, layout), ...(bar.detail ?? [])]);
      },
    },
    xAxis: {
      type: 'value',
      min,
      max,
      splitNumber: 4,
      name: axisLabel,
      nameLocation: 'middle',
      nameGap: 26,
      axisLabel: {
        showMinLabel: min === 0,
        showMaxLabel: false,
        formatter: (value) => formatSigned(value, format),
      },
    },
    yAxis: [
      column('left', labelWidth, (bar) => bar.label),
      {
        ...column('right', valueWidth, (bar) => describeValues(bar, layout).join()),
        axisLine: { show: false },
      },
    ],
    series: (series ?? ['']).map((name, index) => ({
      type: 'bar',
      name,
      barWidth: series ? 13 : 16,
      barGap: '15%',
      label: { show: !valueWidth, color: palette.text, fontSize: 11 },
      data: bars.map((bar) => point(bar, index)),
    })),
  };
}
