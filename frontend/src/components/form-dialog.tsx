import { Button, Group, Stack } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';

import { Dialog } from './dialog';
import { Problem } from './problem';

interface Props {
  title: string;
  /** The label of the button that submits. */
  action: string;
  destructive?: boolean;
  incomplete?: boolean;
  onSubmit: () => Promise<unknown>;
  onClose: () => void;
  children: ReactNode;
}

/** A dialog that closes once its request succeeds, and otherwise says why it did not. */
export function FormDialog(props: Props) {
  const { title, action, destructive, incomplete, onSubmit, onClose, children } = props;
  const request = useMutation({ mutationFn: onSubmit, onSuccess: () => onClose(), gcTime: 0 });
  return (
    <Dialog onClose={onClose} title={title}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          request.mutate();
        }}
      >
        <Stack gap="sm" style={{ overflowWrap: 'anywhere' }}>
          {children}
          {request.error && <Problem error={request.error} />}
          <Group justify="flex-end" gap="xs" mt={4}>
            <Button variant="default" onClick={onClose} data-autofocus={destructive}>
              Cancel
            </Button>
            <Button
              type="submit"
              color={destructive ? 'red' : undefined}
              disabled={incomplete}
              loading={request.isPending}
            >
              {action}
            </Button>
          </Group>
        </Stack>
      </form>
    </Dialog>
  );
}
