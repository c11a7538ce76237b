// The routes that the application had before. They go on working beside the functions.
import { Body, Controller, Get, Param, ParseIntPipe, Patch, Post, Query, UseGuards } from '@nestjs/common';
import { CurrentUser, Role, type User } from './auth';
import { type Claim, ClaimChanges, ClaimQuery, NewClaim } from './claim';
import { ClaimsService, OwnerGuard } from './claims.service';

@Controller('claims')
export class ClaimsController {
  constructor(private readonly claims: ClaimsService) {}

  @Get()
  find(@CurrentUser() user: User, @Query() query: ClaimQuery): Promise<Claim[]> {
    return this.claims.find(user, query);
  }

  @Post()
  create(@CurrentUser() user: User, @Body() claim: NewClaim): Promise<Claim> {
    return this.claims.create(user, claim);
  }

  @Patch(':id')
  @UseGuards(OwnerGuard)
  change(@Param('id', ParseIntPipe) id: number, @Body() changes: ClaimChanges): Promise<Claim> {
    return this.claims.change(id, changes);
  }

  @Post(':id/approval')
  @Role('manager')
  approve(@Param('id', ParseIntPipe) id: number): Promise<Claim> {
    return this.claims.change(id, { approved: true });
  }
}
