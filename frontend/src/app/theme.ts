import { createTheme, type CSSVariablesResolver } from '@mantine/core';

import { FONT_FAMILY } from '@/lib/palette';

export const theme = createTheme({
  fontFamily: FONT_FAMILY,
  primaryColor: 'indigo',
  primaryShade: { light: 8, dark: 7 },
  defaultRadius: 'md',
  cursorType: 'pointer',
  respectReducedMotion: true,
  black: '#1a1f2b',
  colors: {
    dark: [
      '#dfe3ea',
      '#bcc2cd',
      '#9aa2b1',
      '#6d7585',
      '#343a46',
      '#2b303b',
      '#232832',
      '#1b1f27',
      '#14171d',
      '#0e1014',
    ],
  },
  headings: {
    fontWeight: '600',
    sizes: {
      h1: { fontSize: '1.5rem' },
      h2: { fontSize: '1.125rem' },
      h3: { fontSize: '0.9375rem' },
      h4: { fontSize: '0.875rem' },
    },
  },
  components: {
    Badge: { defaultProps: { variant: 'light', tt: 'none', fw: 500, radius: 'sm' } },
    Menu: { defaultProps: { shadow: 'md' } },
    Modal: {
      defaultProps: { closeButtonProps: { 'aria-label': 'Close' } },
      styles: { title: { fontWeight: 600 } },
    },
    Tooltip: {
      defaultProps: { withArrow: true, events: { hover: true, focus: true, touch: true } },
    },
  },
});

// Mantine's own grey for secondary text falls short of WCAG AA on white.
export const cssVariables: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    '--mantine-color-dimmed': '#5f6877',
    '--app-page': '#f6f7f9',
    '--app-line': '#e4e7ec',
  },
  dark: {
    '--app-page': 'var(--mantine-color-dark-8)',
    '--app-line': 'var(--mantine-color-dark-5)',
  },
});
