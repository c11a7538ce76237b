import {
  badArgument,
  exactIntegerArgument,
  float,
  fromBytes,
  integerArgument,
  type LuaState,
  type LuaString,
  numberArgument,
  push,
  raise,
  reserveString,
  spendOnBytes,
  stringArgument,
  toBytes,
  wrapToInteger,
} from '../../index';
import { StringBuilder } from '../string-builder';
import { type Field, PackFormat } from './pack-format';
import { fromStart } from './pattern';

const INTEGER_BYTES = 8;

function encodeInteger(value: bigint, size: number, format: PackFormat): LuaString {
  const digits = BigInt.asUintN(size * 8, value).toString(16);
  const bytes = Buffer.from(digits.padStart(size * 2, '0'), 'hex');
  return fromBytes(format.littleEndian ? bytes.reverse() : bytes);
}

function packInteger(L: LuaState, position: number, { kind, size }: Field, format: PackFormat): LuaString {
  const given = BigInt(exactIntegerArgument(L, position));
  const value = kind === 'signed' ? given : BigInt.asUintN(64, given);
  const fitted = kind === 'signed' ? BigInt.asIntN(size * 8, value) : BigInt.asUintN(size * 8, value);
  if (fitted !== value)
    badArgument(L, position, kind === 'signed' ? 'integer overflow' : 'unsigned overflow');
  return encodeInteger(value, size, format);
}

function packString(L: LuaState, position: number, { kind, size }: Field, format: PackFormat): LuaString {
  const string = stringArgument(L, position);
  if (kind === 'fixed') {
    if (string.length > size) badArgument(L, position, 'string longer than given size');
    reserveString(size);
    return string.padEnd(size, '\0');
  }
  if (kind === 'counted') {
    if (string.length >= 2 ** (size * 8))
      badArgument(L, position, 'string length does not fit in given size');
    return encodeInteger(BigInt(string.length), size, format) + string;
  }
  spendOnBytes(string.length);
  if (string.includes('\0')) badArgument(L, position, 'string contains zeros');
  return `${string}\0`;
}

function packValue(L: LuaState, position: number, field: Field, format: PackFormat): LuaString {
  if (field.kind === 'signed' || field.kind === 'unsigned') return packInteger(L, position, field, format);
  if (field.kind !== 'float') return packString(L, position, field, format);
  const bytes = Buffer.alloc(field.size);
  if (field.size === 4) bytes.writeFloatBE(numberArgument(L, position));
  else bytes.writeDoubleBE(numberArgument(L, position));
  return fromBytes(format.littleEndian ? bytes.reverse() : bytes);
}

export function pack(L: LuaState): number {
  const format = new PackFormat(L, stringArgument(L, 1));
  const result = new StringBuilder();
  let position = 1;
  // Real Lua has a nil here, which its messages report in place of a missing argument.
  push(L, undefined);
  while (!format.ended) {
    const field = format.next(result.length);
    result.add('\0'.repeat(field.padding));
    if (field.kind === 'zero') result.add('\0');
    else if (field.kind !== 'nothing') result.add(packValue(L, ++position, field, format));
  }
  return push(L, result.finish());
}

export function packsize(L: LuaState): number {
  const format = new PackFormat(L, stringArgument(L, 1));
  let total = 0;
  while (!format.ended) {
    const { kind, size, padding } = format.next(total);
    total += padding + size;
    if (total >= 2 ** 31) badArgument(L, 1, 'format result too large');
    if (kind === 'counted' || kind === 'terminated') badArgument(L, 1, 'variable-length format');
  }
  return push(L, total);
}

function decodeInteger(L: LuaState, bigEndian: Buffer, signed: boolean): bigint {
  const size = bigEndian.length;
  const bits = BigInt(`0x${bigEndian.toString('hex')}`);
  const value = signed ? BigInt.asIntN(size * 8, bits) : bits;
  if (size > INTEGER_BYTES && value !== (signed ? BigInt.asIntN(64, value) : BigInt.asUintN(64, value))) {
    raise(L, `${size}-byte integer does not fit into Lua Integer`);
  }
  return value;
}

/** Pushes the value of the field that starts at `start`, and gives its end. */
function unpackValue(L: LuaState, data: LuaString, start: number, field: Field, format: PackFormat): number {
  const { kind, size } = field;
  const end = start + size;
  if (kind === 'fixed') {
    push(L, data.slice(start, end));
    return end;
  }
  if (kind === 'terminated') {
    const zero = data.indexOf('\0', start);
    if (zero < 0) badArgument(L, 2, "unfinished string for format 'z'");
    spendOnBytes(zero - start);
    push(L, data.slice(start, zero));
    return zero + 1;
  }
  const bytes = toBytes(data.slice(start, end));
  if (format.littleEndian) bytes.reverse();
  if (kind === 'counted') {
    const stringEnd = end + Number(decodeInteger(L, bytes, false));
    if (stringEnd > data.length) badArgument(L, 2, 'data string too short');
    push(L, data.slice(end, stringEnd));
    return stringEnd;
  }
  if (kind === 'float') push(L, float(size === 4 ? bytes.readFloatBE() : bytes.readDoubleBE()));
  else push(L, wrapToInteger(decodeInteger(L, bytes, kind === 'signed')));
  return end;
}

export function unpack(L: LuaState): number {
  const format = new PackFormat(L, stringArgument(L, 1));
  const data = stringArgument(L, 2);
  let at = fromStart(integerArgument(L, 3, 1), data.length) - 1;
  if (at < 0 || at > data.length) badArgument(L, 3, 'initial position out of string');
  let count = 0;
  while (!format.ended) {
    const field = format.next(at);
    at += field.padding;
    if (at + field.size > data.length) badArgument(L, 2, 'data string too short');
    if (field.kind === 'zero' || field.kind === 'nothing') {
      at += field.size;
    } else {
      at = unpackValue(L, data, at, field, format);
      count++;
    }
  }
  return count + push(L, at + 1);
}
