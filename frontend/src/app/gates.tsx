import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { Outlet } from 'react-router';

import { Loading } from '@/components/loading';
import { Problem } from '@/components/problem';
import { SignIn } from '@/features/account/sign-in';
import { api, isRefusal, unwrap } from '@/lib/api';
import { useAbout, useChangesElsewhere } from '@/lib/queries';
import { SessionContext, useSession } from '@/lib/session';

import { Locked } from './locked';
import { QueryScope } from './query-scope';
import { Frame } from './shell';

function Waiting({ error, refetch }: { error: Error | null; refetch: () => unknown }) {
  return <Frame>{error ? <Problem error={error} onRetry={refetch} /> : <Loading />}</Frame>;
}

/** Find out whether the server has accounts, and who is signed in. */
export function WithSession() {
  const [expired, setExpired] = useState(false);
  // Asked again whenever the tab comes back into view, since another tab may have signed out.
  const { data, error, refetch } = useQuery({
    queryKey: ['session'],
    queryFn: () => unwrap(api.GET('/api/session')),
    staleTime: 0,
  });
  if (isRefusal(error, 401)) return <Locked />;
  if (!data) return <Waiting {...{ error, refetch }} />;

  function refresh(reason?: 'expired') {
    setExpired(reason === 'expired');
    return refetch();
  }
  return (
    <SessionContext value={{ ...data, expired, refresh }}>
      <Outlet />
    </SessionContext>
  );
}

/** Each sign-in gets a cache of its own, so nothing of one user's is left for the next. */
export function SignedIn() {
  const { accounts, user, refresh } = useSession();
  if (accounts && !user) {
    return (
      <Frame>
        <SignIn />
      </Frame>
    );
  }
  return (
    <QueryScope key={user?.id} onUnauthorized={() => void refresh('expired')}>
      <Connected />
    </QueryScope>
  );
}

function Connected() {
  useChangesElsewhere();
  const { data, error, refetch } = useAbout();
  return data ? <Outlet /> : <Waiting {...{ error, refetch }} />;
}
