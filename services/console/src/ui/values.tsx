// Single values. Whatever comes from a site is rendered as text, here and everywhere else.
import { ActionIcon, Anchor, Badge, Code, CopyButton, Text } from '@mantine/core';
import type { JobState } from '@pentapod/contracts/jobs/events';
import { isReason, meaningOf, stateOf, type UrlState } from '@pentapod/contracts/reasons';
import { Check, Copy } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { Link } from 'wouter';
import { capitalised, formatCount, formatRelative, formatTime, sentence } from './format.ts';

const JOB_COLORS: Record<JobState, string> = {
  receiving: 'blue',
  running: 'blue',
  paused: 'yellow',
  finished: 'green',
  failed: 'red',
  cancelled: 'gray',
};

export const URL_COLORS: Record<UrlState, string> = {
  pending: 'blue',
  fetched: 'green',
  failed: 'red',
  skipped: 'gray',
};

export const StateBadge = ({ state }: { state: JobState }) => (
  <Badge color={JOB_COLORS[state]}>{capitalised(state)}</Badge>
);

export function ReasonBadge({ reason }: { reason: string }) {
  if (!isReason(reason)) return <Badge color="gray">{reason}</Badge>;
  return (
    <Badge color={URL_COLORS[stateOf(reason)]} title={sentence(meaningOf(reason))}>
      {reason}
    </Badge>
  );
}

/** To another view of the console. Nothing crawled is ever the target of a link. */
export const ViewLink = ({ href, children }: { href: string; children: ReactNode }) => (
  <Anchor component={Link} href={href}>
    {children}
  </Anchor>
);

export const Dimmed = ({ children }: { children: ReactNode }) => <span className="dimmed">{children}</span>;

/** Such as "5 min ago", which stays true while it is on the screen. */
export function RelativeTime({ time }: { time: string }) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 5000);
    return () => clearInterval(timer);
  }, []);
  return (
    <time dateTime={time} title={formatTime(time)}>
      {formatRelative(time, now)}
    </time>
  );
}

/** Laying out more would stall the tab. */
const MAX_SHOWN = 100_000;

/** Text in a fixed-width font, with a button that copies it. */
export function CodeBlock({ label, text, height = '24rem' }: { label: string; text: string; height?: string }) {
  return (
    <div style={{ position: 'relative' }}>
      <Code
        block
        tabIndex={0}
        role="group"
        aria-label={label}
        className="crawled"
        mah={height}
        pr={44}
        bg="var(--canvas)"
        style={{ whiteSpace: 'pre-wrap' }}
      >
        {text.slice(0, MAX_SHOWN)}
      </Code>
      {text.length > MAX_SHOWN && (
        <Text size="xs" c="dimmed" mt="xs">
          These are the first {formatCount(MAX_SHOWN)} of {formatCount(text.length)} characters. A copy has them all.
        </Text>
      )}
      {/* A browser offers its clipboard only over HTTPS and on loopback. */}
      {isSecureContext && (
        <CopyButton value={text}>
          {({ copied, copy }) => (
            <ActionIcon
              variant="default"
              pos="absolute"
              top={6}
              right={6}
              aria-label={copied ? 'Copied' : `Copy: ${label}`}
              onClick={copy}
            >
              {copied ? <Check size={14} /> : <Copy size={14} />}
            </ActionIcon>
          )}
        </CopyButton>
      )}
    </div>
  );
}
