import { ActionIcon, Menu } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { IconKey, IconLogout, IconPassword, IconShieldLock } from '@tabler/icons-react';
import { useState } from 'react';
import { useNavigate } from 'react-router';

import { Action } from '@/components/action-menu';
import { Initial } from '@/components/person';
import { api, unwrap } from '@/lib/api';
import { useAction } from '@/lib/queries';
import { useSession } from '@/lib/session';

import { PasswordDialog } from './password-dialog';
import { TokensDialog } from './tokens-dialog';

export function UserMenu() {
  const { user, refresh } = useSession();
  const navigate = useNavigate();
  const [dialog, setDialog] = useState<'password' | 'tokens' | null>(null);
  const signOut = useAction(async () => {
    await unwrap(api.DELETE('/api/session'));
    notifications.clean();
    await refresh();
    await navigate('/');
  });
  if (!user) return null;
  const close = () => setDialog(null);
  return (
    <>
      <Menu position="bottom-end" width={240}>
        <Menu.Target>
          <ActionIcon variant="subtle" color="gray" size="lg" aria-label="Your account">
            <Initial name={user.name} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Label style={{ overflowWrap: 'anywhere' }}>Signed in as {user.name}</Menu.Label>
          {user.has_password && (
            <Action Icon={IconPassword} onClick={() => setDialog('password')}>
              Change password
            </Action>
          )}
          <Action Icon={IconKey} onClick={() => setDialog('tokens')}>
            API tokens
          </Action>
          {user.is_admin && (
            <Action Icon={IconShieldLock} onClick={() => void navigate('/admin')}>
              Administration
            </Action>
          )}
          <Menu.Divider />
          <Action Icon={IconLogout} onClick={() => signOut.mutate()}>
            Sign out
          </Action>
        </Menu.Dropdown>
      </Menu>
      {dialog === 'password' && <PasswordDialog onClose={close} />}
      {dialog === 'tokens' && <TokensDialog onClose={close} />}
    </>
  );
}
