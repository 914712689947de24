import { Button, Group, Progress, Stack, Text } from '@mantine/core';

import { formatPercent } from '@/lib/format';

interface Props {
  label: string;
  detail?: string;
  /** Null when nobody can tell how far the work is. */
  share: number | null;
  onCancel?: () => void;
}

export function ProgressLine({ label, detail, share, onCancel }: Props) {
  return (
    <Stack role="status" gap={6} py="xs" w="100%">
      <Group gap="xs" wrap="nowrap">
        <Text size="sm" fw={500} truncate>
          {label}
        </Text>
        <Text size="sm" c="dimmed" flex={1} truncate>
          {[detail !== label && detail, share && formatPercent(share, 0)]
            .filter(Boolean)
            .join(' · ')}
        </Text>
        <Button size="compact-sm" variant="subtle" disabled={!onCancel} onClick={onCancel}>
          Cancel
        </Button>
      </Group>
      <Progress aria-label={label} size="sm" value={share ? share * 100 : 100} animated={!share} />
    </Stack>
  );
}
