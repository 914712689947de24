import { Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';

import { Help } from './help';

interface Props {
  label: string;
  value: ReactNode;
  help?: ReactNode;
}

export function Stat({ label, value, help }: Props) {
  return (
    <div role="group" aria-label={label}>
      <Group gap={4} wrap="nowrap">
        <Text size="xs" c="dimmed">
          {label}
        </Text>
        {help && <Help>{help}</Help>}
      </Group>
      <Text component="div" size="lg" fw={600}>
        {value}
      </Text>
    </div>
  );
}
