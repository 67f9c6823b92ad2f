// What a run makes of each host that may be a mirror.
import { FORMAT } from '@pentapod/contracts/version';
import type { Store } from '../connect.ts';
import type { SiteDocument } from './documents.ts';
import { insertNew } from '../insert-new.ts';
import { idInRun } from '../schema.ts';

export function newSite(run: string, host: string, origin: string): SiteDocument {
  const history = { since: new Date(), checks: [], checkedAt: { spot: 0, full: 0 } };
  return { _id: idInRun(run, host), v: FORMAT, run, host, origin, role: 'own', ...history };
}

export async function loadSites(store: Store, run: string, hosts: string[]): Promise<Map<string, SiteDocument>> {
  const found = await store.sites.find({ _id: { $in: hosts.map((host) => idInRun(run, host)) } }).toArray();
  return new Map(found.map((site) => [site.host, site]));
}

/** Returns those that were new. A site that is known already only gains a home page, if it has none. */
export async function addSites(store: Store, sites: SiteDocument[]): Promise<SiteDocument[]> {
  const known = new Set(await insertNew(store.sites, sites));
  for (const { _id, origin, digest, home } of known) {
    if (digest) await store.sites.updateOne({ _id, origin, digest: { $exists: false } }, { $set: { digest, home } });
  }
  return sites.filter((site) => !known.has(site));
}

export async function saveSite(store: Store, site: SiteDocument): Promise<void> {
  await store.sites.replaceOne({ _id: site._id }, site);
}

export async function setGroupOfSite(store: Store, { _id }: SiteDocument, group: string): Promise<void> {
  await store.sites.updateOne({ _id }, { $set: { group } });
}

/** Those of these digests that some site of the run has for its home page. */
export const knownHomes = async (store: Store, run: string, digests: string[]): Promise<Set<string | undefined>> =>
  new Set(await store.sites.distinct('digest', { run, digest: { $in: digests } }));

export const crawledSiteOfGroup = (store: Store, run: string, group: string): Promise<SiteDocument | null> =>
  store.sites.findOne({ run, group, role: 'own' });

/** Sites that are crawled and have the same home page as `site`: that of the host `likeliest`, and `limit` others. */
export async function sitesWithSameHome(
  store: Store,
  { run, digest }: SiteDocument,
  likeliest: string,
  limit: number,
): Promise<SiteDocument[]> {
  const crawled = { digest, role: { $in: ['own', 'split'] } } as const;
  const _id = idInRun(run, likeliest);
  return [
    ...(await store.sites.find({ _id, ...crawled }).toArray()),
    ...(await store.sites.find({ run, ...crawled, _id: { $ne: _id } }, { limit }).toArray()),
  ];
}

/** In the order in which they fall due. */
export const sitesToReview = (store: Store, run: string, limit: number): Promise<SiteDocument[]> =>
  store.sites.find({ run, reviewAt: { $exists: true } }, { sort: { reviewAt: 1 }, limit }).toArray();

/** Whether every mirror has had its last checks at this revision. Those that have not become due for them. */
export async function mirrorsAgree(store: Store, run: string, revision: number): Promise<boolean> {
  const doubtful = { run, twin: { $exists: true }, agreed: { $ne: revision } };
  if (!(await store.sites.findOne(doubtful, { projection: { _id: 1 } }))) return true;
  await store.sites.updateMany(
    { ...doubtful, closing: { $ne: revision } },
    { $set: { closing: revision, reviewAt: new Date() } },
  );
  return false;
}
