// The operator's secrets and own hosts are of use to a key only if they are granted to it. An admin has them all.
import { Forbidden, type Problem } from '@pentapod/contracts/errors';
import { secretsOf } from '@pentapod/contracts/jobs/access-spec';
import type { JobOptions } from '@pentapod/contracts/jobs/spec';
import { hostOf } from '@pentapod/contracts/url-identity';
import { MAX_PROBLEMS, quote } from '@pentapod/rules/intake/problems';
import type { Seed } from '@pentapod/rules/intake/validate';
import { isOwnHost } from '@pentapod/rules/own-hosts';
import type { Store } from '@pentapod/store/connect';
import type { JobDocument } from '@pentapod/store/jobs/documents';
import { seedsOfRun } from '@pentapod/store/seeds/seeds';
import type { Caller } from '../context.ts';

function secretsIn(options: Partial<JobOptions>, field: string, value: unknown): string[] {
  if (field === 'headers' || field === 'browser') return secretsOf({ [field]: options[field] });
  return typeof value === 'object' && value && 'secret' in value ? [String(value.secret)] : [];
}

function* ungrantedSecrets({ secrets = [] }: Caller, options: Partial<JobOptions>): Generator<Problem> {
  for (const [field, value] of Object.entries(options)) {
    for (const name of secretsIn(options, field, value)) {
      if (!secrets.includes(name))
        yield { field, message: `names the secret ${quote(name)}, which this key may not use` };
    }
  }
}

function* ungrantedHosts(
  { ownHosts = [] }: Caller,
  { robots }: Partial<JobOptions>,
  seeds: Seed[],
): Generator<Problem> {
  if (robots !== 'ignore') return;
  const rule = 'can be "ignore" only for the own hosts that are granted to this key';
  if (ownHosts.length === 0 && seeds.length === 0) yield { field: 'robots', message: `${rule}, and there are none` };
  for (const host of new Set(seeds.flatMap(({ usable, url }) => (usable ? hostOf(new URL(url)) : [])))) {
    if (!isOwnHost(host, ownHosts)) yield { field: 'robots', message: `${rule}, and ${host} is not one of them` };
  }
}

/** Ask before anything that makes a job fetch: with all its options, inherited ones too, and any new seeds. */
export function checkGrants(caller: Caller, options: Partial<JobOptions>, seeds: Seed[] = []): void {
  if (caller.role === 'admin') return;
  const problems = [...ungrantedSecrets(caller, options), ...ungrantedHosts(caller, options, seeds).take(MAX_PROBLEMS)];
  if (problems.length > 0)
    throw new Forbidden('the job needs what is not granted to this key', { code: 'not-granted', problems });
}

/** For a stored job that is to go on. It may have been submitted with another key, or under other grants. */
export async function checkGrantsOfJob(store: Store, caller: Caller, { run, options }: JobDocument): Promise<void> {
  checkGrants(caller, options);
  if (caller.role === 'admin' || options.robots !== 'ignore') return;
  for await (const seeds of seedsOfRun(store, run)) checkGrants(caller, options, seeds);
}
