// What a view shows while it loads, when it has nothing, and when it fails.
import { Button, Center, EmptyState, Loader, Text } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import { CircleAlert, Compass, SearchX, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { hasStatus } from '../api/client.ts';
import { sentence } from './format.ts';

export function Loading({ compact, children }: { compact?: boolean; children?: ReactNode }) {
  return (
    <Center py={compact ? 'sm' : 64} px="md" role="status" aria-label="Loading">
      <Loader size="sm" color="gray.5" flex="none" />
      {children && (
        <Text c="dimmed" ml="sm">
          {children}
        </Text>
      )}
    </Center>
  );
}

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  description?: ReactNode;
  /** Buttons. */
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, description, children }: EmptyProps) {
  return (
    <EmptyState
      size="sm"
      py={48}
      px="md"
      withIndicatorBackground
      icon={<Icon />}
      title={title}
      description={description}
    >
      {children && <EmptyState.Actions mt="sm">{children}</EmptyState.Actions>}
    </EmptyState>
  );
}

export const NothingHere = () => (
  <Empty icon={Compass} title="There is nothing at this address" description="Or it is not for this key to see." />
);

export function Failure({ error, onRetry }: { error: Error; onRetry: () => void }) {
  const description = <span className="crawled">{sentence(error.message)}</span>;
  if (hasStatus(error, 404)) return <Empty icon={SearchX} title="Not found" description={description} />;
  return (
    <div role="alert">
      <Empty icon={CircleAlert} title="This cannot be shown" description={description}>
        <Button variant="default" onClick={onRetry}>
          Try again
        </Button>
      </Empty>
    </div>
  );
}

/** Gives a query's data to its child, once there is any. During an outage the last data stays. */
export function Loaded<Data>({
  query,
  children,
}: {
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}) {
  if (query.error) return <Failure error={query.error} onRetry={() => void query.refetch()} />;
  return query.data === undefined ? <Loading /> : children(query.data);
}
