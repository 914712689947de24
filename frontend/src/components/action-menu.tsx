import { ActionIcon, Menu } from '@mantine/core';
import { IconDots } from '@tabler/icons-react';
import type { ReactNode } from 'react';

/** What can be done to the thing with this name. Children are menu items. */
export function ActionMenu({ name, children }: { name: string; children: ReactNode }) {
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <ActionIcon variant="subtle" color="gray" aria-label={`Actions for ${name}`}>
          <IconDots size={18} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>{children}</Menu.Dropdown>
    </Menu>
  );
}

interface ItemProps {
  Icon: typeof IconDots;
  destructive?: boolean;
  onClick: () => void;
  children: string;
}

export function Action({ Icon, destructive, ...item }: ItemProps) {
  return (
    <Menu.Item {...item} color={destructive ? 'red' : undefined} leftSection={<Icon size={16} />} />
  );
}
