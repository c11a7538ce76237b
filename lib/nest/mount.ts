import type { AbstractHttpAdapter, ApplicationConfig } from '@nestjs/core';
import { mapToExcludeRoute } from '@nestjs/core/middleware/utils.js';
import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { posix } from 'node:path';
import type { LuaServer } from '../lua-server';

interface FastifyRequest {
  readonly raw: IncomingMessage;
  readonly body: unknown;
}

interface FastifyReply {
  readonly raw: ServerResponse;
  getHeaders(): OutgoingHttpHeaders;
  hijack(): void;
}

const wrappers = new WeakMap<IncomingMessage, FastifyRequest>();

/** The request as the app's guards know it. Express adds to Node's own, and Fastify wraps it. */
export function appRequestOf(request: IncomingMessage): object {
  return wrappers.get(request) ?? request;
}

/**
 * Nest binds even `forRoutes('*')` only under the global prefix, and to the routes that are excluded from it.
 * So ours counts as excluded, whenever the app sets its prefix.
 */
export function excludeFromPrefix(config: ApplicationConfig, path: string): void {
  const route = posix.resolve('/', path);
  const given = config.getGlobalPrefixOptions.bind(config);
  config.getGlobalPrefixOptions = () => {
    const options = given();
    const isCovered = !posix.relative(posix.resolve('/', config.getGlobalPrefix()), route).startsWith('..');
    if (isCovered || options.exclude?.some(({ pathRegex }) => pathRegex.test(route))) return options;
    return { ...options, exclude: [...(options.exclude ?? []), ...mapToExcludeRoute([route])] };
  };
}

export function mount(adapter: AbstractHttpAdapter, path: string, server: LuaServer): void {
  const serve = server.httpHandler();
  const serveFastify = (request: FastifyRequest, reply: FastifyReply): void => {
    reply.hijack();
    for (const [name, value] of Object.entries(reply.getHeaders())) reply.raw.setHeader(name, value ?? '');
    wrappers.set(request.raw, request);
    serve(Object.assign(request.raw, { body: request.body }), reply.raw);
  };
  const route = posix.resolve('/', path);
  for (const each of [route, posix.join(route, 'health')])
    adapter.all(each, adapter.getType() === 'fastify' ? serveFastify : serve);
}
