import { Text } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { notifications } from '@mantine/notifications';

import { FormDialog } from '@/components/form-dialog';
import { api, unwrap } from '@/lib/api';

import { Password } from './fields';

export function PasswordDialog({ onClose }: { onClose: () => void }) {
  const [current, setCurrent] = useInputState('');
  const [password, setPassword] = useInputState('');
  async function change() {
    await unwrap(api.PUT('/api/session/password', { body: { current, password } }));
    notifications.show({ color: 'teal', message: 'Your password is changed.' });
  }
  return (
    <FormDialog title="Change your password" action="Change" onSubmit={change} onClose={onClose}>
      <Password label="Current password" data-autofocus value={current} onChange={setCurrent} />
      <Password isNew value={password} onChange={setPassword} />
      <Text size="xs" c="dimmed">
        This signs you out in other browsers. Your API tokens keep working.
      </Text>
    </FormDialog>
  );
}
