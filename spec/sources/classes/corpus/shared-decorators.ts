// The sort of decorators that applications build for themselves.
import { applyDecorators, BadRequestException } from '@nestjs/common';
import { ApiProperty } from '@nestjs/swagger';
import { Transform, Type } from 'class-transformer';
import * as v from 'class-validator';

export enum Role {
  Admin = 'admin',
  Member = 'member',
}

export enum Priority {
  Low = 1,
  High = 2,
}

export const MayBeAbsent = () => v.ValidateIf((_holder, value) => value !== undefined);
export const MayBeNull = () => v.ValidateIf((_holder, value) => value !== null);
export const Tidy = () =>
  Transform(({ value }) => (Array.isArray(value) ? value.map((text) => text.trim()) : value.trim()));

export function Text({ required = true, nullable = false, each = false, longest = 50 } = {}) {
  return applyDecorators(
    ApiProperty({ type: String, required, nullable, isArray: each }),
    Type(() => String),
    Tidy(),
    v.IsString({ each }),
    v.MaxLength(longest, { each }),
    nullable ? MayBeNull() : v.NotEquals(null),
    ...(required ? [] : [MayBeAbsent()]),
  );
}

export const Link = () => applyDecorators(Text(), v.IsUrl({}, { each: true }));

export function Flag() {
  return applyDecorators(
    ApiProperty({ required: false }),
    MayBeAbsent(),
    v.IsBoolean(),
    Transform(({ value }) => (value === 'true' ? true : value === 'false' ? false : value)),
  );
}

export function Moment() {
  return applyDecorators(
    ApiProperty({ format: 'date-time' }),
    v.IsDate(),
    Transform(({ key, value }) => {
      if (!v.isDateString(value)) throw new BadRequestException(`${key} is no date`);
      return new Date(value);
    }),
  );
}
