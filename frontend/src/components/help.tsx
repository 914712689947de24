import { Tooltip } from '@mantine/core';
import { IconHelpCircle } from '@tabler/icons-react';
import type { ReactNode } from 'react';

export function Help({ children }: { children: ReactNode }) {
  return (
    <Tooltip label={children} multiline maw={320}>
      <IconHelpCircle
        size={15}
        role="img"
        aria-label="Help"
        tabIndex={0}
        color="var(--mantine-color-dimmed)"
        style={{ flex: 'none', verticalAlign: '-2px', cursor: 'help' }}
      />
    </Tooltip>
  );
}
