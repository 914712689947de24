import { useComputedColorScheme } from '@mantine/core';

// A saved chart falls back to these, which are no wider than Inter, so its labels still fit.
export const FONT_FAMILY = "'Inter Variable', Helvetica, Arial, sans-serif";

// Orange against blue stays distinct under every common form of colour blindness.
const LIGHT = {
  positive: '#d9622b',
  negative: '#2b7bc4',
  neutral: '#98a1b0',
  accent: '#3b5bdb',
  series: ['#3b5bdb', '#e69f00', '#009e73', '#cc79a7', '#56b4e9', '#8c6d31', '#6b7280'],
  text: '#1a1f2b',
  muted: '#5f6877',
  grid: '#e9ecf0',
  surface: '#ffffff',
};

const DARK: Palette = {
  positive: '#f08c55',
  negative: '#5aa7e8',
  neutral: '#6d7585',
  accent: '#748ffc',
  series: ['#748ffc', '#f0b429', '#2fc79b', '#e29ac2', '#7fcdf5', '#bd9e5a', '#9aa2b1'],
  text: '#dfe3ea',
  muted: '#9aa2b1',
  grid: '#2b303b',
  surface: '#1b1f27',
};

export type Palette = typeof LIGHT;

export function usePalette(): Palette {
  const scheme = useComputedColorScheme('light', { getInitialValueInEffect: false });
  return scheme === 'dark' ? DARK : LIGHT;
}
