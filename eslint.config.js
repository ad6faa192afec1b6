import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default defineConfig(
  globalIgnores([
    'server/dist',
    '**/generated',
    'web/.next',
    'web/out',
    'web/next-env.d.ts',
    'server/test/fitness/cases',
  ]),
  js.configs.recommended,
  { languageOptions: { globals: globals.node }, rules: { eqeqeq: 'error' } },
  { files: ['**/*.{ts,tsx}'], extends: [typescript.configs.recommended] },
  {
    files: ['server/src/**/*.ts', 'web/src/**/*.{ts,tsx}'],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/no-extraneous-class': ['error', { allowWithDecorator: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowAny: false, allowNullish: true }],
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
    },
  },
  {
    // Nest describes GraphQL types and its own options with classes, and expects plain objects of their shape.
    files: ['server/src/api/**/*.ts'],
    rules: { '@typescript-eslint/no-unsafe-class-instance-assignment': 'off' },
  },
  {
    files: ['server/src/**/*.ts'],
    ignores: ['server/src/infra/config/paths.ts'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: 'MemberExpression[object.type="MetaProperty"][property.name=/name$/]',
          message: 'The build moves this code into a bundle. Find the file with shipped().',
        },
      ],
    },
  },
  {
    // Decisions are pure: time and chance come in as arguments.
    files: ['server/src/protocol/**/*.ts'],
    rules: {
      'no-restricted-globals': ['error', 'Date', 'performance', 'process', 'fetch', 'setTimeout', 'crypto'],
      'no-restricted-properties': ['error', { object: 'Math', property: 'random' }],
    },
  },
  {
    files: ['web/**/*.{ts,tsx}', 'web/src/**/*.js'],
    extends: [reactHooks.configs.flat.recommended],
    languageOptions: { globals: globals.browser },
  },
  { files: ['web/public/*.js'], languageOptions: { globals: globals.serviceworker } },
  { files: ['**/test/**'], languageOptions: { globals: globals.jest } },
);
