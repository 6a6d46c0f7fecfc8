import tailwindcss from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { defineConfig, type Plugin } from 'vite';

/** Has V8 compile all of the first screen's file, so that Chromium's code cache holds what the first render calls. */
const compileStartEagerly: Plugin = {
  name: 'compile-start-eagerly',
  generateBundle: {
    // V8 heeds the comment only before any code, and Vite puts code before a banner.
    order: 'post',
    handler(_options, bundle) {
      for (const file of Object.values(bundle)) {
        if (file.type === 'chunk' && file.name === 'start') file.code = `//# allFunctionsCalledOnLoad\n${file.code}`;
      }
    },
  },
};

export default defineConfig({
  base: './',
  plugins: [react(), tailwindcss(), compileStartEagerly],
  build: {
    // The page's content security policy allows no data: fonts.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    rolldownOptions: {
      output: {
        // What the first screen needs is one file, since each request is a trip to the main process.
        codeSplitting: { groups: [{ name: 'start', tags: ['$initial'] }] },
      },
    },
    chunkSizeWarningLimit: 800,
  },
});
