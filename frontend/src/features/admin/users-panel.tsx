import { Button, Checkbox, Group, Stack, Table, Text } from '@mantine/core';
import { IconUserPlus } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';

import { CopyField } from '@/components/copy-field';
import { Dialog } from '@/components/dialog';
import { Loading } from '@/components/loading';
import { NameDialog } from '@/components/name-dialog';
import { Paged } from '@/components/paged';
import { Panel } from '@/components/panel';
import { Problem } from '@/components/problem';
import { api, unwrap, type Schema } from '@/lib/api';
import { useReload } from '@/lib/queries';
import { useSession } from '@/lib/session';

import { UserLine } from './user-line';

type Invitation = Schema<'Invitation'>;

export function UsersPanel() {
  const [adding, setAdding] = useState(false);
  const [invitation, setInvitation] = useState<Invitation | null>(null);
  const users = useQuery({
    queryKey: ['users'],
    queryFn: () => unwrap(api.GET('/api/users')),
    staleTime: 0,
  });
  if (users.error) return <Problem error={users.error} onRetry={users.refetch} />;
  if (!users.data) return <Loading />;
  const add = (
    <Button size="xs" leftSection={<IconUserPlus size={15} />} onClick={() => setAdding(true)}>
      Add a user
    </Button>
  );
  return (
    <Panel flush title="Users" actions={add}>
      <Paged items={users.data} size={15}>
        {(page) => (
          <Table layout="fixed" horizontalSpacing="md">
            <Table.Thead>
              <Table.Tr>
                <Table.Th w="36%">Name</Table.Th>
                <Table.Th>Status</Table.Th>
                <Table.Th>Signs in with</Table.Th>
                <Table.Th ta="right">Added</Table.Th>
                <Table.Th w={60} aria-label="Actions" />
              </Table.Tr>
            </Table.Thead>
            <Table.Tbody>
              {page.map((user) => (
                <UserLine key={user.id} user={user} onInvited={setInvitation} />
              ))}
            </Table.Tbody>
          </Table>
        )}
      </Paged>
      {adding ? (
        <AddUser onInvited={setInvitation} onClose={() => setAdding(false)} />
      ) : (
        invitation && <LinkDialog {...invitation} onClose={() => setInvitation(null)} />
      )}
    </Panel>
  );
}

function AddUser(props: { onInvited: (invitation: Invitation) => void; onClose: () => void }) {
  const [admin, setAdmin] = useState(false);
  const { oidc } = useSession();
  const reload = useReload();
  async function add(name: string) {
    props.onInvited(await unwrap(api.POST('/api/users', { body: { name, is_admin: admin } })));
    await reload('users', 'audit-log');
  }
  return (
    <NameDialog
      title="Add a user"
      action="Add"
      description={
        oidc
          ? 'Their email address, which lets them use single sign-on'
          : 'Their email address, or a single word'
      }
      onSubmit={add}
      onClose={props.onClose}
    >
      <Checkbox
        label="Make them an admin"
        description="Admins manage users and read the audit log."
        checked={admin}
        onChange={(event) => setAdmin(event.currentTarget.checked)}
      />
    </NameDialog>
  );
}

function LinkDialog({ user, link, onClose }: Invitation & { onClose: () => void }) {
  return (
    <Dialog onClose={onClose} size={560} title="Send this link" closeOnClickOutside={false}>
      <Stack gap="sm">
        <Text size="sm" style={{ overflowWrap: 'anywhere' }}>
          Whoever opens it sets the password of <b>{user.name}</b>, so send it to them alone.
        </Text>
        <CopyField
          label="One-time link"
          description="It works once, within three days, and is not shown again."
          value={link}
          focused
        />
        <Group justify="flex-end" mt={4}>
          <Button onClick={onClose}>Done</Button>
        </Group>
      </Stack>
    </Dialog>
  );
}
