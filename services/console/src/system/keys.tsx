import { Alert, Badge, Button, NativeSelect, Stack, TextInput } from '@mantine/core';
import type { CreatedKey, KeyInfo, KeyLimits } from '@pentapod/contracts/api/keys';
import { useState } from 'react';
import { request } from '../api/client.ts';
import { useList } from '../api/lists.ts';
import { useMe } from '../api/me.ts';
import { ActionButton, Dialog, useDialogForm } from '../ui/action.tsx';
import { counted, formatBytes, numberIn } from '../ui/format.ts';
import { FormError } from '../ui/refusal.tsx';
import { Panel } from '../ui/screen.tsx';
import { PagedTable } from '../ui/table.tsx';
import { CodeBlock, Dimmed, RelativeTime } from '../ui/values.tsx';

const ROLES = [
  { value: 'user', label: 'User: starts and changes its own jobs' },
  { value: 'viewer', label: 'Viewer: changes nothing' },
  { value: 'admin', label: 'Admin: may do everything' },
];

const LIMITS: [name: keyof KeyLimits, label: string, inWords: (limit: number) => string][] = [
  ['runningJobs', 'Most running jobs', (limit) => counted(limit, 'running job')],
  ['pages', 'Most pages', (limit) => counted(limit, 'page')],
  ['storedBytes', 'Most stored bytes', formatBytes],
  ['requestsPerMinute', 'Most requests a minute', (limit) => `${counted(limit, 'request')} a minute`],
];

const limitsInWords = (limits: KeyLimits): string =>
  LIMITS.flatMap(([name, , inWords]) => (limits[name] ? inWords(limits[name]) : [])).join(', ') || 'None';

function NewKeyDialog({ onMade, onClose }: { onMade: (key: CreatedKey) => void; onClose: () => void }) {
  const { input, error, submission } = useDialogForm(async (typed) => {
    const limits = Object.fromEntries(LIMITS.map(([name]) => [name, numberIn(typed[`limits.${name}`] ?? '')]));
    const body = { name: typed.name?.trim() ?? '', role: typed.role, owner: typed.owner?.trim() || undefined, limits };
    onMade(await request<CreatedKey>('POST', '/keys', { body }));
    onClose();
  });
  return (
    <Dialog title="New key" action="Make the key" {...submission} onClose={onClose}>
      <TextInput {...input('name')} label="Name" data-autofocus spellCheck={false} />
      <NativeSelect {...input('role', 'user')} label="Role" data={ROLES} />
      <TextInput
        {...input('owner')}
        label="Owner"
        description="Keys with one owner share their jobs."
        placeholder="The key's own name"
        spellCheck={false}
      />
      <div style={{ display: 'grid', gridTemplateColumns: '1fr 1fr', gap: '0.75rem', alignItems: 'end' }}>
        {LIMITS.map(([name, label]) => (
          <TextInput key={name} {...input(`limits.${name}`)} label={label} placeholder="No limit" inputMode="numeric" />
        ))}
      </div>
      <FormError error={error} fields={['name', 'role', 'owner', 'limits']} />
    </Dialog>
  );
}

export function Keys() {
  const me = useMe();
  const list = useList<KeyInfo>('/keys');
  const [isAdding, setAdding] = useState(false);
  const [made, setMade] = useState<CreatedKey>();
  const add = (
    <Button size="xs" onClick={() => setAdding(true)}>
      New key…
    </Button>
  );
  const consequence = (name: string) =>
    `${name === me.name ? 'You are signed in with it. ' : ''}It stops working within seconds, and cannot be brought back. Its jobs stay.`;
  return (
    <>
      {made && (
        <Alert
          color="teal"
          className="notice"
          title={`The key ${made.name}`}
          withCloseButton
          closeButtonLabel="Hide the key"
          onClose={() => setMade(undefined)}
        >
          <Stack gap="xs">
            Copy it now. It is shown only this once.
            <CodeBlock label="The new key" text={made.key} />
          </Stack>
        </Alert>
      )}
      <Panel flush title="Keys" description="For programs, and for people who sign in here." actions={add}>
        <PagedTable
          label="Keys"
          list={list}
          keyOf={({ name }) => name}
          columns={[
            {
              title: 'Name',
              kind: 'long',
              cell: ({ name }) => (
                <>
                  {name}{' '}
                  {name === me.name && (
                    <Badge color="gray" component="span">
                      This one
                    </Badge>
                  )}
                </>
              ),
            },
            { title: 'Role', cell: ({ role }) => role },
            { title: 'Owner', secondary: true, cell: ({ owner }) => owner },
            {
              title: 'Limits',
              kind: 'long',
              secondary: true,
              cell: ({ limits }) => <Dimmed>{limitsInWords(limits)}</Dimmed>,
            },
            {
              title: 'Made',
              kind: 'number',
              secondary: true,
              cell: ({ createdAt }) => <RelativeTime time={createdAt} />,
            },
            {
              title: 'Actions',
              kind: 'actions',
              cell: ({ name }) => (
                <ActionButton
                  size="compact-xs"
                  aria-label={`Revoke ${name}`}
                  confirm={{ title: `Revoke ${name}?`, text: consequence(name), action: 'Revoke the key' }}
                  act={() => request('DELETE', `/keys/${encodeURIComponent(name)}`)}
                >
                  Revoke
                </ActionButton>
              ),
            },
          ]}
        />
        {isAdding && <NewKeyDialog onMade={setMade} onClose={() => setAdding(false)} />}
      </Panel>
    </>
  );
}
