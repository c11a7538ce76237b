import { setImmediate as nextTurn } from 'node:timers/promises';
import { ReplyPace } from '../../../lib/sources/mcp/channels/reply-pace';

it('reads all of many large replies, while it holds little more than its bound and one of them', async () => {
  const MIB = 2 ** 20;
  const pace = new ReplyPace(40 * MIB);
  const chunk = Buffer.alloc(MIB / 4);
  let [held, most] = [0, 0];
  async function* body() {
    for (let count = 0; count < 80; count++) yield await nextTurn(chunk);
  }
  async function* gather(chunks) {
    let size = 0;
    for await (const { length } of chunks) [size, most] = [size + length, Math.max(most, (held += length))];
    held -= size;
    yield size;
  }
  const sizeOf = async () => {
    for await (const size of pace.read(body(), gather)) return size;
  };
  expect(await Promise.all(Array.from({ length: 16 }, sizeOf))).toEqual(Array(16).fill(20 * MIB));
  expect(most).toBeLessThanOrEqual(60 * MIB);
});
