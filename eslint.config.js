'use strict';

const js = require('@eslint/js');

module.exports = [
  // The script tests do odd things on purpose.
  { ignores: ['build*/', 'tests/scripts/'] },
  js.configs.recommended,
  {
    languageOptions: { ecmaVersion: 2022 },
    rules: {
      eqeqeq: 'error',
      'no-undef': 'off', // tsc checks this, and knows Node's globals
      'no-var': 'error',
      'prefer-const': 'error',
    },
  },
];
