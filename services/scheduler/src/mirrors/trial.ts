// Whether a nominated host is another name of a site that the run has already.
import { randomBytes } from 'node:crypto';
import { pageReasons, stateOf } from '@pentapod/contracts/reasons';
import type { Store } from '@pentapod/store/connect';
import type { Evidence, HostDocument } from '@pentapod/store/hosts/documents';
import type { SiteDocument } from '@pentapod/store/sites/documents';
import { addressesOf, GROUP_LIFETIME_MS, joinGroup, liveGroup, loadHosts } from '@pentapod/store/hosts/groups';
import { setGroupOfSite, sitesWithSameHome } from '@pentapod/store/sites/sites';
import { entriesAt, idAt, linksOfPage, markUrgent, pathOf } from '@pentapod/store/sites/urls';
import { compareSites } from './comparison.ts';

/** Pages linked from the home page: how many are looked at, how many compared, and how many must agree. */
const LINKS = { considered: 16, compared: 4, needed: 3 };
const MAX_LOOKALIKES = 200;
const MAX_CANDIDATES = 8;

export type Verdict =
  | { role: 'mirror'; twin: SiteDocument; group: string }
  | { role: 'own' }
  /** These hosts have pages to fetch first. */
  | { role: 'trial'; hosts: string[] };

interface Candidate {
  twin: SiteDocument;
  nominatedBy: Evidence['nominatedBy'];
}

const bare = (host: string): string => host.replace(/^www\./, '');

function isBarred(host: HostDocument | undefined, other: string): boolean {
  const split = host?.split;
  return split?.by === 'operator' || (split?.from === other && Date.now() - split.at.getTime() < GROUP_LIFETIME_MS);
}

/** A landing page can be common to thousands of hosts, so those with a second sign of kinship come first. */
async function candidatesFor(store: Store, site: SiteDocument): Promise<Candidate[]> {
  const { host } = site;
  const wwwTwin = host === bare(host) ? `www.${host}` : bare(host);
  const alike = await sitesWithSameHome(store, site, wwwTwin, MAX_LOOKALIKES);
  const hosts = await loadHosts(store, [host, ...alike.map((other) => other.host)]);
  const addresses = addressesOf(host, hosts.get(host));
  const candidates = alike
    .filter((twin) => !isBarred(hosts.get(host), twin.host) && !isBarred(hosts.get(twin.host), host))
    .map((twin): Candidate => {
      const nominatedBy: Evidence['nominatedBy'] = ['home-page'];
      if (addressesOf(twin.host, hosts.get(twin.host)).some((one) => addresses.includes(one)))
        nominatedBy.push('address');
      if (twin.host === wwwTwin) nominatedBy.push('www');
      return { twin, nominatedBy };
    });
  return candidates.sort((a, b) => b.nominatedBy.length - a.nominatedBy.length).slice(0, MAX_CANDIDATES);
}

/** The first links of the home page that the job fetches anyway, and that have not proved to be something else. */
async function linkedPaths(store: Store, { run, origin, home = '/' }: SiteDocument): Promise<string[]> {
  const links = await linksOfPage(store, idAt(run, origin, home));
  const own = links.filter((url) => url.startsWith(`${origin}/`)).map(pathOf);
  const paths = [...new Set(own)].filter((path) => path !== home).slice(0, LINKS.considered);
  const entries = await entriesAt(store, run, origin, paths);
  const promising = entries.map(
    (entry) => entry && (stateOf(entry.reason) === 'pending' || pageReasons.includes(entry.reason)),
  );
  return paths.filter((_, index) => promising[index]).slice(0, LINKS.compared);
}

async function formGroup(store: Store, site: SiteDocument, { twin, nominatedBy }: Candidate, paths: string[]) {
  const earlier = liveGroup((await loadHosts(store, [twin.host])).get(twin.host));
  const id = earlier?.id ?? randomBytes(6).toString('hex');
  const evidence = { at: new Date(), nominatedBy, paths };
  await joinGroup(store, site.host, { id, origin: site.origin, evidence: { ...evidence, host: twin.host } });
  if (!earlier)
    await joinGroup(store, twin.host, { id, origin: twin.origin, evidence: { ...evidence, host: site.host } });
  await setGroupOfSite(store, twin, id);
  return id;
}

export async function tryHost(store: Store, site: SiteDocument): Promise<Verdict> {
  const { run, home = '/' } = site;
  const linked = await linkedPaths(store, site);
  if (linked.length < LINKS.needed) return { role: 'own' };
  for (const candidate of await candidatesFor(store, site)) {
    const { twin } = candidate;
    const findings = await compareSites(store, run, site, twin, [home, ...linked]);
    if (findings.some(({ result }) => result === 'waiting')) {
      await markUrgent(
        store,
        [site, twin].flatMap(({ origin }) => findings.map(({ path }) => idAt(run, origin, path))),
      );
      return { role: 'trial', hosts: [site.host, twin.host] };
    }
    const same = findings.filter((finding) => finding.result === 'same');
    // A parked host has one page under every path, and that is one piece of evidence.
    const distinct = new Set(same.map(({ digest }) => digest)).size;
    if (findings.some(({ result }) => result === 'different') || distinct <= LINKS.needed) continue;
    const paths = same.map(({ path }) => path);
    return { role: 'mirror', twin, group: await formGroup(store, site, candidate, paths) };
  }
  return { role: 'own' };
}
