// The controller's routes as functions, with the same classes, guards and service.
import { Injectable, UseGuards } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { Doc, Int, LuaFunction, LuaService, Nothing, Param } from 'yith';
import { CurrentUser, Role, type User } from './auth';
import { Claim, ClaimChanges, ClaimQuery, NewClaim } from './claim';
import { ClaimsService, OwnerGuard } from './claims.service';

@Injectable()
@Doc('Expense claims.')
export class ClaimsFunctions extends LuaService {
  override readonly namespace = 'claims';

  constructor(private readonly claims: ClaimsService) {
    super();
  }

  @LuaFunction({ returns: () => [Claim], effect: 'read' })
  @Doc("Find your claims. A manager finds everyone's.", {
    example: 'return claims.find({ approved = false })',
  })
  find(@CurrentUser() user: User, @Param('query') query: ClaimQuery): Promise<Claim[]> {
    return this.claims.find(user, query);
  }

  @LuaFunction({ returns: () => Claim })
  @Doc('Claim an expense.')
  async create(@CurrentUser() user: User, @Param('claim') claim: NewClaim): Promise<Claim> {
    return (await this.inTransaction()).create(user, claim);
  }

  @LuaFunction({ returns: () => Claim })
  @Doc('Change a claim of yours that has not been approved.')
  @UseGuards(OwnerGuard)
  async change(
    @Param('id', { type: () => Int }) id: number,
    @Param('changes') changes: ClaimChanges,
  ): Promise<Claim> {
    return (await this.inTransaction()).change(id, changes);
  }

  @LuaFunction({ returns: () => Claim })
  @Doc('Approve a claim. Only a manager may.')
  @Role('manager')
  async approve(@Param('id', { type: () => Int }) id: number): Promise<Claim> {
    return (await this.inTransaction()).change(id, { approved: true });
  }

  @LuaFunction({ returns: () => Nothing, effect: 'destructive' })
  @Doc('Delete a claim of yours.')
  @UseGuards(OwnerGuard)
  async withdraw(@Param('id', { type: () => Int }) id: number): Promise<void> {
    await (await this.inTransaction()).withdraw(id);
  }

  @LuaFunction()
  @Doc('Send the managers a message. It cannot be taken back.')
  notify(@CurrentUser() user: User, @Param('text') text: string): void {
    console.log(`Message from ${user.sub}: ${JSON.stringify(text)}`);
  }

  /** All that a script changes through this is committed when it ends, or not at all. */
  private async inTransaction(): Promise<ClaimsService> {
    return this.claims.within(await this.context.transaction<EntityManager>());
  }
}
