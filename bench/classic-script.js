// Makes Node run a file as a classic script, as the other engines do.
'use strict';

const file = process.argv[2];
require('node:vm').runInThisContext(require('node:fs').readFileSync(file, 'utf8'), { filename: file });
