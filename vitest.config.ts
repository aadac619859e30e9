import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    // The default leaves one core idle, and most tests only wait for git.
    maxWorkers: '100%',
    globalSetup: 'test/support/build.ts',
    projects: [
      {
        test: {
          name: 'core',
          include: ['test/**/*.spec.ts'],
          exclude: ['test/hosts/**'],
          setupFiles: 'test/support/clean-env.ts',
          testTimeout: 180_000,
          hookTimeout: 300_000,
        },
      },
      {
        test: {
          name: 'hosts',
          include: ['test/hosts/**/*.spec.ts'],
          setupFiles: 'test/support/clean-env.ts',
          testTimeout: 600_000,
          hookTimeout: 1_200_000,
        },
      },
    ],
  },
})
