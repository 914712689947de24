import { Avatar, Group, Text } from '@mantine/core';

import type { Schema } from '@/lib/api';
import { useSession } from '@/lib/session';

export function Initial({ name }: { name: string }) {
  return (
    <Avatar size={28} color="indigo" aria-hidden>
      {name.charAt(0).toUpperCase()}
    </Avatar>
  );
}

export function Person({ id, name }: Schema<'Person'>) {
  const { user } = useSession();
  return (
    <Group gap="xs" wrap="nowrap" miw={0}>
      <Initial name={name} />
      <Text size="sm" truncate title={name}>
        {name}
        {id === user?.id && (
          <Text span inherit c="dimmed">
            {' (you)'}
          </Text>
        )}
      </Text>
    </Group>
  );
}
