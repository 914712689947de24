import { VisuallyHidden } from '@mantine/core';
import { useMemo, useState } from 'react';

import { usePalette } from '@/lib/palette';

import { Chart, type ChartEvent } from './chart';
import { barsHeight, barsOption, describeValues, type Layout } from './diverging-bars-option';

export type { Bar } from './diverging-bars-option';

interface Props extends Layout {
  description: string;
  name: string;
  onHover?: (key: string | null) => void;
  onClick?: (key: string) => void;
}

/** Signed horizontal bars, drawn from the top in the order given. */
export function DivergingBars({ description, name, onHover, onClick, ...layout }: Props) {
  const { bars, series, range, format, axisLabel, highlight, labelWidth, valueWidth } = layout;
  const palette = usePalette();
  const [focused, setFocused] = useState<string | null>(null);
  const option = useMemo(() => {
    const lit = focused === null ? highlight : [focused];
    const shown = {
      bars,
      series,
      range,
      format,
      axisLabel,
      labelWidth,
      valueWidth,
      highlight: lit,
    };
    return barsOption(shown, palette);
  }, [bars, series, range, format, axisLabel, labelWidth, valueWidth, highlight, focused, palette]);

  const keyOf = (event: ChartEvent | null) => (event && bars[event.dataIndex]?.key) ?? null;
  const click = (key: string | null) => key !== null && onClick?.(key);
  return (
    <div style={{ position: 'relative' }}>
      <Chart
        option={option}
        height={barsHeight({ bars, series, axisLabel })}
        description={description}
        name={name}
        onHover={(event) => onHover?.(keyOf(event))}
        onClick={(event) => click(keyOf(event))}
      />
      {/* The same bars for screen readers and the keyboard; the one in focus lights up above. */}
      <VisuallyHidden component="ul" aria-label={description} top={0}>
        {bars.map((bar) => {
          const text = `${bar.label}: ${describeValues(bar, { bars, series, format }).join(', ')}`;
          return (
            <li key={bar.key}>
              {onClick ? (
                <button
                  type="button"
                  onClick={() => onClick(bar.key)}
                  onFocus={() => setFocused(bar.key)}
                  onBlur={() => setFocused(null)}
                >
                  {text}
                </button>
              ) : (
                text
              )}
            </li>
          );
        })}
      </VisuallyHidden>
    </div>
  );
}
