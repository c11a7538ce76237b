import { type DynamicModule, Module } from '@nestjs/common';
import { ApplicationConfig, HttpAdapterHost, ModuleRef, ModulesContainer } from '@nestjs/core';
import { LuaServer } from '../lua-server';
import type { YithModuleAsyncOptions, YithModuleOptions } from './options';
import { ServedApp } from './served-app';

const OPTIONS = Symbol('YithModuleOptions');

/**
 * Serves every provider that extends `LuaService` on the app's own HTTP server, behind the app's guards.
 * Any provider can inject the `LuaServer`.
 *
 * @example
 * ```ts
 * @Module({ imports: [YithModule.forRoot({ name: 'shop', version: '1.0.0' })], providers: [Orders] })
 * class AppModule {}
 * ```
 */
@Module({})
export class YithModule {
  /** With options that are known beforehand. */
  static forRoot(options: YithModuleOptions): DynamicModule {
    return YithModule.forRootAsync({ useFactory: () => options });
  }

  /** With options that come from other providers. */
  static forRootAsync({ imports, inject, useFactory }: YithModuleAsyncOptions): DynamicModule {
    return {
      module: YithModule,
      global: true,
      imports,
      providers: [
        { provide: OPTIONS, inject, useFactory },
        {
          provide: ServedApp,
          inject: [OPTIONS, ModulesContainer, ModuleRef, ApplicationConfig, HttpAdapterHost],
          useFactory: (...parts: ConstructorParameters<typeof ServedApp>) => new ServedApp(...parts),
        },
        { provide: LuaServer, inject: [ServedApp], useFactory: (app: ServedApp) => app.injectable },
      ],
      exports: [LuaServer],
    };
  }
}
