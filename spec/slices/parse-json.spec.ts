import fc from 'fast-check';
import { WideTable } from '../../lib/slices/containers';
import { JsonText, joinPieces } from '../../lib/slices/json-text';
import { parseJson } from '../../lib/slices/parse-json';
import { atOnce } from '../../lib/slices/work';

/** The padding makes any text long enough to be parsed in pieces. */
const parse = (json: string) => atOnce(parseJson(Buffer.from(json + ' '.repeat(70_000)))) as any;
const outcomeOf = (read: (json: string) => unknown, json: string) => {
  try {
    return JSON.stringify(read(json));
  } catch (error) {
    return (error as Error).name;
  }
};

const long = fc
  .tuple(
    fc.string({ unit: fc.constantFrom(...'a"\\,]}é😀\n\u0001'), minLength: 1 }),
    fc.constantFrom(1, 40, 9000),
  )
  .map(([unit, times]) => unit.repeat(times));
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    fc.oneof(long, fc.double({ noNaN: true, noDefaultInfinity: true }), fc.constantFrom(true, null)),
    fc.array(tie('value'), { maxLength: 5 }),
    fc.dictionary(fc.oneof(long, fc.constantFrom('__proto__', '1000', '')), tie('value'), { maxKeys: 4 }),
  ),
}));
const json = fc
  .tuple(value, fc.constantFrom(0, 2))
  .map(([given, indent]) => JSON.stringify(given, null, indent));

it('gives what JSON.parse gives', () => {
  const agrees = (text: string) => JSON.stringify(parse(text)) === JSON.stringify(JSON.parse(text));
  fc.assert(fc.property(json, agrees), { seed: 1, numRuns: 150 });
});

it('refuses what JSON.parse refuses', () => {
  const slip = fc.constantFrom('', ',', ']', '}', '"', ':', '\\', '[', '1');
  const property = fc.property(json, fc.nat(), slip, fc.nat(1), (text, place, inserted, dropped) => {
    const marks = [...text.slice(0, 5000).matchAll(/[[\]{}:,]/g)];
    const at = marks[place % marks.length]?.index ?? text.length;
    const damaged = text.slice(0, at) + inserted + text.slice(at + dropped);
    return outcomeOf(parse, damaged) === outcomeOf(JSON.parse, damaged);
  });
  fc.assert(property, { seed: 2, numRuns: 300 });
});

it('keeps an object with thousands of keys in parts, and no other', () => {
  const tableOf = (keys: number) =>
    JSON.stringify(Object.fromEntries(Array.from({ length: keys }, (_, index) => [`k${index}`, index])));
  expect(parse(tableOf(1000))).not.toBeInstanceOf(WideTable);
  const wide = parse(tableOf(9000));
  expect([wide instanceof WideTable, wide.size, JSON.stringify(wide)]).toEqual([true, 9000, tableOf(9000)]);
});

it('writes a long string in pieces without cutting a character', () => {
  const property = fc.property(long, fc.nat(3), (text, offset) => {
    const written = new JsonText();
    atOnce(written.addString('x'.repeat(offset) + text));
    return joinPieces(written.pieces).toString() === JSON.stringify('x'.repeat(offset) + text);
  });
  fc.assert(property, { seed: 3 });
});
