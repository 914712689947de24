import { Group, Loader, Text } from '@mantine/core';

export function Loading({ label = 'Loading' }: { label?: string }) {
  return (
    <Group role="status" justify="center" gap="xs" p="xl">
      <Loader size="xs" />
      <Text size="sm" c="dimmed">
        {label}…
      </Text>
    </Group>
  );
}
