import { env } from 'node:process';
import { fileURLToPath, URL } from 'node:url';

import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

const backend = `http://127.0.0.1:${env.WHYWHERE_PORT ?? 8000}`;

// The server refuses a foreign Host or Origin. Only the dev server's own pages are passed off as
// the server's: any other origin goes through unchanged, and is refused.
const toBackend = {
  target: backend,
  changeOrigin: true,
  configure: (proxy) =>
    proxy.on('proxyReq', (outgoing, { headers }) => {
      if (headers.origin === `http://${headers.host}`) outgoing.setHeader('Origin', backend);
    }),
};

export default defineConfig({
  base: './',
  plugins: [react()],
  resolve: { alias: { '@': fileURLToPath(new URL('src', import.meta.url)) } },
  build: {
    outDir: '../backend/whywhere/web/static',
    emptyOutDir: true,
    chunkSizeWarningLimit: 800,
    reportCompressedSize: false,
  },
  server: { host: '127.0.0.1', proxy: { '/api': toBackend, '^/\\?token=': toBackend } },
  test: { environment: 'jsdom', setupFiles: 'src/testing/setup.ts' },
});
