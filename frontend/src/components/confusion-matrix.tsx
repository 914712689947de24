import { alpha, Text } from '@mantine/core';

import type { Schema } from '@/lib/api';
import { formatCount, plural } from '@/lib/format';
import { usePalette } from '@/lib/palette';

import classes from './confusion-matrix.module.css';

const MAX_CLASSES = 40;

interface Props {
  confusion: Schema<'Confusion'>;
  selected?: { actual: string | null; predicted: string | null } | null;
  onSelect?: (actual: string, predicted: string) => void;
}

export function ConfusionMatrix({ confusion, selected, onSelect }: Props) {
  const palette = usePalette();
  const every = confusion.classes.map((label, index) => {
    const counts = confusion.counts[index] ?? [];
    return { label, index, counts, total: counts.reduce((sum, count) => sum + count, 0) };
  });
  const shown = every
    .toSorted((a, b) => b.total - a.total)
    .slice(0, MAX_CLASSES)
    .sort((a, b) => a.index - b.index);

  const cell = (actual: (typeof every)[number], predicted: (typeof every)[number]) => {
    const count = actual.counts[predicted.index] ?? 0;
    const hue = actual === predicted ? palette.negative : palette.positive;
    const shared = {
      className: classes.cell,
      title: `True ${actual.label}, predicted ${predicted.label}: ${plural(count, 'row')}`,
      style: {
        background: count
          ? alpha(hue, 0.12 + (0.4 * count) / actual.total)
          : alpha(palette.neutral, 0.08),
        color: count ? undefined : palette.muted,
        fontWeight: actual === predicted ? 600 : undefined,
      },
      children: formatCount(count),
    };
    if (!onSelect || count === 0) return <div {...shared} />;
    return (
      <button
        {...shared}
        type="button"
        aria-label={shared.title}
        aria-pressed={selected?.actual === actual.label && selected.predicted === predicted.label}
        onClick={() => onSelect(actual.label, predicted.label)}
      />
    );
  };

  return (
    <div className={classes.scroller}>
      <table
        className={classes.matrix}
        aria-label="Confusion matrix"
        data-dense={shown.length > 4 || undefined}
        data-turned={(shown.length > 4 && shown.some(({ label }) => label.length > 3)) || undefined}
      >
        <thead>
          <tr>
            <td />
            <th className={classes.axis} colSpan={shown.length}>
              Predicted
            </th>
          </tr>
          <tr>
            <th className={classes.axis} align="right">
              True
            </th>
            {shown.map(({ label }) => (
              <th key={label} scope="col" title={label}>
                <span>{label}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {shown.map((actual) => (
            <tr key={actual.label}>
              <th scope="row" title={actual.label}>
                {actual.label}
              </th>
              {shown.map((predicted) => (
                <td key={predicted.label}>{cell(actual, predicted)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {shown.length < every.length && (
        <Text size="xs" c="dimmed">
          The {MAX_CLASSES} commonest of {formatCount(every.length)} classes.
        </Text>
      )}
    </div>
  );
}
