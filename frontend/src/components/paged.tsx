import { Group, Pagination, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';

import { formatCount } from '@/lib/format';

interface Props<Item> {
  items: Item[];
  size: number;
  children: (page: Item[]) => ReactNode;
}

/** Shows a list that may be long a page at a time. */
export function Paged<Item>({ items, size, children }: Props<Item>) {
  const [wanted, setWanted] = useState(1);
  const pages = Math.max(1, Math.ceil(items.length / size));
  const page = Math.min(wanted, pages);
  const start = (page - 1) * size;
  const shown = items.slice(start, start + size);
  return (
    <>
      {children(shown)}
      {pages > 1 && (
        <Group justify="space-between" px="md" py="xs">
          <Text size="xs" c="dimmed">
            {formatCount(start + 1)} to {formatCount(start + shown.length)} of{' '}
            {formatCount(items.length)}
          </Text>
          <Pagination
            size="sm"
            withControls={false}
            total={pages}
            value={page}
            onChange={setWanted}
          />
        </Group>
      )}
    </>
  );
}
