import { Group, Text } from '@mantine/core';
import { IconLock, IconUsers } from '@tabler/icons-react';

import { audience, isPrivate, type Project } from '@/lib/projects';
import { useSession } from '@/lib/session';

/** Who can see a project. Without a project, it is one that is yet to be made. */
export function Audience({ project }: { project?: Project }) {
  const { user } = useSession();
  const Icon = project && !isPrivate(project) ? IconUsers : IconLock;
  return (
    <Group component="span" gap={6} wrap="nowrap" c="dimmed" miw={0}>
      <Icon size={15} aria-hidden style={{ flex: 'none' }} />
      <Text span size="sm" truncate>
        {project ? audience(project, user?.id) : 'Only you'} can see it
      </Text>
    </Group>
  );
}
