import { defineConfig } from '@playwright/test';
import { hasVirtualDisplays } from './support/display.ts';

export default defineConfig({
  testDir: 'app',
  outputDir: '../test-results',
  // Windows that share a display take the keyboard focus from one another.
  workers: hasVirtualDisplays() ? 2 : 1,
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  // Tests start Electron, real engines and git; the limits only catch a hang.
  timeout: 180_000,
  expect: { timeout: 60_000 },
});
