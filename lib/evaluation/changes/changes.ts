import type { ApiFunction } from '../../catalog/model';
import * as changeTexts from '../../reply/change-texts';
import type { CallRecord, EvaluationError } from '../../reply/result';
import type { GuestCall } from '../../sandbox/run';
import type { WireValue } from '../../sandbox/wire-value';
import type { JsonPieces } from '../../slices/json-text';
import { atOnce, inSlices } from '../../slices/work';
import { newHandle } from '../../store/caller-store';
import { MIB } from '../../store/shares';
import { StoreError } from '../../store/store';
import { detached } from '../../text/cut-text';
import type { CallLog } from '../calls/call-log';
import type { Environment } from '../environment';
import type { EvaluateOptions } from '../options';
import type { MaybePromise } from '../promises';
import { planLine } from '../question';
import { type Fingerprint, fingerprintOf } from './fingerprint';
import { type Journal, type JournalEntry, readJournal, saveJournal, takeJournal } from './journal';
import { type Plan, PLAN_LINE_CHARS, type Planned, type PlannedCall, savePlan, takePlan } from './plan';
import { Resumption, textOf, type Verdict } from './resumption';

/** A journal has this much for results, and as much again for the calls themselves. */
const PART_BYTES = 4 * MIB;

interface Write {
  readonly log: CallLog;
  /** Small arguments stay JSON until their fingerprint is needed. */
  args: Fingerprint | string;
  result?: string;
}

function printOf(write: Write): Fingerprint {
  if (typeof write.args === 'string')
    write.args = atOnce(fingerprintOf(JSON.parse(write.args) as WireValue[]));
  return write.args;
}

/** The journal of one script's writes, which serves its preview, its plan and its resume. */
export class Changes {
  readonly isPreview: boolean;
  /** How many writes were answered from the journal. */
  replays = 0;
  private readonly writes = new Map<CallLog, Write>();
  private readonly planned: PlannedCall[] = [];
  private resumption: Resumption | undefined;
  private plan: Promise<Plan | undefined> | undefined;
  private resultBytes = 0;

  constructor(
    private readonly environment: Environment,
    private readonly options: EvaluateOptions,
    private readonly script: string,
  ) {
    this.isPreview = Boolean(options.preview);
  }

  /** Takes the journal that the script resumes. It gives the error if the script must not start. */
  async resume(handle: string): Promise<EvaluationError | undefined> {
    try {
      const journal = await (this.isPreview ? readJournal : takeJournal)(this.environment.store, handle);
      this.resumption = new Resumption(
        { ...journal, ...this.habits(journal) },
        /\bparallel/.test(this.script),
      );
      await inSlices(this.resumption.prepare());
      for (const { result = '' } of journal.entries) this.resultBytes += result.length;
      return undefined;
    } catch (error) {
      if (!(error instanceof StoreError)) throw error;
      return changeTexts.noResumeError(error.message, error.reason === 'unavailable');
    }
  }

  /** Enters a write in the journal, and says whether it is to be made. */
  begin(log: CallLog, args: Write['args']): Verdict {
    const write: Write = { log, args };
    const verdict = this.resumption?.judge(log.name, printOf(write)) ?? { kind: 'new' };
    if (verdict.kind === 'recorded') {
      this.replays += 1;
      write.result = verdict.entry.result;
    }
    if (verdict.kind !== 'doubt') this.writes.set(log, write);
    return verdict;
  }

  /** Hears what a call gives the script. */
  heard(log: CallLog, json: JsonPieces | undefined): Promise<void> | undefined {
    const write = this.writes.get(log);
    if (write && write.result === undefined) {
      const text = textOf(json ?? [], PART_BYTES - this.resultBytes);
      write.result = text && detached(text);
      this.resultBytes += text?.length ?? 0;
    }
    return write
      ? undefined
      : this.resumption && Promise.resolve(inSlices(this.resumption.hearRead(log.name, json)));
  }

  get isResuming(): boolean {
    return this.resumption !== undefined;
  }

  withhold(log: CallLog, fn: ApiFunction, { args }: GuestCall): void {
    log.flags.previewed = true;
    const { whole } = printOf(this.writes.get(log) as Write);
    this.planned.push({
      name: fn.name,
      whole,
      isDestructive: fn.effect === 'destructive',
      ...planLine(fn, args, PLAN_LINE_CHARS),
    });
  }

  /** The plan of this script's preview, if there was one. */
  planFor(log: CallLog): MaybePromise<Planned | undefined> {
    const { store, catalog } = this.environment;
    if (!catalog.effects.has('destructive') || store.isShared || store.isEmpty) return undefined;
    const { whole } = printOf(this.writes.get(log) as Write);
    return (this.plan ??= takePlan(store, this.script)).then(
      (plan) => plan && { lines: plan.lines, coversCall: plan.claim(log.name, whole) },
    );
  }

  async endPreview(isPartial: boolean): Promise<void> {
    await savePlan(this.environment.store, this.script, this.planned, isPartial);
  }

  /** Stores the journal, if it is `wanted` or was resumed, and gives its handle if it can be resumed. */
  async save(records: ReadonlyMap<CallLog, CallRecord>, wanted: boolean): Promise<string | undefined> {
    const { resumption, options } = this;
    if (this.isPreview) return resumption && options.resume;
    if (!wanted && !resumption) return undefined;
    const entries = Array.from(this.writes.values(), (write) =>
      entryOf(write, records.get(write.log) as CallRecord),
    );
    entries.push(...(resumption?.unclaimed ?? []));
    if (!resumption && entries.every(({ outcome }) => outcome === 'unmade')) return undefined;
    const bytes = entries.reduce((sum, entry) => sum + JSON.stringify({ ...entry, result: '' }).length, 0);
    const fits = bytes <= PART_BYTES;
    if (!fits && !resumption) return undefined;
    const handle = options.resume ?? newHandle('r');
    const journal: Journal = {
      round: resumption?.journal.round ?? 0,
      state: fits ? 'open' : 'closed',
      entries: fits ? entries : [],
      ...this.habits(resumption?.journal),
    };
    const { store } = this.environment;
    const save = (): Promise<string | undefined> =>
      saveJournal(store, handle, journal).then(() => (fits ? handle : undefined));
    // An error is not held up for a new handle, but one that has been taken is spent unless it is saved.
    return resumption ? save().catch(() => undefined) : store.ifQuick(save);
  }

  get resumeNote(): string | undefined {
    return this.resumption && changeTexts.resumeNote(this.replays, this.resumption.unclaimed);
  }

  private habits(before: Journal | undefined): Pick<Journal, 'usesClock' | 'usesRandom'> {
    return {
      usesClock: before?.usesClock === true || /\bos\s*\.\s*(?:time|date|clock)\b/.test(this.script),
      usesRandom: before?.usesRandom === true || /\bmath\s*\.\s*random\b/.test(this.script),
    };
  }
}

function entryOf(write: Write, { name, args, line, outcome, rolledBack }: CallRecord): JournalEntry {
  const [fingerprint, { result }] = [printOf(write), write];
  if (rolledBack || outcome === 'failed' || outcome === 'refused')
    return { name, args, line, outcome: 'unmade', ...fingerprint };
  return { name, args, line, outcome, result, ...fingerprint };
}
