import { render } from '@testing-library/react';
import type { ReactNode } from 'react';

import { Providers } from '@/app/providers';

export function renderWithApp(ui: ReactNode) {
  return render(ui, { wrapper: Providers });
}
