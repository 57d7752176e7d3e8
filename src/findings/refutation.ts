// Says whose refutation removes a finding. `--verify` and the ledger both go by this.
import type { Finding } from '../../schemas/report.ts';

/** A vendor may take back its own finding. It may not remove one that it shares with another vendor. */
export const mayRemove = ({ vendors }: Finding, verifierVendor: string) =>
  !vendors.includes(verifierVendor) || vendors.length === 1;
