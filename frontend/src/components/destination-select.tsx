import { Group, Select, Text } from '@mantine/core';

import { isPrivate, useDestination } from '@/lib/projects';
import { useSession } from '@/lib/session';

import { Audience } from './audience';

const DEFAULT = 'default';

/** Which project new data goes to, and who will see it there. */
export function DestinationSelect({ disabled }: { disabled?: boolean }) {
  const { open, chosen, choose } = useDestination();
  if (!useSession().accounts) return null;
  const own = open.find(isPrivate);
  const others = open.filter((project) => project !== own);
  return (
    <Group gap="sm" wrap="nowrap">
      <Text component="label" htmlFor="destination" size="sm" fw={500} flex="none">
        Add to project
      </Text>
      <Select
        id="destination"
        w={260}
        disabled={disabled}
        data={[
          { value: DEFAULT, label: own?.name ?? 'My datasets (new)' },
          ...others.map(({ id, name }) => ({ value: String(id), label: name })),
        ]}
        value={chosen && chosen !== own ? String(chosen.id) : DEFAULT}
        allowDeselect={false}
        onChange={(value) => choose(value === DEFAULT ? null : Number(value))}
      />
      <Audience project={chosen} />
    </Group>
  );
}
