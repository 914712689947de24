import { Alert, Button, Group, Text } from '@mantine/core';
import { IconAlertCircle } from '@tabler/icons-react';

interface Props {
  error: { message: string };
  title?: string;
  onRetry?: () => unknown;
}

export function Problem({ error, title, onRetry }: Props) {
  return (
    <Alert
      color="red"
      variant="outline"
      bg="color-mix(in srgb, var(--mantine-color-red-7) 8%, var(--mantine-color-body))"
      bd="1px solid color-mix(in srgb, var(--mantine-color-red-7) 40%, transparent)"
      c="var(--mantine-color-red-text)"
      icon={<IconAlertCircle />}
      title={title}
    >
      <Group justify="space-between" align="flex-start" wrap="nowrap">
        <Text size="sm" style={{ overflowWrap: 'anywhere', whiteSpace: 'pre-line' }}>
          {error.message}
        </Text>
        {onRetry && (
          <Button size="compact-sm" variant="default" flex="none" onClick={() => onRetry()}>
            Try again
          </Button>
        )}
      </Group>
    </Alert>
  );
}
