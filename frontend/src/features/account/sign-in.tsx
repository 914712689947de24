import { Button, Divider, Text } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { useMutation } from '@tanstack/react-query';
import { useLocation } from 'react-router';

import { Problem } from '@/components/problem';
import { api, apiUrl, unwrap } from '@/lib/api';
import { useSession } from '@/lib/session';
import { changedSearch, useTextParam } from '@/lib/url-state';

import { Entrance } from './entrance';
import { Password, UserName } from './fields';

const PROVIDER_FAILURE =
  'Single sign-on did not work. Try again. If it fails again, an admin will find the reason in the server’s log.';
const REFUSALS = new Map([
  ['no_account', 'You have no account here yet. Ask an admin to add your email address.'],
  [
    'unverified_email',
    'Your sign-on provider did not confirm your email address. Verify it there, then try again.',
  ],
  ['disabled', 'Your account is disabled. An admin can enable it.'],
]);

/** Stands in for whichever view the address names, which then appears. */
export function SignIn() {
  const { oidc, expired, refresh } = useSession();
  const { pathname } = useLocation();
  const [refusal, setRefusal] = useTextParam('sign_in_error');
  const [name, setName] = useInputState('');
  const [password, setPassword] = useInputState('');
  const signIn = useMutation({
    mutationFn: () => unwrap(api.POST('/api/session', { body: { name, password } })),
    onMutate: () => setRefusal(null),
    onSuccess: () => refresh(),
    gcTime: 0,
  });

  const next = `${pathname}?${changedSearch({ sign_in_error: null })}`;
  const hint = expired
    ? 'Your session has ended. Sign in to carry on where you were.'
    : pathname === '/'
      ? 'See why a model decides, and where it fails.'
      : 'Your link opens once you have signed in.';
  return (
    <Entrance title="Sign in" hint={hint} onSubmit={signIn.mutate}>
      {refusal !== null && (
        <Problem error={{ message: REFUSALS.get(refusal) ?? PROVIDER_FAILURE }} />
      )}
      {oidc && (
        <>
          <Button component="a" href={apiUrl(`/api/oidc/login?${new URLSearchParams({ next })}`)}>
            Continue with single sign-on
          </Button>
          <Divider label="or with a password" />
        </>
      )}
      <UserName autoFocus={!oidc} value={name} onChange={setName} />
      <Password value={password} onChange={setPassword} />
      {signIn.error && <Problem error={signIn.error} />}
      <Button type="submit" variant={oidc ? 'default' : 'filled'} loading={signIn.isPending}>
        Sign in
      </Button>
      <Text size="xs" c="dimmed" ta="center">
        No account, or a forgotten password? Ask an admin for a link.
      </Text>
    </Entrance>
  );
}
