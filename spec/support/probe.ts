import { type CallContext, Doc, Json, LuaFunction, LuaService, Param } from 'yith';

type Behaviour = (context: CallContext, value: any) => unknown;

/** One function of each effect, all doing whatever a spec says. */
export class Probe extends LuaService {
  constructor(private readonly behaviour: Behaviour = (_context, value) => value) {
    super();
  }

  @LuaFunction({ returns: () => Json, effect: 'read' })
  @Doc('Look at something.')
  async look(@Param('value', 'Anything.', { type: () => Json, optional: true }) value?: Json): Promise<Json> {
    return this.act(value);
  }

  @LuaFunction({ returns: () => Json })
  @Doc('Save something.')
  async save(@Param('value', 'Anything.', { type: () => Json, optional: true }) value?: Json): Promise<Json> {
    return this.act(value);
  }

  @LuaFunction({ returns: () => Json, effect: 'destructive' })
  @Doc('Wipe something.')
  async wipe(@Param('value', 'Anything.', { type: () => Json, optional: true }) value?: Json): Promise<Json> {
    return this.act(value);
  }

  private async act(value: unknown) {
    return ((await this.behaviour(this.context, value)) ?? null) as Json;
  }
}

export const untilAborted = (signal: AbortSignal) =>
  new Promise((_resolve, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
