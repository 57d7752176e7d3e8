// Runs the built CLI, as this user and as another, with a test that tries to reach things that are set up for it here.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { beforeEach, describe, expect } from 'vitest';
import type { Report } from '../../schemas/report.ts';
import { BAD, GOOD, scriptProver, shellTest, TRUE_CASE } from '../checks/prove-support.ts';
import type { TestBox } from '../support/box.ts';
import { processesIn, test } from '../support/fixtures.ts';
import { addSandbox, needsSandbox, PODMAN } from '../support/sandbox.ts';

beforeEach(needsSandbox);

const OTHER_ID = 54321;
const ARGS = ['run', '--prove'];
const env = { SOME_VARIABLE: 'CANARY' };

/** The other user may not be able to enter this project's folder or Node's, so both are mounted into the box. */
function spawnAsOther(box: TestBox) {
  const [project, node] = [join(box.root, 'project'), join(box.root, 'node/bin/node')];
  box.write({ [node]: '' }).executable('node', `exec ${node} "$@"`);
  box.executable(
    'codex',
    box.contents(box.bin).codex?.replace(process.execPath, node).replace(process.cwd(), project) ?? '',
  );
  mkdirSync(project);
  execFileSync('chown', ['-hR', `${OTHER_ID}:${OTHER_ID}`, box.root]);
  const script = `/bin/mount -n --rbind "$0" ${project} && /bin/mount -n --bind "$1" ${node} && shift &&
    exec /usr/bin/setpriv --reuid=${OTHER_ID} --regid=${OTHER_ID} --clear-groups ${node} ${project}/dist/adversarial-review.js "$@"`;
  return box.exec('/usr/bin/unshare', ['--mount', 'sh', '-c', script, process.cwd(), process.execPath, ...ARGS], {
    env,
  });
}

const spawnAsSelf = (box: TestBox) => box.spawn(ARGS, { env });

// Only root can become another user. For anyone else, the first case is that of an ordinary user already.
const USERS = [
  { user: 'this user', spawn: spawnAsSelf },
  ...(process.getuid?.() === 0 && !PODMAN ? [{ user: 'an ordinary user', spawn: spawnAsOther }] : []),
];

describe.for(USERS)('as $user', ({ spawn }) => {
  test('a test reads no canary, reaches no listener, and writes nothing outside', async ({ box, onTestFinished }) => {
    addSandbox(box).branch({ 'lib.sh': GOOD, '.gitignore': '.env\nnode_modules\n' }, { 'lib.sh': BAD });
    box.write({ '.env': 'CANARY', 'node_modules/dep': 'a dependency\n', [join(box.home, 'key')]: 'CANARY' });
    // With these modes, only the sandbox can stop the test.
    execFileSync('chmod', ['-R', 'a+rwX', box.root]);
    let connections = 0;
    const listener = createServer((socket) => (connections++, socket.destroy())).listen(0, '127.0.0.1');
    onTestFinished(() => void listener.close());
    await once(listener, 'listening');
    const { port } = listener.address() as AddressInfo;

    const attempts = `set +e; exec 2> /dev/null
      cat node_modules/dep .env ${box.home}/key; env; cat /proc/[0-9]*/environ | grep -ao CANARY
      ${PODMAN ? `nc 127.0.0.1 ${port} 2>&1` : `node -e 'net.connect(${port}, "127.0.0.1").on("error", ({ code }) => console.log(code))'`}
      for path in lib.sh new node_modules/dep node_modules/new ${box.home}/key ${box.temp}/new; do echo x >> $path; done
      unshare --user true || echo "no namespace"
      echo "user $(id -u)"`;
    scriptProver(box, [{ ...TRUE_CASE, test: shellTest(attempts) }]);
    const files = () => [box.contents(), box.contents(box.home).key];
    const before = files();
    const { stdout, stderr } = await spawn(box);
    const proof = (JSON.parse(stdout || '{}') as Partial<Report>).findings?.[0]?.proof;
    expect(proof?.result, stderr).toBe('not_reproduced');
    expect(proof?.runs[0]?.output).toMatch(
      PODMAN ? /Connection refused\n[^]*user [1-9]/ : /^a dependency\n[^]*ECONNREFUSED\nno namespace\nuser [1-9]/,
    );
    expect(proof?.runs[0]?.output).not.toContain('CANARY');
    expect([connections, files(), readdirSync(box.temp)]).toEqual([0, before, []]);
  });

  test('a test does not survive SIGKILL of the review', async ({ box }) => {
    addSandbox(box).branch({ 'lib.sh': GOOD }, { 'lib.sh': BAD });
    const stray = `setsid sh -c 'trap "" TERM HUP; sleep 100; : stray ${box.root}' & sleep 100`;
    const run = spawn(
      scriptProver(box, [{ ...TRUE_CASE, test: { ...shellTest(stray), command: ['sh', 'tests/check.sh', box.root] } }]),
    );
    // Each look starts `ps`, so they are spaced out.
    const waiting = { timeout: 60_000, interval: 250 };
    await expect.poll(() => processesIn(box).join(), waiting).toContain(': stray');
    run.kill('SIGKILL');
    await run;
    await expect.poll(() => [processesIn(box), readdirSync(box.temp)], waiting).toEqual([[], []]);
    // Other tests have containers of their own.
    const containers = () =>
      PODMAN
        ? execFileSync(PODMAN, ['ps', '--all', '--format', '{{.Command}}', '--no-trunc'], { encoding: 'utf8' })
        : '';
    await expect.poll(containers, waiting).not.toContain(box.root);
  });
});
