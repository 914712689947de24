import { MantineProvider } from '@mantine/core';
import { Notifications } from '@mantine/notifications';
import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { BrowserRouter } from 'react-router';

import { BASE_PATH } from '@/lib/api';

import { cssVariables, theme } from './theme';

function createQueryClient() {
  // Results change only when the user changes something, which refreshes them. The server is
  // usually on this machine, so being offline is no reason to wait.
  return new QueryClient({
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

export function Providers({ children }: { children: ReactNode }) {
  const [client] = useState(createQueryClient);
  return (
    <MantineProvider theme={theme} cssVariablesResolver={cssVariables} defaultColorScheme="auto">
      <Notifications />
      <QueryClientProvider client={client}>
        {/* Inputs are bound to the URL, so it must not lag behind them in a transition. */}
        <BrowserRouter basename={BASE_PATH} useTransitions={false}>
          {children}
        </BrowserRouter>
      </QueryClientProvider>
    </MantineProvider>
  );
}
