import { ActionIcon, Menu } from '@mantine/core';
import { IconPhotoDown } from '@tabler/icons-react';
import type { EChartsOption } from 'echarts';
import { BarChart, LineChart, ScatterChart } from 'echarts/charts';
import {
  DataZoomInsideComponent,
  GridComponent,
  LegendComponent,
  MarkAreaComponent,
  MarkLineComponent,
  TooltipComponent,
} from 'echarts/components';
import { init, use as register, type ECElementEvent, type ECharts } from 'echarts/core';
import { SVGRenderer } from 'echarts/renderers';
import { useEffect, useEffectEvent, useRef } from 'react';

import { saveChart } from '@/lib/chart-export';
import { chartTheme } from '@/lib/chart-theme';
import { usePalette } from '@/lib/palette';
import { useAction } from '@/lib/queries';

import classes from './chart.module.css';

register([
  BarChart,
  LineChart,
  ScatterChart,
  DataZoomInsideComponent,
  GridComponent,
  LegendComponent,
  MarkAreaComponent,
  MarkLineComponent,
  TooltipComponent,
  SVGRenderer,
]);

export type ChartOption = EChartsOption;
export type ChartEvent = ECElementEvent;

interface Props {
  /** Give users' text through function formatters, and tooltips through `tooltipLines`. */
  option: ChartOption;
  height: number;
  /** What a screen reader says in place of the picture. */
  description: string;
  /** The name of the saved file. */
  name: string;
  onClick?: (event: ChartEvent) => void;
  onHover?: (event: ChartEvent | null) => void;
}

export function Chart({ option, height, description, name, onClick, onHover }: Props) {
  const palette = usePalette();
  const element = useRef<HTMLDivElement>(null);
  const chart = useRef<ECharts>(null);
  const click = useEffectEvent((event: ChartEvent) => onClick?.(event));
  const hover = useEffectEvent((event: ChartEvent | null) => onHover?.(event));

  useEffect(() => {
    const box = element.current as HTMLDivElement;
    // A chart in a hidden tab has no size until it is shown.
    const size = () => ({ width: box.clientWidth || 600, height: box.clientHeight || 300 });
    const instance = init(box, chartTheme(palette), { renderer: 'svg', ...size() });
    instance.on('click', (event) => click(event));
    instance.on('mouseover', (event) => hover(event));
    instance.on('mouseout', () => hover(null));
    const observer = new ResizeObserver(() => instance.resize(size()));
    observer.observe(box);
    chart.current = instance;
    return () => {
      observer.disconnect();
      instance.dispose();
    };
  }, [palette]);

  useEffect(() => {
    chart.current?.setOption(option, { notMerge: true });
  }, [option, palette]);

  const save = useAction((format: 'png' | 'svg') =>
    saveChart(chart.current as ECharts, name, format),
  );
  return (
    <div className={classes.frame} style={{ height }}>
      <div ref={element} className={classes.drawing} role="img" aria-label={description} />
      <Menu position="top-start">
        <Menu.Target>
          <ActionIcon className={classes.save} variant="default" aria-label="Save chart">
            <IconPhotoDown size={16} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Item onClick={() => save.mutate('png')}>Save as PNG</Menu.Item>
          <Menu.Item onClick={() => save.mutate('svg')}>Save as SVG</Menu.Item>
        </Menu.Dropdown>
      </Menu>
    </div>
  );
}
