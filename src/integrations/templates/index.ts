import { assistant } from './assistant';
import { extractor } from './extractor';
import { http } from './http';
import type { TemplateName } from './names';
import type { Starter } from './types';

/** Each makes the files of a suite with the given name. */
export const TEMPLATES: Record<TemplateName, (name: string) => Starter> = { assistant, extractor, http };
