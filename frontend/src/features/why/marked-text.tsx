import { Text, Tooltip } from '@mantine/core';
import type { CSSProperties } from 'react';

import type { Schema } from '@/lib/api';
import { formatSigned } from '@/lib/format';
import { usePalette } from '@/lib/palette';

import classes from './methods.module.css';

// Fainter words, as a share of the strongest, are noise.
const WORTH_MARKING = 0.03;

interface Props {
  pieces: Schema<'Piece'>[];
  quantity: string;
  format: (size: number) => string;
}

/** A text with its words tinted by their weights. The underline repeats the sign. */
export function MarkedText({ pieces, quantity, format }: Props) {
  const palette = usePalette();
  const strongest = pieces.reduce((most, { weight }) => Math.max(most, Math.abs(weight ?? 0)), 0);
  const look = (share: number) => ({
    className: classes.word,
    'data-lowers': share < 0 || undefined,
    style: {
      '--tint': share < 0 ? palette.negative : palette.positive,
      '--strength': `${8 + 40 * Math.abs(share)}%`,
    } as CSSProperties,
  });
  return (
    <div>
      <p className={classes.text}>
        {pieces.map(({ text, weight }, index) =>
          weight && Math.abs(weight) >= WORTH_MARKING * strongest ? (
            <Tooltip key={index} label={formatSigned(weight, format)}>
              <mark {...look(weight / strongest)}>{text}</mark>
            </Tooltip>
          ) : (
            text
          ),
        )}
      </p>
      <Text size="xs" c="dimmed" mt={8}>
        <span {...look(0.5)}>Raises</span> or <span {...look(-0.5)}>lowers</span> the {quantity}
      </Text>
    </div>
  );
}
