// The spec compiles this under the name of a DTO file, which is where the Swagger plugin works.
import { ApiHideProperty, ApiProperty, OmitType } from '@nestjs/swagger';
import { Exclude } from 'class-transformer';
import { Doc, LuaFunction, LuaServer, LuaService } from 'yith';

export enum Tier {
  Free = 'free',
  Paid = 'paid',
}

export class Tag {
  label!: string;
}

export class Account {
  /** The account's number. */
  id!: number;
  tier!: Tier;
  tags!: Tag[];
  closedAt!: Date | null;
  note?: string;
  @ApiHideProperty() @ApiProperty() token!: string;
  @Exclude() password!: string;
}

export class Brief extends OmitType(Account, ['tags']) {}

class Accounts extends LuaService {
  @LuaFunction({ returns: () => Account, effect: 'read' }) @Doc('Get it.') account(): Account {
    const secrets = { token: 'secret', password: 'secret' };
    return { id: 1, tier: Tier.Paid, tags: [{ label: 'a' }], closedAt: null, ...secrets };
  }

  @LuaFunction({ returns: () => Brief, effect: 'read' }) @Doc('Get some of it.') brief(): Brief {
    return this.account();
  }
}

void new LuaServer({ name: 'a', version: '1', swagger: true, services: [new Accounts()] }).run();
