import type * as OpenTelemetry from '@opentelemetry/api';
import type { Span } from '../evaluation/environment';

/** Every copy of the OpenTelemetry API finds the installed provider here. */
const REGISTRY = Symbol.for('opentelemetry.js.api.1');

const NO_SPAN: Span = { end: () => undefined };

/** Runs `work` inside a new span, which it must end. With no provider installed, the API is not even loaded. */
export function traced<Result>(name: string, work: (span: Span) => Result): Result {
  if ((globalThis as { [REGISTRY]?: { trace?: unknown } })[REGISTRY]?.trace === undefined)
    return work(NO_SPAN);
  const { trace, SpanStatusCode } = require('@opentelemetry/api') as typeof OpenTelemetry;
  return trace.getTracer('yith').startActiveSpan(name, (span) =>
    work({
      end(attributes, failure) {
        span.setAttributes(attributes);
        if (failure !== undefined) {
          span.setAttribute('error.type', failure).setStatus({ code: SpanStatusCode.ERROR });
        }
        span.end();
      },
    }),
  );
}
