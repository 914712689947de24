import { Badge, Group, Table, Text } from '@mantine/core';
import { IconLink, IconShieldLock, IconUserCheck, IconUserOff } from '@tabler/icons-react';
import { useState } from 'react';

import { Action, ActionMenu } from '@/components/action-menu';
import { FormDialog } from '@/components/form-dialog';
import { Person } from '@/components/person';
import { api, unwrap, type Schema } from '@/lib/api';
import { formatDate } from '@/lib/format';
import { useAction, useReload } from '@/lib/queries';
import { useSession } from '@/lib/session';

interface Props {
  user: Schema<'User'>;
  onInvited: (invitation: Schema<'Invitation'>) => void;
}

export function UserLine({ user, onInvited }: Props) {
  const ways = [user.has_password && 'Password', user.has_oidc && 'Single sign-on'].filter(Boolean);
  const [status, color] = user.disabled
    ? ['Disabled', 'red']
    : ways.length > 0
      ? ['Active', 'teal']
      : ['Invited', 'gray'];
  // Admins cannot demote or disable themselves, so that one always remains.
  const other = useSession().user?.id !== user.id;
  return (
    <Table.Tr>
      <Table.Td>
        <Person {...user} />
      </Table.Td>
      <Table.Td>
        <Group gap={6}>
          <Badge color={color}>{status}</Badge>
          {user.is_admin && <Badge>Admin</Badge>}
        </Group>
      </Table.Td>
      <Table.Td>{ways.join(', ') || '–'}</Table.Td>
      <Table.Td ta="right" c="dimmed">
        {formatDate(user.created)}
      </Table.Td>
      <Table.Td>{other && <UserActions {...{ user, onInvited }} />}</Table.Td>
    </Table.Tr>
  );
}

function UserActions({ user, onInvited }: Props) {
  const [disabling, setDisabling] = useState(false);
  const reload = useReload();
  const params = { path: { user_id: user.id } };
  async function send(body: Schema<'UserChange'>) {
    await unwrap(api.PATCH('/api/users/{user_id}', { params, body }));
    await reload('users', 'audit-log');
  }
  const change = useAction(send);
  const invite = useAction(async () => {
    onInvited(await unwrap(api.POST('/api/users/{user_id}/invitation', { params })));
    await reload('audit-log');
  });
  return (
    <>
      <ActionMenu name={user.name}>
        {user.disabled ? (
          <Action Icon={IconUserCheck} onClick={() => change.mutate({ disabled: false })}>
            Enable
          </Action>
        ) : (
          <>
            <Action Icon={IconLink} onClick={() => invite.mutate()}>
              New password link
            </Action>
            <Action
              Icon={IconShieldLock}
              onClick={() => change.mutate({ is_admin: !user.is_admin })}
            >
              {user.is_admin ? 'Remove as admin' : 'Make an admin'}
            </Action>
            <Action Icon={IconUserOff} destructive onClick={() => setDisabling(true)}>
              Disable
            </Action>
          </>
        )}
      </ActionMenu>
      {disabling && (
        <FormDialog
          title="Disable this user?"
          action="Disable"
          destructive
          onSubmit={() => send({ disabled: true })}
          onClose={() => setDisabling(false)}
        >
          <Text size="sm">
            <b>{user.name}</b> is signed out at once, and their API tokens are revoked for good.
            Their projects stay, and you can enable them again.
          </Text>
        </FormDialog>
      )}
    </>
  );
}
