import { Batcher } from '@pentapod/runtime/batcher';
import { describeError } from '@pentapod/contracts/errors';
import { crawlerName } from '@pentapod/documents/crawler-name';
import type { Log } from '@pentapod/runtime/log';
import type { Store } from '@pentapod/store/connect';
import type { RobotsDocument } from '@pentapod/store/robots/documents';
import { findRobotsCopies, saveRobotsCopies } from '@pentapod/store/robots/copies';
import { LRUCache } from 'lru-cache';
import { parseRobots, productToken, type RobotsRules } from './rules.ts';

export interface RobotsCopy {
  document: RobotsDocument;
  rules: RobotsRules;
}

const CACHE_BYTES = 12 * 1024 * 1024;
/** Parsed rules take several times the memory of their text. */
const weightOf = ({ document, rules }: RobotsCopy): number =>
  1500 + 300 * rules.rules.length + (document.answer.kind === 'rules' ? 2 * document.answer.text.length : 0);

/** Answers to requests for robots.txt, by URL: in memory, and in MongoDB for the other fetchers. */
export class RobotsCache {
  readonly #token: string;
  readonly #log: Log;
  readonly #memory = new LRUCache<string, RobotsCopy>({ maxSize: CACHE_BYTES, sizeCalculation: weightOf });
  readonly #reads: Batcher<string, RobotsDocument[]>;
  readonly #writes: Batcher<RobotsDocument>;

  constructor(store: Store, userAgent: string, log: Log) {
    this.#token = productToken(crawlerName(userAgent));
    this.#log = log;
    this.#reads = new Batcher({ maxItems: 100 }, (urls) => findRobotsCopies(store, urls));
    this.#writes = new Batcher({ maxItems: 100 }, (documents) => saveRobotsCopies(store, documents));
  }

  /** The latest copy, fresh or not. MongoDB is asked only if the one in memory will not do. */
  async find(url: string, isFresh: (document: RobotsDocument) => boolean): Promise<RobotsCopy | undefined> {
    const remembered = this.#memory.get(url);
    if (remembered && isFresh(remembered.document)) return remembered;
    const stored = (await this.#reads.add(url)).find(({ _id }) => _id === url);
    return stored ? this.remember(stored) : remembered;
  }

  parse(document: RobotsDocument): RobotsCopy {
    const text = document.answer.kind === 'rules' ? document.answer.text : '';
    return { document, rules: parseRobots(text, this.#token) };
  }

  remember(document: RobotsDocument): RobotsCopy {
    const copy = this.parse(document);
    this.#memory.set(document._id, copy);
    return copy;
  }

  /** Never rejects: a copy that is not shared only costs another fetcher a request. */
  share(document: RobotsDocument): Promise<void> {
    return this.#writes
      .add(document)
      .catch((error: unknown) => this.#log.warn({ error: describeError(error) }, 'could not store a robots.txt'));
  }
}
