import { cleanup } from '@testing-library/react';
import { afterEach, vi } from 'vitest';

// What Mantine needs of a browser and jsdom lacks.
vi.stubGlobal('matchMedia', () => ({
  matches: false,
  addEventListener: vi.fn(),
  removeEventListener: vi.fn(),
}));
vi.stubGlobal(
  'ResizeObserver',
  class {
    observe = vi.fn();
    unobserve = vi.fn();
    disconnect = vi.fn();
  },
);

afterEach(() => {
  cleanup();
  history.replaceState(null, '', '/');
});
