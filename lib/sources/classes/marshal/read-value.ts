import { types } from 'node:util';
import type { ValueType } from '../../../catalog/model';
import { expected, shown, suggestMember } from '../../../marshal/describe-values';
import { missingField, mustBut, singleItemHint } from '../../../marshal/problems';
import { isTooDeep, readJsonValue } from '../../../marshal/read-json';
import { InvalidScalar, readScalar } from '../../../marshal/scalars';
import {
  couldBe,
  entriesOf,
  isEmptyTable,
  propertyOf,
  setKey,
  type Table,
  wireFormOf,
} from '../../../marshal/value-forms';
import type { Walk } from '../../../marshal/walk';
import { escapeKey, unescapeKey } from '../../../sandbox/wire-value';
import { readObject } from './read-object';
import { memberByForm, memberByTag, memberOfObject, tagType, type Union } from './union-member';

/** Checks a script's value against a type and builds what a handler takes. Only `walk` says if that worked. */
export function readValue(type: ValueType, value: unknown, walk: Walk): unknown {
  switch (type.kind) {
    case 'nullable':
      return value === null ? null : readValue(type.type, value, walk);
    case 'json':
      return readJsonValue(value, walk);
    case 'union':
      return type.discriminator === undefined ? readUnion(type, value, walk) : readTagged(type, value, walk);
    case 'list':
      if (wireFormOf(value) === 'list') return readList(type.item, value as Iterable<unknown>, walk);
      return isEmptyTable(value) ? [] : refuse(type, value, walk, singleItemHint(value));
    case 'map':
      return isTable(value) ? readMap(type.value, value, walk) : refuse(type, value, walk);
    case 'object':
      if (!isTable(value)) return refuse(type, value, walk);
      return isTooDeep(walk) ? undefined : readObject(type.shape, value, walk, readValue);
    default: {
      const scalar = readScalar(type, value);
      return scalar instanceof InvalidScalar ? refuse(type, value, walk, scalar.hint) : scalar;
    }
  }
}

function isTable(value: unknown): value is Table {
  return wireFormOf(value) === 'table' || (Array.isArray(value) && value.length === 0);
}

function refuse(type: ValueType, value: unknown, walk: Walk, hint?: string): undefined {
  walk.report((at) => mustBut(at, `be ${expected(type)}`, shown(value), hint ?? suggestMember(type, value)));
  return undefined;
}

function readList(itemType: ValueType, items: Iterable<unknown>, walk: Walk): unknown[] {
  const list: unknown[] = [];
  const last = walk.path.push(0) - 1;
  for (const item of items) {
    walk.path[last] = list.length;
    list.push(readValue(itemType, item, walk));
  }
  walk.path.pop();
  return list;
}

function readMap(valueType: ValueType, table: Table, walk: Walk): object {
  const map = {};
  for (const [wireKey, item] of entriesOf(table)) {
    const key = types.isMap(table) ? String(wireKey) : unescapeKey(wireKey as string);
    walk.path.push(key);
    setKey(map, key, readValue(valueType, item, walk));
    walk.path.pop();
  }
  return map;
}

function readUnion(union: Union, value: unknown, walk: Walk): unknown {
  const form = wireFormOf(value);
  const member =
    memberByForm(union, form, (candidate) => readScalar(candidate, value)) ??
    (isEmptyTable(value)
      ? union.members.find((other) => couldBe(other, 'list') || couldBe(other, 'table'))
      : undefined);
  if (member !== undefined) return readValue(member, value, walk);
  const refusals = union.members
    .filter((other) => couldBe(other, form))
    .map((other) => readScalar(other, value));
  return refuse(
    union,
    value,
    walk,
    (refusals as InvalidScalar[]).find(({ hint }) => hint !== undefined)?.hint,
  );
}

function readTagged(union: Union, value: unknown, walk: Walk): unknown {
  if (!isTable(value)) return refuse(union, value, walk);
  const { discriminator = '' } = union;
  const tag = propertyOf(value, escapeKey(discriminator));
  // A transform can hand over an instance that no longer has its discriminator.
  const member = tag === undefined ? memberOfObject(union, value) : memberByTag(union, tag);
  if (member !== undefined) return readValue(member, value, walk);
  walk.path.push(discriminator);
  if (tag === undefined) walk.report((at) => missingField(at, expected(tagType(union))));
  else refuse(tagType(union), tag, walk);
  walk.path.pop();
  return undefined;
}
