// Copied into a user's project: a server with class-transformer's decorators, which also mounts itself.
import { Exclude, Type } from 'class-transformer';
import { IsString, ValidateNested } from 'class-validator';
import { Doc, LuaFunction, LuaServer, LuaService, McpService, Param } from 'yith';

class Pet {
  @IsString() name!: string;
}

class Query {
  @ValidateNested() @Type(() => Pet) pet!: unknown;
}

class User {
  @IsString() name!: string;
  @Exclude() @IsString() password!: string;
}

class Users extends LuaService {
  @LuaFunction({ returns: () => User, effect: 'read' })
  @Doc('Show the user.')
  me(@Param('query', { type: () => Query }) query: Query): User {
    return { name: (query.pet as Pet).name, password: 'secret' };
  }
}

// A single executable has no script of its own.
const args = process.argv[1]!.includes('$bunfs') ? [] : [process.argv[1]!];
const mounted = new McpService({ namespace: 'me_too', command: process.execPath, args });
const services = process.argv.includes('eval') ? [new Users(), mounted] : [new Users()];
void new LuaServer({ name: 'mixed', version: '1', services }).run();
