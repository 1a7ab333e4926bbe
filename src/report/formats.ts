import type { FormatDefinition } from './define';
import * as definitions from './definitions';

export type FormatName = (typeof definitions)[keyof typeof definitions]['name'];

type Formats = Record<FormatName, FormatDefinition<FormatName>>;

export const FORMATS = Object.fromEntries(Object.values(definitions).map((format) => [format.name, format])) as Formats;

export const formatOfExtension = (extension: string) =>
  Object.values(FORMATS).find(({ extensions }) => extensions.includes(extension))?.name;
