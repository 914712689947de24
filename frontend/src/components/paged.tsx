import { Group, Pagination, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';

import { formatCount } from '@/lib/format';

interface LinksProps {
  total: number;
  size: number;
  page: number;
  onChange: (page: number) => void;
}

export function PageLinks({ total, size, page, onChange }: LinksProps) {
  if (total <= size) return null;
  return (
    <Group justify="space-between" px="md" py="xs">
      <Text size="xs" c="dimmed">
        {formatCount((page - 1) * size + 1)} to {formatCount(Math.min(total, page * size))} of{' '}
        {formatCount(total)}
      </Text>
      <Pagination
        size="sm"
        withControls={false}
        total={Math.ceil(total / size)}
        value={page}
        onChange={onChange}
      />
    </Group>
  );
}

interface Props<Item> {
  items: Item[];
  size: number;
  children: (page: Item[]) => ReactNode;
}

/** Shows a list that may be long a page at a time. */
export function Paged<Item>({ items, size, children }: Props<Item>) {
  const [wanted, setWanted] = useState(1);
  const page = Math.min(wanted, Math.max(1, Math.ceil(items.length / size)));
  return (
    <>
      {children(items.slice((page - 1) * size, page * size))}
      <PageLinks total={items.length} size={size} page={page} onChange={setWanted} />
    </>
  );
}
