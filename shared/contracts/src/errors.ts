/** The user asked for something that cannot be done as written. Commands exit 2. */
export class UsageError extends Error {}

/** What is wrong with one field of a job or of another request. */
export interface Problem {
  field: string;
  message: string;
}

/** An operation's refusal. Its message names no flag or route: whoever shows it can add those, going by `code`. */
export abstract class Refusal extends UsageError {
  readonly code: string | undefined;
  readonly problems: Problem[];

  constructor(message: string, { code, problems = [] }: { code?: string; problems?: Problem[] } = {}) {
    super(message);
    this.code = code;
    this.problems = problems;
  }
}

/** The job, host or page that was asked for does not exist. */
export class NotFound extends Refusal {}

/** The request is sound, but cannot be met in the state that the job is in. */
export class Conflict extends Refusal {}

/** The request itself is wrong. */
export class Invalid extends Refusal {}

/** The caller's key does not allow it. */
export class Forbidden extends Refusal {}

/** The caller's key would allow it, but for one of its limits. */
export class QuotaSpent extends Refusal {
  readonly retryAfterS: number;

  constructor(message: string, code: string, retryAfterS: number) {
    super(message, { code });
    this.retryAfterS = retryAfterS;
  }
}

/** A server or a service is away. The same request may succeed later. */
export class Unavailable extends Error {}

/** Its message may name addresses, which are the operator's business. `server` is all that others need to know. */
export class ServerUnavailable extends Unavailable {
  readonly server: 'MongoDB' | 'RabbitMQ';

  constructor(server: ServerUnavailable['server'], cause: unknown, address?: string) {
    super(`cannot use ${server}${address ? ` at ${address}` : ''}: ${describeError(cause)}`);
    this.server = server;
  }
}

/** RabbitMQ did not take a message before the service had to stop. The work is redelivered, never dead-lettered. */
export class BrokerError extends Error {}

/** An error's message, fit for a log or a terminal: drivers sometimes quote the URL they were given. */
export function describeError(error: unknown): string {
  if (error instanceof AggregateError && !error.message) return describeError(error.errors[0]);
  return withoutCredentials(error instanceof Error ? error.message : String(error));
}

export const withoutCredentials = (text: string): string => text.replace(/(:\/\/)[^\s/]*@/g, '$1');

export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}
