import { Alert, Button } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { useMutation, useQuery } from '@tanstack/react-query';
import { Link, useLocation, useNavigate } from 'react-router';

import { Empty } from '@/components/empty';
import { Loading } from '@/components/loading';
import { Problem } from '@/components/problem';
import { api, unwrap } from '@/lib/api';
import { useSession } from '@/lib/session';

import { Entrance } from './entrance';
import { Password, UserName } from './fields';

export function WelcomePage() {
  const code = useLocation().hash.slice(1);
  const invitee = useQuery({
    queryKey: ['invitee', code],
    queryFn: () => unwrap(api.POST('/api/invitations/check', { body: { code } })),
    gcTime: 0,
  });
  if (invitee.isPending) return <Loading />;
  if (invitee.data) return <Acceptance key={code} code={code} invited={invitee.data.name} />;
  return (
    <Empty title="This link does not work" hint={invitee.error?.message}>
      <Button component={Link} to="/">
        Go to whywhere
      </Button>
    </Empty>
  );
}

/** `invited` is null for the first admin, who chooses a name. */
function Acceptance({ code, invited }: { code: string; invited: string | null }) {
  const { user, refresh } = useSession();
  const navigate = useNavigate();
  const [name, setName] = useInputState(invited ?? '');
  const [password, setPassword] = useInputState('');
  const accept = useMutation({
    mutationFn: () =>
      unwrap(api.POST('/api/invitations/accept', { body: { code, name, password } })),
    onSuccess: () => refresh().then(() => navigate('/', { replace: true })),
    gcTime: 0,
  });
  const first = invited === null;
  return (
    <Entrance
      title={first ? 'Set up whywhere' : 'Welcome to whywhere'}
      hint={
        first
          ? 'Make the first account. It is an admin’s, so you can then invite your team.'
          : 'Choose a password for your account.'
      }
      onSubmit={accept.mutate}
    >
      {user && user.name !== name && (
        <Alert color="yellow">
          You are signed in as {user.name}. This link is for someone else, and works only once.
        </Alert>
      )}
      <UserName
        description={first && 'Your email address, or a single word'}
        autoFocus={first}
        readOnly={!first}
        variant={first ? undefined : 'filled'}
        value={name}
        onChange={setName}
      />
      <Password isNew autoFocus={!first} value={password} onChange={setPassword} />
      {accept.error && <Problem error={accept.error} />}
      <Button type="submit" loading={accept.isPending}>
        {first ? 'Create the account' : 'Set the password'}
      </Button>
    </Entrance>
  );
}
