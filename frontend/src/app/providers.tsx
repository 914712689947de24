import { MantineProvider } from '@mantine/core';
import { Notifications } from '@mantine/notifications';
import type { ReactNode } from 'react';
import { BrowserRouter } from 'react-router';

import { BASE_PATH } from '@/lib/api';

import { QueryScope } from './query-scope';
import { cssVariables, theme } from './theme';

export function Providers({ children }: { children: ReactNode }) {
  return (
    <MantineProvider theme={theme} cssVariablesResolver={cssVariables} defaultColorScheme="auto">
      <Notifications />
      <QueryScope>
        {/* Inputs are bound to the URL, so it must not lag behind them in a transition. */}
        <BrowserRouter basename={BASE_PATH} useTransitions={false}>
          {children}
        </BrowserRouter>
      </QueryScope>
    </MantineProvider>
  );
}
