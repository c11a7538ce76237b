// Seeded awkward values. Each comes as Lua, as JSON text, as a type expression and as a JSON Schema.
const { IsInt, IsString, MaxLength } = require('class-validator');
const { Int, Json, mapOf } = require('yith');
const { Dice } = require('../differential/dice');

/** What `valueBytes` adds for each table. */
const TABLE = 16;
const WORDS = { type: 'string', pattern: '^(\\w+\\s?)*$' };

class Row {}
IsInt()(Row.prototype, 'id');
for (const rule of [IsString(), MaxLength(20)]) rule(Row.prototype, 'name');

const tableOf = (values) => ({ type: 'object', additionalProperties: values });

/** `lua` and `json` give item number `i`, and `bytes` is the most that one counts for. */
const ITEMS = {
  digits: () => ({ lua: 'i % 10', json: (i) => i % 10, bytes: 2, type: Int, schema: { type: 'integer' } }),
  floats: () => ({
    lua: 'i + 0.5',
    json: (i) => i + 0.5,
    bytes: 10,
    type: Number,
    schema: { type: 'number' },
    unique: true,
  }),
  words: () => ({
    lua: '"w" .. i',
    json: (i) => `"w${i}"`,
    bytes: 11,
    type: String,
    schema: WORDS,
    unique: true,
  }),
  'empty tables': () => ({
    lua: '{}',
    json: () => '[]',
    bytes: TABLE,
    type: [Int],
    schema: { type: 'array' },
  }),
  rows: () => ({
    lua: '{ id = i, name = "n" .. i }',
    json: (i) => `{"id":${i},"name":"n${i}"}`,
    bytes: TABLE + 31,
    type: Row,
    schema: { properties: { id: { type: 'integer' }, name: WORDS }, required: ['id'] },
    unique: true,
  }),
  'numeric keys'(dice) {
    const key = dice.pick(7, 34, 1000, 99999);
    const json = () => `{"${key}":1}`;
    return {
      lua: `{ ["${key}"] = 1 }`,
      json,
      bytes: TABLE + 5 + `${key}`.length,
      type: mapOf(Int),
      schema: tableOf({ type: 'integer' }),
    };
  },
  'keys of their own': () => ({
    lua: '{ ["k" .. i] = 1 }',
    json: (i) => `{"k${i}":1}`,
    bytes: TABLE + 13,
    type: mapOf(Int),
    schema: { patternProperties: { '^k\\d+$': { type: 'integer' } } },
    unique: true,
  }),
  'long strings'(dice, size) {
    const unit = JSON.stringify(dice.pick('x', 'é', '😀', '"\n'));
    const times = Math.floor(size / dice.pick(1, 30, 3000) / (Buffer.byteLength(unit) - 2)) - 10;
    const json = () => `"${unit.slice(1, -1).repeat(times)}"`;
    return {
      lua: `(${unit}):rep(${times})`,
      json,
      bytes: Buffer.byteLength(json()) + 1,
      type: String,
      schema: { type: 'string', minLength: 1 },
    };
  },
};

function nested(item, depth) {
  const wrap = (text, [open, close]) => `${open.repeat(depth)}${text}${close.repeat(depth)}`;
  return {
    ...item,
    lua: wrap(item.lua, '{}'),
    json: (i) => wrap(item.json(i), '[]'),
    bytes: item.bytes + depth * TABLE,
    type: Json,
    schema: { $ref: '#/$defs/nest' },
    $defs: { nest: { anyOf: [{ type: 'array', items: { $ref: '#/$defs/nest' } }, item.schema] } },
  };
}

const joined = (count, text) => Array.from({ length: count }, (_, index) => text(index + 1)).join();

function wide(item, size, prefix) {
  const count = Math.max(1, Math.floor(size / (item.bytes + 11)));
  return {
    lua: `local v = {} for i = 1, ${count} do v["${prefix}" .. i * 3] = ${item.lua} end`,
    json: () => `{${joined(count, (i) => `"${prefix}${i * 3}":${item.json(i)}`)}}`,
    type: mapOf(item.type),
    schema: tableOf(item.schema),
    keys: count,
  };
}

const CONTAINERS = {
  'a list of'(item, size) {
    const count = Math.max(1, Math.floor(size / item.bytes));
    return {
      lua: `local v = {} for i = 1, ${count} do v[i] = ${item.lua} end`,
      json: () => `[${joined(count, item.json)}]`,
      type: [item.type],
      schema: { type: 'array', items: item.schema, uniqueItems: item.unique === true },
    };
  },
  'shared references to'(item, size) {
    const depth = Math.max(0, Math.floor(Math.log2(size / (item.bytes + TABLE))));
    const doubled = (text, times) => (times === 0 ? text : doubled(`[${text},${text}]`, times - 1));
    return {
      lua: `local i = 1 local v = ${item.lua} for _ = 1, ${depth} do v = { v, v } end`,
      json: () => doubled(`${item.json(1)}`, depth),
      type: Json,
      schema: { $ref: '#/$defs/tree' },
      $defs: {
        tree: { anyOf: [{ type: 'array', items: { $ref: '#/$defs/tree' }, minItems: 2 }, item.schema] },
      },
    };
  },
  'a wide table of': (item, size) => wide(item, size, 'k'),
  'a table with numeric keys of': (item, size) => wide(item, size, ''),
};

/** Value number `index` of a seed, which counts for about `size` bytes. Its shape is the same at every size. */
function shapeOf(seed, index, size) {
  const dice = new Dice(seed * 1000 + index);
  const kinds = Object.keys(ITEMS);
  const kind = kinds[index % kinds.length];
  const container = dice.pick('a list of', ...Object.keys(CONTAINERS));
  const depth = dice.pick(0, 0, 0, 3, 40);
  const plain = ITEMS[kind](dice, size);
  const item = depth === 0 ? plain : nested(plain, depth);
  const shape = CONTAINERS[container](item, size);
  return {
    ...shape,
    name: `${container} ${kind}${depth === 0 ? '' : `, ${depth} deep`}`,
    $defs: { ...item.$defs, ...shape.$defs },
  };
}

module.exports = { shapeOf, Row };
