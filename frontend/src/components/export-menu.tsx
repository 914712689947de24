import { Button, Menu } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';

import { useAction } from '@/lib/queries';

interface Props {
  onExport: (format: 'csv' | 'json') => Promise<void>;
  label?: string;
}

export function ExportMenu({ onExport, label = 'Export' }: Props) {
  const { mutate, isPending } = useAction(onExport);
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <Button
          size="xs"
          variant="default"
          loading={isPending}
          leftSection={<IconDownload size={14} />}
        >
          {label}
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Item onClick={() => mutate('csv')}>CSV</Menu.Item>
        <Menu.Item onClick={() => mutate('json')}>JSON</Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
