import type { Site } from '../../../catalog/definition-error';
import type { Direction, Shape, ValueType } from '../../../catalog/model';
import { className } from '../../../catalog/shape-names';
import { shapesIn } from '../../../catalog/value-types';
import type { ClassOptions, DtoClass } from '../bindings';
import { HiddenProperties } from '../swagger/hidden-properties';
import type { ShapeSource, Tag } from './read-type-expression';
import { ShapeDraft } from './shape-draft';

/** The shapes of one reflection: one for each DTO class, however many functions use it. */
export class ShapeRegistry implements ShapeSource {
  /** By class, then by the discriminator that `@Type` gives it, if any. */
  private readonly byClass = new Map<DtoClass, Map<string, ShapeDraft>>();
  private readonly byShape = new Map<Shape, ShapeDraft>();
  private readonly steps: (() => void)[] = [];

  private readonly lateShapes = new Map<DtoClass, Shape | undefined>();

  constructor(
    readonly options: ClassOptions = {},
    readonly hidden = new HiddenProperties(),
  ) {}

  /** For a class that turns up in a result where none was declared. Undefined if it has mistakes. */
  lateShapeOf(dto: DtoClass): Shape | undefined {
    if (!this.lateShapes.has(dto)) {
      const shapes = new ShapeRegistry(this.options, this.hidden);
      const site: Site = { place: 'A result', problems: [] };
      const shape = shapes.shapeOf(dto, site);
      shapes.use({ kind: 'object', shape }, 'out');
      shapes.finish();
      for (const { place, message } of site.problems) this.options.warn?.(`${place} ${message}`);
      this.lateShapes.set(dto, site.problems.length === 0 ? shape : undefined);
    }
    return this.lateShapes.get(dto);
  }

  shapeOf(dto: DtoClass, usedAt: Site, tag?: Tag): Shape {
    const variants = this.byClass.get(dto) ?? new Map<string, ShapeDraft>();
    this.byClass.set(dto, variants);
    const key = tag === undefined ? '' : JSON.stringify(tag);
    const draft = variants.get(key) ?? new ShapeDraft(dto, usedAt, this, tag);
    variants.set(key, draft);
    this.byShape.set(draft.shape, draft);
    return draft.shape;
  }

  afterwards(step: () => void): void {
    this.steps.push(step);
  }

  /** Reflects the fields of every class that a value of `type` can hold when it travels in `direction`. */
  use(type: ValueType, direction: Direction): void {
    const waiting = shapesIn(type);
    for (const shape of waiting) {
      for (const inner of this.byShape.get(shape)?.use(direction) ?? []) shapesIn(inner, waiting);
    }
  }

  finish(): void {
    for (const draft of this.byShape.values()) draft.finish();
    for (const variants of this.byClass.values()) {
      if (variants.size > 1) nameVariants(variants);
    }
    numberNamesakes(Array.from(this.byShape.values(), ({ shape }) => shape));
    for (const step of this.steps) step();
    for (const draft of this.byShape.values()) draft.describeDefaults();
  }
}

/** Two modules may each have a `Query`, and a mixin makes a class of one name, or of none, at each use. */
function numberNamesakes(shapes: readonly ShapeDraft['shape'][]): void {
  const first = new Map<string, ShapeDraft['shape']>();
  for (const shape of shapes) {
    if (!/^[\p{L}_][\p{L}\p{N}_.]*$/u.test(shape.name)) shape.name = className(shape.name, '');
    const namesake = first.get(shape.name);
    if (namesake === undefined) first.set(shape.name, shape);
    else shape.naming = namesake.naming = 'schema';
  }
}

/** A class that is used both with and without a discriminator has several shapes, which need their own names. */
function nameVariants(variants: ReadonlyMap<string, ShapeDraft>): void {
  const tagged = [...variants].filter(([key]) => key !== '').map(([, draft]) => draft.shape);
  tagged.forEach((shape, index) => {
    shape.name = `Tagged${shape.name}${index === 0 ? '' : index + 1}`;
  });
}
