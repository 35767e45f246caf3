import log from './fixtures/log.mjs';
import './fixtures/waiting.mjs';
import './fixtures/quick.mjs';

assertEqual(log, ['slow starts', 'quick', 'slow ends', 'waiting']);
