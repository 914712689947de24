import { Slider } from '@mantine/core';
import { useRef, useState } from 'react';

import type { Schema } from '@/lib/api';

import { cellText, sliderStep } from './fields';

// Each report rewrites the URL, which browsers allow only about ten times a second.
const REPORT_EVERY_MS = 150;

interface Props {
  column: Schema<'Column'>;
  text: string;
  onSlide: (text: string, continued: boolean) => void;
}

export function ValueSlider({ column, text, onSlide }: Props) {
  const [dragged, setDragged] = useState<number | null>(null);
  const reported = useRef(-Infinity);
  const minimum = Number(column.minimum);
  const typed = text !== '' && Number.isFinite(Number(text)) ? Number(text) : minimum;
  return (
    <Slider
      flex={1}
      size="sm"
      label={null}
      thumbLabel={`Slide ${column.name}`}
      min={minimum}
      max={Number(column.maximum)}
      step={sliderStep(column)}
      value={dragged ?? typed}
      onChange={(number) => {
        setDragged(number);
        if (performance.now() - reported.current < REPORT_EVERY_MS) return;
        onSlide(cellText(number), dragged !== null);
        reported.current = performance.now();
      }}
      onChangeEnd={(number) => {
        onSlide(cellText(number), true);
        setDragged(null);
      }}
    />
  );
}
