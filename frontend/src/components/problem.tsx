import { Alert, Button, Group, Text } from '@mantine/core';
import { IconAlertCircle } from '@tabler/icons-react';

interface Props {
  error: { message: string };
  title?: string;
  onRetry?: () => unknown;
}

export function Problem({ error, title, onRetry }: Props) {
  return (
    <Alert color="red" icon={<IconAlertCircle />} title={title}>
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
