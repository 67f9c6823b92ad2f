import type { ReplyAddress } from '@pentapod/contracts/jobs/control';
import type { Versioned } from '../schema.ts';

export interface DeadLetterDocument extends Versioned {
  queue: string;
  error: string;
  at: Date;
  body: Uint8Array;
  /** The whole message's size; `body` is cut short if that would not fit in a document. */
  size: number;
  replyTo?: ReplyAddress;
  /** The ids of the URLs that it carried. */
  urls: string[];
}
