// In a large API nearly every class can lead to every other, so a reply shows the nearest and names the next.
import type { Catalog, CatalogFunction, Shape, ValueType } from '../catalog/model';
import { argumentTypes, classesOf, nameIn, rootTypes } from '../catalog/shape-names';
import { shapesIn } from '../catalog/value-types';
import { shorten } from '../text/cut-text';
import { luaKey } from '../text/lua-names';
import { aliasBlocks, classBlock, functionBlock } from './luadoc';
import { fieldTypes, reachableShapes } from './type-text';

/** How long docs may be, in characters. */
export interface Room {
  readonly most: number;
  /** Classes of results are added until they pass this, for each function. */
  readonly results: number;
  /** If set, a result's class that would take the docs past this gives only the names of its fields. */
  readonly outlineAfter?: number;
}

const SMALL_API_CLASSES = 100;
const RESULT_CHARS = 4000;
const OUTLINE_CHARS = 600;
const MOST_OUTLINES = 2;
/** Kept free for the aliases and the closing notes. */
const CLOSING_CHARS = 1200;
const NAMES_CHARS = 300;

/** The docs of a small API have every class, as far as they fit. */
export function isSmall(catalog: Catalog): boolean {
  return classesOf(catalog).byName.size <= SMALL_API_CLASSES;
}

export function roomIn(catalog: Catalog, most: number): Room {
  return { most, results: isSmall(catalog) ? most : RESULT_CHARS };
}

/** Luadoc of functions and of classes that were asked for. Arguments come first, then results to a depth. */
export function fittedDocs(
  catalog: Catalog,
  functions: readonly CatalogFunction[],
  classes: readonly Shape[],
  room: Room,
): string {
  const full = new Selection(catalog, room, false);
  const selection = full.addWanted(functions, classes) ? full : new Selection(catalog, room, true);
  if (selection !== full) selection.addWanted(functions, classes);
  selection.addResults();
  return selection.text();
}

class Selection {
  private readonly functions = new Map<CatalogFunction, string>();
  private readonly classes = new Map<Shape, string>();
  private readonly outlines = new Map<Shape, string>();
  private readonly asked: ValueType[] = [];
  private readonly most: number;
  private functionsLeftOut = 0;
  private used = 0;

  constructor(
    private readonly catalog: Catalog,
    private readonly room: Room,
    private readonly isBrief: boolean,
  ) {
    this.most = Math.max(room.most - CLOSING_CHARS, room.most / 2);
  }

  /** Adds what was asked for, and the classes of the arguments. False if some of that does not fit. */
  addWanted(functions: readonly CatalogFunction[], classes: readonly Shape[]): boolean {
    for (const shape of classes) {
      this.asked.push({ kind: 'object', shape });
      this.addClass(shape, classesOf(this.catalog).isSent(shape), true);
    }
    for (const fn of functions) {
      const description = this.isBrief ? shorten(fn.description, this.most / 4) : fn.description;
      const block = functionBlock({ ...fn, description }, this.catalog);
      if (this.used > 0 && this.used + block.length > this.most) break;
      this.functions.set(fn, block);
      this.used += block.length + 2;
      for (const type of argumentTypes(fn)) {
        for (const shape of shapesIn(type)) this.addClass(shape, true, this.functions.size === 1);
      }
    }
    this.functionsLeftOut = functions.length - this.functions.size;
    for (const shape of reachableShapes([...this.functions.keys()].flatMap(argumentTypes))) {
      if (!this.addClass(shape, true)) return false;
    }
    return this.functionsLeftOut === 0 && this.used <= this.most;
  }

  addResults(): void {
    const { results, outlineAfter } = this.room;
    const returned = [...this.functions.keys()].flatMap((fn) => (fn.kind === 'api' && fn.returns) || []);
    const enough = this.used + results * (this.functions.size + this.asked.length);
    const isSent = (shape: Shape): boolean => this.asked.length > 0 && classesOf(this.catalog).isSent(shape);
    for (const shape of reachableShapes([...this.asked, ...returned])) {
      if (this.used > enough) return;
      if (this.outlines.size === 0 && this.addClass(shape, isSent(shape), false, outlineAfter)) continue;
      if (outlineAfter === undefined || this.outlines.size === MOST_OUTLINES) return;
      const isNear =
        this.outlines.size === 0 || [...this.outlines.keys()].every(({ naming }) => naming === 'place');
      if (!isNear) return;
      const names = shape.fields.map(({ name }) => luaKey(name)).join(', ');
      this.outlines.set(shape, `-- ${nameIn(this.catalog, shape)} has ${shorten(names, OUTLINE_CHARS)}`);
    }
  }

  text(): string {
    const roots = [...this.asked, ...[...this.functions.keys()].flatMap(rootTypes)];
    const mentioned = [...reachableShapes(roots, (shape) => this.classes.has(shape))];
    const shown = mentioned.filter((shape) => this.classes.has(shape));
    const others = mentioned.filter((shape) => !this.classes.has(shape));
    const names = shorten(others.map((shape) => nameIn(this.catalog, shape)).join(', '), NAMES_CHARS);
    const notes = [
      ...this.outlines.values(),
      others.length > 0
        ? `-- Give docs a class's name for its fields: ${names.replace(/, [^,]*…$/, ', …')}`
        : '',
      this.isBrief && shown.length > 0 ? '-- Notes on fields are shortened to fit.' : '',
      this.functionsLeftOut > 0
        ? `-- ${this.functionsLeftOut} more functions left out. Ask for less at a time.`
        : '',
    ];
    return [
      ...this.functions.values(),
      ...shown.map((shape) => this.classes.get(shape)),
      ...aliasBlocks([...roots, ...shown.flatMap(fieldTypes)]),
      notes.filter((note) => note !== '').join('\n'),
    ]
      .join('\n\n')
      .trimEnd();
  }

  /** A class that is needed is added even if it does not fit, and then without the notes on its fields. */
  private addClass(shape: Shape, isSent: boolean, isNeeded = false, most = this.most): boolean {
    if (this.classes.has(shape)) return true;
    const notation = { catalog: this.catalog, isSent };
    let block = classBlock(shape, notation, this.isBrief ? 'brief' : 'full', this.most);
    if (this.used + block.length > Math.min(most, this.most)) {
      if (!isNeeded) return false;
      if (this.isBrief) block = classBlock(shape, notation, 'bare');
    }
    this.classes.set(shape, block);
    this.used += block.length + 2;
    return true;
  }
}
