import js from '@eslint/js';
import hooks from 'eslint-plugin-react-hooks';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

// Imports point one way: app, features, components, lib. Within a folder they are relative.
function layer(folder, forbidden) {
  const patterns = [
    { group: ['../*'], message: 'Import from another folder through "@/".' },
    {
      group: forbidden.map((name) => `@/${name}/*`),
      message: 'Imports point down (app, features, components, lib), and never across features.',
    },
  ];
  return {
    files: [`src/${folder}/**`],
    rules: { 'no-restricted-imports': ['error', { patterns }] },
  };
}

export default defineConfig(
  { ignores: ['src/lib/api-types.ts'] },
  js.configs.recommended,
  typescript.configs.strict,
  hooks.configs.flat.recommended,
  layer('features', ['app', 'features']),
  layer('components', ['app', 'features']),
  layer('lib', ['app', 'features', 'components']),
  {
    files: ['src/**/*.{ts,tsx}'],
    ignores: ['src/lib/api.ts'],
    rules: {
      'no-restricted-globals': [
        'error',
        {
          globals: ['fetch', 'XMLHttpRequest'].map((name) => ({ name, message: 'Use lib/api.' })),
          checkGlobalObject: true,
        },
      ],
    },
  },
);
