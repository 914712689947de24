import { Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';

interface Props {
  title: string;
  hint?: ReactNode;
  /** The actions that lead on from here. */
  children?: ReactNode;
}

export function Empty({ title, hint, children }: Props) {
  return (
    <Stack align="center" ta="center" gap={4} px="md" py={40}>
      <Text fw={600}>{title}</Text>
      {hint && (
        <Text size="sm" c="dimmed" maw={480}>
          {hint}
        </Text>
      )}
      {children && <Group mt="sm">{children}</Group>}
    </Stack>
  );
}
