import type { ChartOption } from '@/components/chart';
import type { Schema } from '@/lib/api';
import { tooltipLines } from '@/lib/chart-text';
import { formatNumber, formatPattern } from '@/lib/format';
import type { Palette } from '@/lib/palette';

import { subgroupFacts, type Measure } from './measure';
import { couldBeChance } from './significance';

export type Point = Schema<'Subgroup'>;

const place = ({ support, divergence }: Point) => [support, divergence ?? 0];

/** Support against divergence, grey if it could be chance, with a ring around marked points. */
export function scatterOption(
  points: Point[],
  marked: Point[],
  measure: Measure,
  palette: Palette,
): ChartOption {
  const dense = points.length > 500;
  const colorOf = (point: Point) => {
    if (couldBeChance(point)) return palette.neutral;
    return (point.divergence ?? 0) < 0 ? palette.negative : palette.positive;
  };
  return {
    animation: false,
    grid: { top: 12, bottom: 38, left: 92, right: 56, outerBoundsMode: 'none' },
    tooltip: {
      formatter: (event) => {
        const point = points[[event].flat()[0]?.dataIndex ?? 0] as Point;
        return tooltipLines([formatPattern(point.pattern), ...subgroupFacts(point, measure)]);
      },
    },
    xAxis: {
      // Most subgroups are small, and a linear axis would pile them up at its left end.
      type: 'log',
      logBase: 2,
      min: ({ min }) => min * 0.96,
      max: 1,
      name: 'Support (share of rows, log scale)',
      nameLocation: 'middle',
      nameGap: 22,
      axisLine: { show: false, onZero: false },
      splitLine: { show: false },
      axisLabel: {
        customValues: [0.0001, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1],
        formatter: (share: number) => `${formatNumber(share * 100)}%`,
      },
    },
    yAxis: {
      type: 'value',
      splitNumber: 3,
      name: 'Divergence',
      nameLocation: 'middle',
      nameGap: 66,
      axisLine: { show: false },
      axisLabel: { formatter: (gap: number) => measure.gap(gap) },
    },
    series: [
      {
        id: 'points',
        type: 'scatter',
        symbolSize: dense ? 5 : 7,
        progressive: 0,
        data: points.map(place),
        itemStyle: {
          opacity: dense ? 0.45 : 0.65,
          color: ({ dataIndex }) => colorOf(points[dataIndex] as Point),
        },
        markLine: {
          silent: true,
          symbol: 'none',
          data: [{ yAxis: 0 }],
          lineStyle: { color: palette.muted },
          label: { position: 'end', color: palette.muted, formatter: () => 'overall' },
        },
      },
      {
        id: 'marked',
        type: 'scatter',
        silent: true,
        symbolSize: 15,
        clip: false,
        data: marked.map(place),
        itemStyle: { color: 'transparent', borderColor: palette.text, borderWidth: 2, opacity: 1 },
      },
    ],
  };
}
