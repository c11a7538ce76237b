// The controller's routes as functions, with the same classes, guards and service.
import { Injectable, UseGuards } from '@nestjs/common';
import { Doc, Int, LuaFunction, LuaService, Param } from 'yith';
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
  create(@CurrentUser() user: User, @Param('claim') claim: NewClaim): Promise<Claim> {
    return this.claims.create(user, claim);
  }

  @LuaFunction({ returns: () => Claim })
  @Doc('Change a claim of yours that has not been approved.')
  @UseGuards(OwnerGuard)
  change(
    @Param('id', { type: () => Int }) id: number,
    @Param('changes') changes: ClaimChanges,
  ): Promise<Claim> {
    return this.claims.change(id, changes);
  }

  @LuaFunction({ returns: () => Claim })
  @Doc('Approve a claim. Only a manager may.')
  @Role('manager')
  approve(@Param('id', { type: () => Int }) id: number): Promise<Claim> {
    return this.claims.change(id, { approved: true });
  }
}
