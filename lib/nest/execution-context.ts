// A call, in the form in which Nest's guards and interceptors expect a request.
import type { ExecutionContext, Type } from '@nestjs/common';
import { ExecutionContextHost } from '@nestjs/core/helpers/execution-context-host.js';
import type { Field } from '../catalog/model';
import { readJsonValue } from '../marshal/read-json';
import { Walk } from '../marshal/walk';
import { MARK } from '../sandbox/wire-value';
import { shouldPause, type Work } from '../slices/work';

const ENDINGS = new Set<unknown>(['end', 'json', 'redirect', 'send', 'sendStatus']);

/** The real response carries the whole conversation, so a guard gets one on which nothing has any effect. */
function detachedResponse(): object {
  const state = {
    statusCode: 200,
    headersSent: false,
    locals: {},
    then: undefined,
    getHeader() {},
    get() {},
  };
  const response: object = new Proxy(state, {
    get: (target, key): unknown =>
      key === 'raw'
        ? response
        : key in target || typeof key === 'symbol'
          ? Reflect.get(target, key)
          : () => {
              target.headersSent ||= ENDINGS.has(key);
              return response;
            },
  });
  return response;
}

export function executionContext(
  request: { res: object },
  type: Type,
  handler: () => unknown,
): ExecutionContext {
  const context = new ExecutionContextHost([request, request.res, () => undefined], type, handler);
  context.setType('http');
  return context;
}

/**
 * A guard that checks who owns an id must find it wherever a route would have had it. So each argument is in
 * all three parts under its name, and so is each field of a table. In a path or a query, scalars are text.
 */
export function* requestParts(parameters: readonly Field[], args: readonly unknown[]): Work<object> {
  const values = (yield* readJsonValue(args, new Walk([]), (mark) =>
    mark[MARK] === 'integer' ? mark.digits : undefined,
  )) as unknown[];
  const isTable = (value: unknown): value is object =>
    typeof value === 'object' && value !== null && !Array.isArray(value);
  const asText = (value: unknown): unknown =>
    typeof value === 'number' || typeof value === 'boolean' ? String(value) : value;
  const [body, params] = [Object.create(null), Object.create(null)] as [
    Record<string, unknown>,
    Record<string, unknown>,
  ];
  for (const table of values.filter(isTable)) {
    for (const key in table) {
      params[key] = asText((body[key] = Reflect.get(table, key)));
      if (shouldPause()) yield;
    }
  }
  parameters.forEach(({ name, type }, index) => {
    const value = values[index];
    if (isTable(value) || type.kind === 'object') return;
    // In the path the parameter wins, and in the body a field of the same name.
    params[name] = asText(value);
    if (value !== undefined && !(name in body)) body[name] = value;
  });
  return {
    params,
    query: params,
    body: Object.setPrototypeOf(body, Object.prototype) as object,
    res: detachedResponse(),
  };
}
