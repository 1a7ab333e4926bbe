import type { Importer } from '.';
import { addChosenModel, addMatchedSample, idOf, metadataOf, readRows } from './data-set';

/** The Python SDK's snake_case names are read as these. */
const COLUMNS = ['input', 'id', 'expectedOutput', 'metadata', 'status', 'sourceTraceId', 'sourceObservationId'];

export const importLangfuse: Importer = async (path, conversion) => {
  for (const [index, { value, file, line }] of (await readRows(path, COLUMNS, conversion)).entries()) {
    const id = idOf(value.id, index);
    if (String(value.status).trim().toUpperCase() === 'ARCHIVED') {
      conversion.list('case', 'archived', "Langfuse's runs skip it too, so it is left out", { file, line, test: id });
      continue;
    }
    const metadata = metadataOf(value.metadata, {
      source_trace_id: value.sourceTraceId ?? value.source_trace_id,
      source_observation_id: value.sourceObservationId ?? value.source_observation_id,
    });
    const reference = value.expectedOutput ?? value.expected_output;
    addMatchedSample(conversion, { id, input: value.input, reference, metadata }, { file, line });
  }
  addChosenModel(conversion);
};
