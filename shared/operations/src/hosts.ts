// Host names, their addresses, and which of them serve one site.
import { Invalid, NotFound } from '@pentapod/contracts/errors';
import { hostOf } from '@pentapod/contracts/url-identity';
import type { Store } from '@pentapod/store/connect';
import type { HostDocument } from '@pentapod/store/hosts/documents';
import {
  findHost,
  forgetSplit,
  hostsInOrder,
  membersOfGroups,
  namesByAddress,
  splitByOperator,
} from '@pentapod/store/hosts/listing';
import type { Context } from './context.ts';
import { readPage, type Page, type PageRequest } from './paging.ts';

const MAX_NEIGHBOURS = 20;

export interface HostRequest {
  /** A name, an address or a whole URL. */
  host: string;
}

export type Host = Awaited<ReturnType<typeof withRelations>>[number];

export function hostNameOf(given: string): string {
  const bracketed = /^[\da-f]*:[\da-f]*:[\da-f:.]*$/i.test(given) ? `[${given}]` : given;
  const url = URL.parse(given.includes('://') ? given : `http://${bracketed}`);
  if (!url?.hostname) throw new Invalid(`${JSON.stringify(given)} is not a host name or an address`);
  return hostOf(url);
}

const unknownHost = (name: string) => new NotFound(`no crawl has met the host ${name}`);

/** Names to addresses, so two names on one address are `many-to-one`. */
function relationOf(addresses: number, isShared: boolean): string | null {
  return addresses === 0 ? null : `${isShared ? 'many' : 'one'}-to-${addresses > 1 ? 'many' : 'one'}`;
}

/** The relations are worked out from the addresses, so that they cannot fall behind them. */
async function withRelations(store: Store, hosts: HostDocument[]) {
  const allAddresses = [...new Set(hosts.flatMap(({ addresses = [] }) => addresses))];
  const groupIds = hosts.flatMap(({ group }) => group?.id ?? []);
  const [names, grouped] = await Promise.all([
    namesByAddress(store, allAddresses, MAX_NEIGHBOURS + 1),
    membersOfGroups(store, groupIds),
  ]);
  const groups = Map.groupBy(grouped, ({ group }) => group?.id);
  return hosts.map(({ _id: name, addresses = [], resolvedAt, group, split }) => {
    const neighbours = new Set(addresses.flatMap((address) => names.get(address) ?? []));
    neighbours.delete(name);
    const members = groups.get(group?.id)?.map(({ _id }) => _id) ?? [];
    return {
      name,
      addresses,
      resolvedAt: resolvedAt ?? null,
      relation: relationOf(addresses.length, neighbours.size > 0),
      sharesAddressWith: [...neighbours].slice(0, MAX_NEIGHBOURS),
      group: group && members.length > 1 && members.includes(name) ? { ...group, members } : null,
      split: split ?? null,
    };
  });
}

/** By name. With `host`, only the host of that name, or those that have that address. */
export async function listHosts(
  context: Context,
  request: PageRequest & Partial<HostRequest> = {},
): Promise<Page<Host>> {
  const nameOrAddress = request.host === undefined ? undefined : hostNameOf(request.host);
  const store = await context.store();
  const { items, next } = await readPage(
    request,
    (limit, after) => hostsInOrder(store, { nameOrAddress, limit, after: after?.id }),
    ({ _id }) => ({ id: _id }),
  );
  if (nameOrAddress && items.length === 0 && request.cursor === undefined) throw unknownHost(nameOrAddress);
  return { items: await withRelations(store, items), next };
}

async function requestedHost(context: Context, request: HostRequest) {
  const name = hostNameOf(request.host);
  const store = await context.store();
  const host = await findHost(store, name);
  if (!host) throw unknownHost(name);
  return { store, host };
}

export async function showHost(context: Context, request: HostRequest): Promise<Host> {
  const { store, host } = await requestedHost(context, request);
  const [shown] = await withRelations(store, [host]);
  if (!shown) throw unknownHost(host._id);
  return shown;
}

/** Takes a host out of its group of mirrors, in running jobs too, and keeps it out of any. */
export async function splitHost(context: Context, request: HostRequest): Promise<void> {
  const { store, host } = await requestedHost(context, request);
  await splitByOperator(store, host);
}

/** Undoes a split, so that the host may be found to be a mirror again. */
export async function rejoinHost(context: Context, request: HostRequest): Promise<void> {
  const { store, host } = await requestedHost(context, request);
  await forgetSplit(store, host._id);
}
