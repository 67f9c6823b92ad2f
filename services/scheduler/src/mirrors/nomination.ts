// How a host comes to be looked at: its home page is like another's, or an earlier run found it in a group.
import type { Progress } from '@pentapod/contracts/messages';
import { hostOf } from '@pentapod/contracts/url-identity';
import type { Store } from '@pentapod/store/connect';
import type { HostDocument } from '@pentapod/store/hosts/documents';
import type { SiteDocument } from '@pentapod/store/sites/documents';
import { liveGroup } from '@pentapod/store/hosts/groups';
import { addSites, crawledSiteOfGroup, knownHomes, loadSites, newSite } from '@pentapod/store/sites/sites';
import { pathOf } from '@pentapod/store/sites/urls';

/** Puts each host on trial whose home page the run has seen on another, and returns those. */
export async function noteHomes(
  store: Store,
  run: string,
  homes: NonNullable<Progress['homes']>,
): Promise<SiteDocument[]> {
  const digests = homes.map(({ digest }) => digest);
  const seen = await knownHomes(store, run, digests);
  const sites = homes.map(({ url, digest }): SiteDocument => {
    const home = new URL(url);
    const site = { ...newSite(run, hostOf(home), home.origin), digest, home: pathOf(url) };
    if (seen.has(digest)) return { ...site, role: 'trial', held: true, reviewAt: new Date() };
    seen.add(digest);
    return site;
  });
  return (await addSites(store, sites)).filter(({ role }) => role === 'trial');
}

/** Of a group, the first member that has work in this run is crawled, and the later ones are its mirrors. */
async function placeInGroup(store: Store, run: string, host: string, group: NonNullable<HostDocument['group']>) {
  const first = await crawledSiteOfGroup(store, run, group.id);
  const own = { ...newSite(run, host, group.origin), group: group.id };
  const twin = first && { host: first.host, origin: first.origin };
  const site: SiteDocument = twin ? { ...own, role: 'mirror', twin, reviewAt: new Date() } : own;
  await addSites(store, [site]);
  return site;
}

/** What the run makes of each host that is coming into memory. */
export async function sitesOf(
  store: Store,
  run: string,
  names: string[],
  hosts: Promise<Map<string, HostDocument>>,
): Promise<Map<string, SiteDocument>> {
  const [sites, documents] = await Promise.all([loadSites(store, run, names), hosts]);
  for (const name of names) {
    const group = liveGroup(documents.get(name));
    if (group && !sites.has(name)) sites.set(name, await placeInGroup(store, run, name, group));
  }
  return sites;
}
