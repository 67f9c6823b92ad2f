// The hosts that crawls have met, and those that no crawl may ask.
import { Button, Text, TextInput } from '@mantine/core';
import type { BlockInfo } from '@pentapod/contracts/api/blocks';
import type { HostInfo } from '@pentapod/contracts/api/operator';
import { Ban, Globe } from 'lucide-react';
import { useState } from 'react';
import { request } from '../api/client.ts';
import { useList } from '../api/lists.ts';
import { ActionButton, Dialog, useDialogForm } from '../ui/action.tsx';
import { useAddress } from '../ui/address.ts';
import { FormError } from '../ui/refusal.tsx';
import { Panel } from '../ui/screen.tsx';
import { Empty } from '../ui/states.tsx';
import { PagedTable, SearchBox, Toolbar } from '../ui/table.tsx';
import { Dimmed, RelativeTime } from '../ui/values.tsx';

function MirrorButton({ host: { name, group, split } }: { host: HostInfo }) {
  const post = (action: string) => request('POST', `/hosts/${encodeURIComponent(name)}/${action}`);
  if (!group && !split) return null;
  const label = split ? 'Rejoin' : 'Split off';
  return (
    <ActionButton size="compact-xs" aria-label={`${label} ${name}`} act={() => post(split ? 'rejoin' : 'split')}>
      {label}
    </ActionButton>
  );
}

export function Hosts() {
  const list = useList<HostInfo>('/hosts', { host: useAddress().search });
  return (
    <Panel flush>
      <Toolbar>
        <SearchBox label="Find a whole name or address" />
      </Toolbar>
      <PagedTable
        label="Hosts"
        list={list}
        keyOf={({ name }) => name}
        empty={<Empty icon={Globe} title="No crawl has met a host yet" />}
        columns={[
          { title: 'Host', cell: ({ name }) => name },
          {
            title: 'Addresses',
            kind: 'long',
            secondary: true,
            cell: ({ addresses }) => <Dimmed>{addresses.join(', ')}</Dimmed>,
          },
          {
            title: 'Mirrors',
            kind: 'long',
            cell: ({ name, group, split }) =>
              group?.members.filter((member) => member !== name).join(', ') ?? (
                <Dimmed>{split ? `Split off by ${split.by}` : 'None'}</Dimmed>
              ),
          },
          {
            title: 'Looked up',
            kind: 'number',
            secondary: true,
            cell: ({ resolvedAt }) => resolvedAt && <RelativeTime time={resolvedAt} />,
          },
          { title: 'Actions', kind: 'actions', cell: (host) => <MirrorButton host={host} /> },
        ]}
      />
    </Panel>
  );
}

function BlockDialog({ onClose }: { onClose: () => void }) {
  const { input, error, submission } = useDialogForm(({ host = '', note = '' }) =>
    request('POST', '/blocks', { body: { host: host.trim(), note: note.trim() || undefined } }).then(onClose),
  );
  return (
    <Dialog title="Block a host" action="Block" danger {...submission} onClose={onClose}>
      <TextInput
        label="Host"
        description="With *. in front, every name below that domain."
        placeholder="example.com"
        data-autofocus
        spellCheck={false}
        {...input('host')}
      />
      <TextInput label="Note" placeholder="Who asked, and why" {...input('note')} />
      <Text c="dimmed">Every job stops asking it within seconds, and skips the URLs that it has queued there.</Text>
      <FormError error={error} fields={['host', 'note']} />
    </Dialog>
  );
}

export function Blocks() {
  const list = useList<BlockInfo>('/blocks');
  const [isAdding, setAdding] = useState(false);
  const add = (
    <Button size="xs" onClick={() => setAdding(true)}>
      Block a host…
    </Button>
  );
  return (
    <Panel flush title="Blocked hosts" description="No job sends them any request." actions={add}>
      <PagedTable
        label="Blocked hosts"
        list={list}
        keyOf={({ host }) => host}
        empty={<Empty icon={Ban} title="No host is blocked" description="Block one when its owner asks you to stop." />}
        columns={[
          { title: 'Host', kind: 'long', cell: ({ host }) => host },
          { title: 'Note', kind: 'long', secondary: true, cell: ({ note }) => note },
          { title: 'By', secondary: true, cell: ({ blockedBy }) => blockedBy },
          { title: 'Blocked', secondary: true, cell: ({ blockedAt }) => <RelativeTime time={blockedAt} /> },
          {
            title: 'Actions',
            kind: 'actions',
            cell: ({ host }) => (
              <ActionButton
                size="compact-xs"
                aria-label={`Unblock ${host}`}
                confirm={{
                  title: `Unblock ${host}?`,
                  text: 'Jobs may send it requests again, and its note is removed.',
                  action: 'Unblock',
                }}
                act={() => request('DELETE', `/blocks/${encodeURIComponent(host)}`)}
              >
                Unblock
              </ActionButton>
            ),
          },
        ]}
      />
      {isAdding && <BlockDialog onClose={() => setAdding(false)} />}
    </Panel>
  );
}
