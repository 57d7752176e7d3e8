// Plays `glab` for tests that run without the real one. It knows only the token in GITLAB_TOKEN.
import { playApiCommand } from './api-command.mjs';

const { GITLAB_HOST, GITLAB_TOKEN } = process.env;
const command = process.argv[2];
if (command === 'config') console.log(GITLAB_TOKEN ?? '');
else if (!GITLAB_TOKEN) {
  console.error('Unauthenticated.');
  process.exitCode = 1;
} else if (command === 'auth') console.log(`username=\npassword=${GITLAB_TOKEN}`);
else await playApiCommand(`http://${GITLAB_HOST}`, '/api/v4/', { authorization: `Bearer ${GITLAB_TOKEN}` });
