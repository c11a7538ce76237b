// Who is calling, and what they may do. Nothing here knows of Yith.
import {
  type CanActivate,
  createParamDecorator,
  type ExecutionContext,
  Injectable,
  UnauthorizedException,
} from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { JwtService } from '@nestjs/jwt';

export interface User {
  readonly sub: string;
  readonly role: 'staff' | 'manager';
}

export interface UserRequest {
  readonly headers: { readonly authorization?: string };
  readonly params: Readonly<Record<string, string>>;
  user: User;
}

export const requestOf = (context: ExecutionContext): UserRequest => context.switchToHttp().getRequest();

export const CurrentUser = createParamDecorator((_data, context) => requestOf(context).user);

export const Role = Reflector.createDecorator<User['role']>();

@Injectable()
export class JwtGuard implements CanActivate {
  constructor(
    private readonly jwt: JwtService,
    private readonly reflector: Reflector,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const request = requestOf(context);
    const token = request.headers.authorization?.replace(/^Bearer /, '') ?? '';
    request.user = await this.jwt.verifyAsync<User>(token).catch(() => {
      throw new UnauthorizedException('Send a valid token');
    });
    const role = this.reflector.get(Role, context.getHandler()) as User['role'] | undefined;
    return role === undefined || role === request.user.role;
  }
}
