import { LuaError } from 'yith';
import type { Connection } from './connection';
import { type Feed, parseFeed } from './feed';
import type { Paper } from './paper';
import { idText, type PaperId } from './paper-id';

const MOST_TRIES = 3;
const CACHE = { feeds: 100, lifeMs: 60 * 60 * 1000 };

/** arXiv's query API. Its results change once a day, and its manual asks clients to cache them. */
export class ArxivApi {
  private readonly cache = new Map<string, { feed: Feed; expires: number }>();

  constructor(
    private readonly connection: Connection,
    private readonly baseUrl: string,
  ) {}

  async query(parameters: URLSearchParams, signal: AbortSignal): Promise<Feed> {
    const url = `${this.baseUrl}/api/query?${parameters}`;
    const cached = this.cache.get(url);
    if (cached && cached.expires > Date.now()) return cached.feed;

    const start = Number(parameters.get('start'));
    for (let tries = 1; tries <= MOST_TRIES; tries++) {
      const feed = await this.fetchFeed(url, signal);
      if (feed.papers.length > 0) return this.remember(url, feed);
      // Now and then a page in the middle of the results is empty, at times with a total of 0.
      const isPastEnd = feed.total === 0 ? start === 0 : start >= feed.total;
      if (isPastEnd || parameters.has('id_list')) return feed;
    }
    throw new LuaError(
      `arXiv sent an empty page at offset ${start}, ${MOST_TRIES} times. ` +
        'If this search has results there, it is a passing fault: try again later.',
    );
  }

  /** A paper that a recent search showed costs no request. */
  async paper(id: PaperId, signal: AbortSignal): Promise<Paper> {
    const wanted = idText(id);
    const seen = [...this.cache.values()].flatMap(({ feed }) => feed.papers);
    const paper =
      seen.find((candidate) => candidate.id === wanted) ??
      (await this.query(new URLSearchParams({ id_list: wanted }), signal)).papers[0];
    if (!paper) throw new LuaError(`arXiv has no paper ${wanted}. search_papers finds one by title.`);
    return paper;
  }

  private async fetchFeed(url: string, signal: AbortSignal): Promise<Feed> {
    const { status, body } = await this.connection.get(url, signal);
    if (!body) throw new LuaError("arXiv's reply is too large. Lower max_results.");
    const feed = parseFeed(body.toString());
    if (feed?.error) throw new LuaError(`arXiv refused the request: ${feed.error}`);
    if (!feed || status !== 200) {
      throw new LuaError(`arXiv sent no feed of results (HTTP ${status}). Try again later.`);
    }
    return feed;
  }

  private remember(url: string, feed: Feed): Feed {
    this.cache.delete(url);
    this.cache.set(url, { feed, expires: Date.now() + CACHE.lifeMs });
    const [oldest] = this.cache.keys();
    if (oldest && this.cache.size > CACHE.feeds) this.cache.delete(oldest);
    return feed;
  }
}
