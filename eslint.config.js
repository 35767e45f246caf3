'use strict';

const js = require('@eslint/js');

module.exports = [
  // The script tests and the breadth benchmark do odd things on purpose.
  { ignores: ['build*/', 'tests/scripts/', 'tests/napi/scripts/', 'bench/breadth/'] },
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
