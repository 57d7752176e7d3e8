// Makes the image that the tests of the container sandbox use, in a store of its own. It is a setup file of vitest.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const IMAGE = 'localhost/busybox:test';

export default function setup() {
  const folder = mkdtempSync(join(tmpdir(), 'ar-podman-'));
  mkdirSync(join(folder, 'image/bin'), { recursive: true });
  // These settings work on a machine without systemd or overlay mounts, and with both versions of cgroups.
  const settings = {
    'containers.conf': `[containers]\ndefault_ulimits = ["nofile=1024:1024", "nproc=1024:1024"]\n[engine]\nruntime = "runc"\ncgroup_manager = "cgroupfs"\nevents_logger = "file"\ntmp_dir = "${folder}/tmp"\n`,
    'storage.conf': `[storage]\ndriver = "vfs"\ngraphroot = "${folder}/store"\nrunroot = "${folder}/run"\n`,
  };
  for (const [name, text] of Object.entries(settings)) writeFileSync(join(folder, name), text);
  const podman = join(folder, 'podman');
  const variables = `PATH=/usr/sbin:/usr/bin:/sbin:/bin CONTAINERS_CONF=${folder}/containers.conf CONTAINERS_STORAGE_CONF=${folder}/storage.conf`;
  writeFileSync(podman, `#!/bin/sh\n${variables} exec /usr/bin/podman "$@"\n`, { mode: 0o755 });
  const script = `cp /bin/busybox bin/ && for name in $(bin/busybox --list); do [ -e bin/$name ] || ln -s busybox bin/$name; done
    tar -c . | ${podman} import --quiet --change 'ENV PATH=/bin' - ${IMAGE}`;
  execFileSync('sh', ['-ec', script], { cwd: join(folder, 'image') });
  process.env.TEST_PODMAN = podman;
  return () => rmSync(folder, { recursive: true, force: true });
}
