import type * as Transformer from 'class-transformer';

/** class-transformer's records: for each kind of decorator, a map by class. */
type Storage = Record<string, Map<object, unknown>>;

/**
 * class-transformer comes as CommonJS and as ES modules, each with its own storage. A bundler may give the
 * author the one that we do not read, and an `@Exclude` would then hide nothing. This makes both use `ours`.
 */
export function joinTransformerBuilds(ours: object): void {
  const tables = ours as Storage;
  const other = storageOfModuleBuild() ?? {};
  for (const [name, table] of Object.entries(other)) {
    for (const [dto, records] of table) tables[name]?.set(dto, records);
    other[name] = tables[name] ?? table;
  }

  class Probe {}
  (require('class-transformer') as typeof Transformer).Exclude()(Probe);
  if (!tables._excludeMetadatas?.delete(Probe)) {
    throw new Error(
      'This bundle has a copy of class-transformer whose decorators Yith cannot see. Have the bundler take ' +
        'the "main" or "module" field of packages, or leave class-transformer out of the bundle.',
    );
  }
}

function storageOfModuleBuild(): Storage | undefined {
  try {
    return (require('class-transformer/esm5/storage.js') as { defaultMetadataStorage: Storage })
      .defaultMetadataStorage;
  } catch {
    // The package was left out of the bundle, and Node loads only its CommonJS build.
    return undefined;
  }
}
