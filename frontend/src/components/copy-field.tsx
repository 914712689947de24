import { Button, Group, TextInput } from '@mantine/core';
import { useClipboard } from '@mantine/hooks';
import { IconCheck, IconCopy } from '@tabler/icons-react';

interface Props {
  label: string;
  description: string;
  value: string;
  /** Take the focus when its dialog opens. */
  focused?: boolean;
}

export function CopyField({ label, description, value, focused }: Props) {
  const { copy, copied } = useClipboard();
  return (
    <Group gap="xs" align="flex-end" wrap="nowrap">
      <TextInput
        {...{ label, description, value }}
        readOnly
        data-autofocus={focused}
        flex={1}
        onFocus={(event) => event.currentTarget.select()}
      />
      {/* Browsers give the clipboard only to https and loopback pages. */}
      {isSecureContext && (
        <Button
          variant="default"
          w={108}
          leftSection={copied ? <IconCheck size={16} /> : <IconCopy size={16} />}
          onClick={() => copy(value)}
        >
          {copied ? 'Copied' : 'Copy'}
        </Button>
      )}
    </Group>
  );
}
