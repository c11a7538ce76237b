import type { OpenApiOperation } from '../options';

export type Location = 'path' | 'query' | 'header' | 'cookie';

/** How a list or a table is written as text. */
export interface Style {
  readonly style: 'simple' | 'label' | 'matrix' | 'form' | 'spaceDelimited' | 'pipeDelimited' | 'deepObject';
  readonly explode: boolean;
  /** Between the items of a value that is not exploded. */
  readonly delimiter: string;
}

export interface Parameter extends Style {
  readonly name: string;
  readonly location: Location;
  /** Its key in a script's table. */
  readonly argument: string;
  readonly isFixed: boolean;
  readonly isJson: boolean;
  /** In a path, it may hold slashes. In a query, reserved characters stay as they are where that is safe. */
  readonly keepsReserved: boolean;
}

/** How one field of a form is written. */
export interface FieldEncoding extends Style {
  /** Set when the description names a style. Otherwise a table is written as JSON. */
  readonly isStyled: boolean;
  readonly contentType?: string;
  readonly isFile: boolean;
}

export interface Body {
  readonly format: 'json' | 'form' | 'multipart' | 'raw';
  readonly mediaType: string;
  /** Whether it is sent when a script gives none of its fields. */
  readonly isSentEmpty: boolean;
  /** Its key in a script's table. Absent when its fields stand beside the parameters. */
  readonly argument?: string;
  /** The key by which a script chooses the media type. */
  readonly typeArgument?: string;
  /** The fields that it declares. */
  readonly fields: readonly string[];
  readonly encodings: ReadonlyMap<string, FieldEncoding>;
}

/** All that a call needs to know of its operation. It keeps nothing of the description alive. */
export interface Route {
  readonly operation: OpenApiOperation;
  readonly server: URL;
  /** With each parameter as `{name}`. */
  readonly path: string;
  /** Other paths of the API, which a parameter's slashes must not turn this one into. */
  readonly longerPaths: readonly RegExp[];
  readonly parameters: readonly Parameter[];
  readonly body?: Body;
  /** By its effect, which the author can set, and not by its method. */
  readonly isRead: boolean;
  readonly accept: string;
  /** What the description says that a good reply holds. */
  readonly promises?: 'json' | 'file';
  readonly promisesLinks: boolean;
}
