import tailwindcss from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

export default defineConfig({
  base: './',
  plugins: [react(), tailwindcss()],
  build: {
    // The page's content security policy allows no data: fonts.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    rolldownOptions: {
      output: {
        // What the first screen needs is one file, since each request is a trip to the main process.
        codeSplitting: { groups: [{ name: 'start', tags: ['$initial'] }] },
        // V8 then compiles all of that file, so that Chromium's code cache holds what the first render calls.
        postBanner: ({ name }) => (name === 'start' ? '//# allFunctionsCalledOnLoad' : ''),
      },
    },
    chunkSizeWarningLimit: 800,
  },
});
