import { Button, Code, Group, Paper, Stack, Table, Text, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { useMutation, useQuery } from '@tanstack/react-query';
import { useState } from 'react';

import { CopyField } from '@/components/copy-field';
import { Dialog } from '@/components/dialog';
import { Loading } from '@/components/loading';
import { Problem } from '@/components/problem';
import { api, unwrap, type Schema } from '@/lib/api';
import { formatDate } from '@/lib/format';
import { useAction, useReload } from '@/lib/queries';

export function TokensDialog({ onClose }: { onClose: () => void }) {
  const [name, setName] = useInputState('');
  const tokens = useQuery({
    queryKey: ['tokens'],
    queryFn: () => unwrap(api.GET('/api/tokens')),
    gcTime: 0,
  });
  const create = useMutation({
    mutationFn: () => unwrap(api.POST('/api/tokens', { body: { name } })),
    onSuccess: () => tokens.refetch(),
    gcTime: 0,
  });
  const fresh = tokens.data?.some(({ id }) => id === create.data?.id) ? create.data : undefined;
  const error = create.error ?? tokens.error;
  return (
    <Dialog onClose={onClose} size={600} title="API tokens" closeOnClickOutside={!fresh}>
      <Stack gap="sm">
        <Text size="sm">
          A token lets a program do all that you can. It sends the header{' '}
          <Code style={{ whiteSpace: 'nowrap' }}>Authorization: Bearer TOKEN</Code>.
        </Text>
        <form
          onSubmit={(event) => {
            event.preventDefault();
            create.mutate(undefined, { onSuccess: () => setName('') });
          }}
        >
          <Group gap="xs" align="flex-end">
            <TextInput
              label="Name of a new token"
              placeholder="What will use it"
              data-autofocus
              flex={1}
              maxLength={200}
              value={name}
              onChange={setName}
            />
            <Button type="submit" disabled={!name.trim()} loading={create.isPending}>
              Create
            </Button>
          </Group>
        </form>
        {error && <Problem error={error} />}
        {fresh && (
          <Paper withBorder p="sm" bg="var(--app-page)">
            <CopyField
              label="Your new token"
              description="Copy it now. It is not shown again."
              value={fresh.secret}
            />
          </Paper>
        )}
        {tokens.isPending && <Loading />}
        <Table layout="fixed" horizontalSpacing={0} aria-label="Your tokens">
          <Table.Tbody>
            {tokens.data?.map((token) => (
              <TokenLine key={token.id} {...token} />
            ))}
          </Table.Tbody>
          {tokens.data?.length === 0 && <Table.Caption>You have no tokens.</Table.Caption>}
        </Table>
      </Stack>
    </Dialog>
  );
}

function TokenLine({ id, name, created }: Schema<'Token'>) {
  const [asked, setAsked] = useState(false);
  const reload = useReload();
  const revoke = useAction(async () => {
    await unwrap(api.DELETE('/api/tokens/{token_id}', { params: { path: { token_id: id } } }));
    await reload('tokens');
  });
  return (
    <Table.Tr>
      <Table.Td style={{ overflowWrap: 'anywhere' }}>{name}</Table.Td>
      <Table.Td w={160} c="dimmed">
        Created {formatDate(created)}
      </Table.Td>
      <Table.Td w={140} ta="right">
        <Button
          size="xs"
          color="red"
          variant={asked ? 'filled' : 'subtle'}
          loading={revoke.isPending}
          onBlur={() => setAsked(false)}
          onClick={() => (asked ? revoke.mutate() : setAsked(true))}
        >
          {asked ? 'Revoke for good' : 'Revoke'}
        </Button>
      </Table.Td>
    </Table.Tr>
  );
}
