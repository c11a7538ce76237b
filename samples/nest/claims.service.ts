import {
  type CanActivate,
  ConflictException,
  type ExecutionContext,
  Injectable,
  NotFoundException,
} from '@nestjs/common';
import { InjectRepository } from '@nestjs/typeorm';
import { type EntityManager, Repository } from 'typeorm';
import { requestOf, type User } from './auth';
import { Claim, type ClaimChanges, type ClaimQuery, type NewClaim } from './claim';

@Injectable()
export class ClaimsService {
  constructor(@InjectRepository(Claim) private readonly claims: Repository<Claim>) {}

  within(transaction: EntityManager): ClaimsService {
    return new ClaimsService(transaction.getRepository(Claim));
  }

  find({ sub, role }: User, { approved }: ClaimQuery): Promise<Claim[]> {
    return this.claims.findBy({
      ...(role !== 'manager' && { owner: sub }),
      ...(typeof approved === 'boolean' && { approved }),
    });
  }

  async get(id: number): Promise<Claim> {
    const claim = await this.claims.findOneBy({ id });
    if (claim === null) throw new NotFoundException(`There is no claim ${id}`);
    return claim;
  }

  create({ sub }: User, claim: NewClaim): Promise<Claim> {
    return this.claims.save(this.claims.create({ ...claim, owner: sub }));
  }

  async change(id: number, changes: ClaimChanges | { approved: true }): Promise<Claim> {
    const claim = await this.get(id);
    if (claim.approved) throw new ConflictException(`Claim ${id} has been approved already`);
    return this.claims.save(this.claims.merge(claim, changes));
  }

  async withdraw(id: number): Promise<void> {
    await this.claims.remove(await this.get(id));
  }
}

@Injectable()
export class OwnerGuard implements CanActivate {
  constructor(private readonly claims: ClaimsService) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const { params, user } = requestOf(context);
    return (await this.claims.get(Number(params.id) || 0)).owner === user.sub;
  }
}
