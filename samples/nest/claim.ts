// The entity and the DTOs, as a Nest application has them. Nothing here knows of Yith.
import { ApiProperty, ApiPropertyOptional, PartialType, PickType } from '@nestjs/swagger';
import { Exclude, Transform } from 'class-transformer';
import { IsBoolean, IsInt, IsOptional, Length, Min } from 'class-validator';
import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';

@Entity()
export class Claim {
  @ApiProperty({ type: 'integer' })
  @PrimaryGeneratedColumn()
  id!: number;

  @ApiProperty({ description: 'The user who made the claim.' })
  @Column()
  owner!: string;

  @ApiProperty({ description: 'What the money was spent on.', example: 'Train ticket' })
  @Length(1, 80)
  @Column()
  purpose!: string;

  @ApiProperty({ description: 'The amount, in cents.' })
  @IsInt()
  @Min(1)
  @Column()
  cents!: number;

  @ApiProperty({ description: 'Whether a manager has approved it.' })
  @Column({ default: false })
  approved!: boolean;

  @Exclude()
  @Column({ default: 'not audited' })
  auditNote!: string;
}

export class NewClaim extends PickType(Claim, ['purpose', 'cents']) {}

export class ClaimChanges extends PartialType(NewClaim) {}

export class ClaimQuery {
  @ApiPropertyOptional({ description: 'Only those that are, or are not, approved.' })
  @IsOptional()
  @Transform(({ value }) => value === 'true')
  @IsBoolean()
  approved?: boolean;
}
