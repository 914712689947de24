import { createContext, use } from 'react';

import type { Schema } from './api';

interface Session extends Schema<'Session'> {
  /** The server refused a request, and nobody has signed in since. */
  expired: boolean;
  /** Ask the server again who is signed in. */
  refresh: (reason?: 'expired') => Promise<unknown>;
}

export const SessionContext = createContext<Session>({
  accounts: false,
  oidc: false,
  user: null,
  expired: false,
  refresh: () => Promise.resolve(),
});

export function useSession(): Session {
  return use(SessionContext);
}
