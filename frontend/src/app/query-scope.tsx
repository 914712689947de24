import { MutationCache, QueryCache, QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';

import { isRefusal } from '@/lib/api';

interface Props {
  onUnauthorized?: () => void;
  children: ReactNode;
}

function createQueryClient(onUnauthorized?: () => void) {
  const onError = (error: Error) => void (isRefusal(error, 401) && onUnauthorized?.());
  // Results change only when the user changes something, which refreshes them. The server is
  // usually on this machine, so being offline is no reason to wait.
  return new QueryClient({
    queryCache: new QueryCache({ onError }),
    mutationCache: new MutationCache({ onError }),
    defaultOptions: {
      queries: {
        staleTime: Infinity,
        retry: false,
        networkMode: 'always',
        // The defaults copy objects key by key, which loses a column named `__proto__`.
        structuralSharing: false,
        queryKeyHashFn: (key) => JSON.stringify(key),
      },
      mutations: { networkMode: 'always' },
    },
  });
}

/** A cache of server data that lasts as long as this is mounted. */
export function QueryScope({ onUnauthorized, children }: Props) {
  const [client] = useState(() => createQueryClient(onUnauthorized));
  return <QueryClientProvider client={client}>{children}</QueryClientProvider>;
}
