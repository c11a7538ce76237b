import type { Direction } from '../../../catalog/model';
import { usagesOf } from '../../../decorators/records';
import type { ClassOptions } from '../bindings';
import { type AnyClass, lineageOf } from '../class-lineage';
import { type ApiProperty, apiPropertyOf } from '../swagger/api-properties';
import type { HiddenProperties } from '../swagger/hidden-properties';
import { exposedName, isExposed } from '../validators/transformer-storage';
import { ownValidations } from '../validators/validator-storage';
import { declaredMembers, lineageOfMember, mappingIn } from './dto-members';

/** Which properties of one class are hidden, and what the others are called in Lua. */
export class FieldExposure {
  /** Those that Swagger documents, whether or not the server reads it. */
  private swaggerMembers: readonly string[] | undefined;

  constructor(
    private readonly lineage: readonly AnyClass[],
    private readonly options: ClassOptions,
    private readonly hidden: HiddenProperties,
  ) {}

  get documentedMembers(): readonly string[] {
    return (this.swaggerMembers ??= declaredMembers(this.lineage, true).filter(
      (member): member is string => typeof member === 'string' && this.swaggerOf(member) !== undefined,
    ));
  }

  documented(property: string): ApiProperty | undefined {
    return this.options.swagger ? this.swaggerOf(property) : undefined;
  }

  /** Undefined if the property does not travel in that direction. */
  nameOf(property: string, direction: Direction): string | undefined {
    const { whitelist, exposedOnly } = this.options;
    if (this.isHiddenFromSwagger(property) || this.isOnlyDocumentedGetter(property)) return undefined;
    if (this.documented(property)?.[direction === 'in' ? 'readOnly' : 'writeOnly']) return undefined;
    if (direction === 'in' && whitelist && !this.isWhitelisted(property)) return undefined;
    return exposedName(this.lineage, property, direction, direction === 'out' && exposedOnly);
  }

  /** Whether the author has said that results go without the property, here or in the class of `holder`. */
  isLeftOutOnPurpose(property: string, holder?: object): boolean {
    const { offered, sources } = mappingIn(this.lineage);
    if (this.nameOf(property, 'out') === undefined || (offered.has(property) && !sources.has(property)))
      return true;
    return (
      holder?.constructor !== undefined &&
      exposedName(lineageOf(holder.constructor), property, 'out') === undefined
    );
  }

  /** Nest runs the transform of an exposed field also when the request lacks it. */
  isDerived(property: string): boolean {
    return this.options.swagger === true && isExposed(this.lineage, property, 'in');
  }

  /** Nest leaves a getter out unless it is exposed. */
  private isOnlyDocumentedGetter(property: string): boolean {
    const isGetter = this.lineage.some(
      ({ prototype }) => Object.getOwnPropertyDescriptor(prototype, property)?.get,
    );
    return (
      isGetter &&
      this.documented(property) !== undefined &&
      !declaredMembers(this.lineage, false).includes(property)
    );
  }

  private isHiddenFromSwagger(property: string): boolean {
    return (
      this.options.swagger === true && this.hidden.has(lineageOfMember(this.lineage, property), property)
    );
  }

  private swaggerOf(property: string): ApiProperty | undefined {
    return apiPropertyOf(lineageOfMember(this.lineage, property), property);
  }

  private isWhitelisted(property: string): boolean {
    return lineageOfMember(this.lineage, property).some(
      (type) =>
        usagesOf(type.prototype).has(property) ||
        ownValidations(type).some(({ propertyName }) => propertyName === property),
    );
  }
}
