import type { Site } from '../../../catalog/definition-error';
import type { Direction, Shape, ValueType } from '../../../catalog/model';
import { shapesIn } from '../../../catalog/value-types';
import type { ClassOptions, DtoClass } from '../bindings';
import type { ShapeSource, Tag } from './read-type-expression';
import { ShapeDraft } from './shape-draft';

/** The shapes of one reflection: one for each DTO class, however many functions use it. */
export class ShapeRegistry implements ShapeSource {
  /** By class, then by the discriminator that `@Type` gives it, if any. */
  private readonly byClass = new Map<DtoClass, Map<string, ShapeDraft>>();
  private readonly byShape = new Map<Shape, ShapeDraft>();
  private readonly steps: (() => void)[] = [];

  constructor(readonly options: ClassOptions = {}) {}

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
    for (const step of this.steps) step();
    for (const draft of this.byShape.values()) draft.describeDefaults();
  }
}

/** A class that is used both with and without a discriminator has several shapes, which need their own names. */
function nameVariants(variants: ReadonlyMap<string, ShapeDraft>): void {
  const tagged = [...variants].filter(([key]) => key !== '').map(([, draft]) => draft.shape);
  tagged.forEach((shape, index) => {
    shape.name = `Tagged${shape.name}${index === 0 ? '' : index + 1}`;
  });
}
