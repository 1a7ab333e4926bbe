import { extname } from 'node:path';
import { isJsonObject } from '../../../common/json';
import type { Importer } from '..';
import { addChosenModel } from '../data-set';
import { Located } from '../located';
import { importHosted } from './hosted';
import { importRegistry, importSamples } from './registry';

export const importOpenAiEvals: Importer = async (path, conversion) => {
  const isDocument = ['.yaml', '.yml', '.json'].includes(extname(path).toLowerCase());
  const document = isDocument ? await Located.read(path, conversion.cwd) : undefined;
  if (document?.at('testing_criteria').isSet) return importHosted(document, conversion);
  if (document && isJsonObject(document.value) && !document.at('input').isSet)
    await importRegistry(document, path, conversion);
  else await importSamples(path, conversion);
  addChosenModel(conversion);
};
