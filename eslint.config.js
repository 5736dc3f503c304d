import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['build*/', '**/node_modules/'] },
  js.configs.recommended,
  {
    languageOptions: { ecmaVersion: 2023, globals: globals.nodeBuiltin },
    linterOptions: { reportUnusedDisableDirectives: 'error' },
    rules: {
      'array-callback-return': 'error',
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      'no-duplicate-imports': 'error',
      'no-eval': 'error',
      'no-implied-eval': 'error',
      'no-new-func': 'error',
      'no-restricted-properties': [
        'error',
        ...['groupBy', 'toReversed', 'toSorted', 'toSpliced', 'withResolvers'].map((property) => ({
          property,
          message: "Debian 12's Node 18 lacks it.",
        })),
      ],
      'no-self-compare': 'error',
      'no-throw-literal': 'error',
      'no-unused-expressions': 'error',
      'no-var': 'error',
      'prefer-const': ['error', { destructuring: 'all' }],
    },
  },
  // The page, and the tests that send functions to it.
  { files: ['**/web/**'], languageOptions: { globals: globals.browser } },
];
