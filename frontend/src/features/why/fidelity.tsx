import { Badge, Group, Text } from '@mantine/core';
import { IconAlertTriangle, IconCheck, IconTilde } from '@tabler/icons-react';

import { formatPercent } from '@/lib/format';

// A surrogate that fits, but less closely than this, gets no tick.
const CLOSE = 0.8;

interface Props {
  result: { fidelity: number; fits: boolean };
  /** What the number means, as a sentence around it. */
  meaning: (share: string) => string;
}

/** How closely a surrogate follows the model. */
export function Fidelity({ result: { fidelity, fits }, meaning }: Props) {
  const [verdict, color, Icon] = !fits
    ? (['Poor fit', 'orange', IconAlertTriangle] as const)
    : fidelity < CLOSE
      ? (['Rough fit', 'gray', IconTilde] as const)
      : (['Close fit', 'teal', IconCheck] as const);
  // Rounding down keeps a near miss from reading as the mark that it missed.
  const share = formatPercent(Math.floor(fidelity * 100 + 1e-6) / 100, 0);
  return (
    <Group gap="4px 8px">
      <Badge color={color} leftSection={<Icon size={12} />}>
        {verdict}: fidelity {share}
      </Badge>
      {/* A poor fit is spelt out in the result's notes. */}
      {fits && (
        <Text size="xs" c="dimmed" flex="1 1 160px">
          {meaning(share)}
        </Text>
      )}
    </Group>
  );
}
