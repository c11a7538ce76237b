import fc from 'fast-check';
import { encodeFrame, FrameReader } from '../../lib/sandbox/frames';
import { parseGuestMessage } from '../../lib/sandbox/guest-message';
import { resolveLimits } from '../../lib/server/resolve-limits';
import { atOnce } from '../../lib/slices/work';

describe('frames', () => {
  it('arrive whole and in order, however the stream is cut', () => {
    const bodies = fc.array(fc.string({ unit: 'grapheme' }));
    fc.assert(
      fc.property(bodies, fc.array(fc.integer({ min: 1, max: 20 }), { minLength: 1 }), (sent, sizes) => {
        const received: string[] = [];
        const reader = new FrameReader(10_000);
        const stream = Buffer.concat(sent.map((body) => encodeFrame(body)));
        for (let at = 0, turn = 0; at < stream.length; turn++) {
          reader.push(stream.subarray(at, (at += sizes[turn % sizes.length])));
          for (let body; (body = reader.nextBody());) received.push(body.toString());
        }
        expect(received).toEqual(sent);
      }),
      { seed: 1 },
    );
  });

  it('are refused by their announced size, before the body has come', () => {
    const reader = new FrameReader(10);
    reader.push(encodeFrame('x'.repeat(11)).subarray(0, 4));
    expect(() => reader.nextLength()).toThrow('11 bytes');
  });
});

describe('a message from a guest', () => {
  const { limits } = resolveLimits({ valueDepth: 2 });
  const parse = (json: string) => atOnce(parseGuestMessage(Buffer.from(json), limits));
  const call = (args: string) => `{"type":"call","id":1,"name":"f","args":${args}}`;

  it('may hold a value as deep as the limit, with a mark below that', () => {
    expect(parse(call('[{"a":[{"\\u0000":"bytes","base64":""}]}]')).type).toBe('call');
  });

  it.each([
    'null',
    '{"type":"other"}',
    '{"type":"print","text":1,"skipped":0}',
    '{"type":"print","text":"","skipped":-1}',
    '{"type":"call","id":"1","name":"f","args":[]}',
    '{"type":"aborted","message":"m","line":"1"}',
    '{"type":"done","outcome":{"kind":"busy"}}',
    '{"type":"done","outcome":{"kind":"returned"}}',
    '{"type":"done","outcome":{"kind":"unknown-function","name":"f","line":1,"known":[1]}}',
    call('{}'),
    call('[1e999]'),
    call('[[[[]]]]'),
    call('[{"a":{"b":{}}}]'),
    call('[{"\\u0000":"bytes"}]'),
    call('[{"\\u0000":"refused","what":{}}]'),
  ])('is refused when it is %s', (json) => {
    expect(() => parse(json)).toThrow('malformed');
  });

  it('is refused, and not followed to the bottom, when objects are nested without end', () => {
    expect(() => parse(call(`[${'{"a":'.repeat(50_000)}1${'}'.repeat(50_000)}]`))).toThrow(
      'nested too deeply',
    );
  });
});
