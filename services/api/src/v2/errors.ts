// Errors in the shape that Firecrawl's clients read.
import { Invalid, type Problem } from '@pentapod/contracts/errors';
import { meaningOf, stateOf } from '@pentapod/contracts/reasons';
import type { UrlDocument } from '@pentapod/store/urls/documents';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { noteFailure } from '../http/failures.ts';

/** The request was sound, and its job gave no page. */
export class NoResult extends Error {
  readonly status: number;
  readonly code: string;
  readonly job: string;

  constructor(message: string, { status, code, job }: { status: number; code: string; job: string }) {
    super(message);
    [this.status, this.code, this.job] = [status, code, job];
  }
}

export const invalid = (problems: Problem[]): Invalid =>
  new Invalid('the request is invalid', { code: 'invalid-request', problems: problems.slice(0, 100) });

/** Why a URL has no page, with the word that `why` gives. */
export function describeOutcome({ reason, status, detail }: Pick<UrlDocument, 'reason' | 'status' | 'detail'>): string {
  const particulars = detail ?? (status && status >= 400 ? `HTTP ${status}` : undefined);
  return `${reason}: ${meaningOf(reason)}${particulars ? ` (${particulars})` : ''}`;
}

/** A site's failure is no 5xx, which would be ours, and which clients would repeat. */
export function noPageAt(url: UrlDocument): NoResult {
  const status = { skipped: 403, fetched: 415, failed: 424, pending: 424 }[stateOf(url.reason)];
  return new NoResult(`${url.url} gave no page. ${describeOutcome(url)}`, { status, code: url.reason, job: url.job });
}

export function answerWithError(error: unknown, request: FastifyRequest, reply: FastifyReply): void {
  if (error instanceof NoResult) {
    const { status, message, code, job } = error;
    return void reply.code(status).send({ success: false, error: message, code, id: job });
  }
  const { status, detail, code, errors } = noteFailure(error, request, reply);
  const causes = errors?.slice(0, 3).map(({ field, message }) => `${field} ${message}`);
  reply.code(status === 422 ? 400 : status);
  reply.send({ success: false, error: causes?.join('; ') ?? detail, code, details: errors });
}
