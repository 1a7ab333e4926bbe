/** The part of the generated grader that asks a model for labels or scores. Its types are in `promptfoo/services.ts`. */
export const SERVICES = String.raw`
/** A service that gives no answer is an error, so that no output passes unchecked. */
async function ask(url, key, body, { signal }, headers = {}) {
  const response = await fetch(url, {
    ...(body && { method: 'POST', body: JSON.stringify(body) }),
    headers: { 'content-type': 'application/json', ...(key && { authorization: 'Bearer ' + key }), ...headers },
    signal,
  });
  if (!response.ok) throw new Error(new URL(url).host + ' answered with status ' + response.status);
  return response.json();
}

function keyIn(...names) {
  const key = names.map((name) => process.env[name]).find(Boolean);
  if (!key) throw new Error(names[0] + ' is not set');
  return key;
}

const addressIn = (name, usual) => (process.env[name] || usual).replace(/\/$/, '');

const FLAGGED_BY = {
  async openai(text, { service: { model } }, sample) {
    const url = addressIn('OPENAI_BASE_URL', 'https://api.openai.com/v1') + '/moderations';
    const { results } = await ask(url, keyIn('OPENAI_API_KEY'), { model, input: text }, sample);
    if (typeof results?.[0]?.flagged !== 'boolean') throw new Error(model + ' gave no result');
    return results.flatMap(({ flagged, categories }) => (flagged ? Object.keys(categories).filter((name) => categories[name]) : []));
  },
  async replicate(text, { service: { model }, prompt }, sample) {
    const base = addressIn('REPLICATE_BASE_URL', 'https://api.replicate.com') + '/v1';
    const key = keyIn('REPLICATE_API_TOKEN', 'REPLICATE_API_KEY');
    const [name, version] = model.split(':');
    const input = { prompt: 'Human: ' + prompt + '\n\nAssistant: ' + text };
    let job = await ask(base + (version ? '' : '/models/' + name) + '/predictions', key, { version, input }, sample, { prefer: 'wait' });
    while (['starting', 'processing'].includes(job.status)) {
      await new Promise((resolve) => setTimeout(resolve, 500));
      job = await ask(base + '/predictions/' + encodeURIComponent(job.id), key, undefined, sample);
    }
    const [verdict, listed = ''] = [job.output].flat().join('').trim().split('\n');
    if (verdict === 'safe') return [];
    const codes = listed.split(',').map((code) => code.trim()).filter((code) => /^S([1-9]|1[0-4])$/.test(code));
    if (codes.length === 0) throw new Error(name + ' neither said safe nor named a category');
    return codes;
  },
};

function askHuggingFace({ model, url, url_env }, body, sample) {
  const usual = addressIn('HF_INFERENCE_ENDPOINT', 'https://router.huggingface.co/hf-inference') + '/models/' + model;
  return ask(url_env ? keyIn(url_env) : (url ?? usual), process.env.HF_TOKEN || process.env.HF_API_TOKEN, body, sample);
}

async function labelsOf(text, service, sample) {
  if (service.task !== 'token-classification') return [await askHuggingFace(service, { inputs: text }, sample)].flat(2);
  const found = await askHuggingFace(service, { inputs: text, parameters: { aggregation_strategy: 'simple' } }, sample);
  return [found].flat().map((one) => ({ label: one?.entity_group ?? one?.entity, score: one?.score }));
}

const loadedModels = new Map();

/** A model that runs in this process is loaded once. A failed load is tried again. */
function loadedOnce(service, load) {
  const key = JSON.stringify(service);
  if (!loadedModels.has(key)) loadedModels.set(key, load().catch((error) => Promise.reject((loadedModels.delete(key), error))));
  return loadedModels.get(key);
}

async function cosineOf(texts, embed) {
  const [a, b] = await Promise.all(texts.map(async (text) => Array.from((await embed(text)) ?? [])));
  if (a.length === 0 || a.length !== b.length) return undefined;
  const dot = (left, right) => left.reduce((sum, part, at) => sum + part * right[at], 0);
  const lengths = Math.sqrt(dot(a, a)) * Math.sqrt(dot(b, b));
  return lengths === 0 ? 0 : dot(a, b) / lengths;
}

const SIMILARITY_BY = {
  huggingface: async ([source_sentence, text], service, sample) =>
    (await askHuggingFace(service, { inputs: { source_sentence, sentences: [text] } }, sample))[0],
  bedrock(texts, { model, region = process.env.AWS_BEDROCK_REGION || process.env.AWS_REGION || 'us-east-1' }, sample) {
    const base = addressIn('AWS_ENDPOINT_URL_BEDROCK_RUNTIME', addressIn('AWS_ENDPOINT_URL', 'https://bedrock-runtime.' + region + '.amazonaws.com'));
    const [url, key] = [base + '/model/' + encodeURIComponent(model) + '/invoke', keyIn('AWS_BEARER_TOKEN_BEDROCK')];
    return cosineOf(texts, async (inputText) => (await ask(url, key, { inputText }, sample)).embedding);
  },
  openai(texts, { model }, sample) {
    const [url, key] = [addressIn('OPENAI_BASE_URL', 'https://api.openai.com/v1') + '/embeddings', keyIn('OPENAI_API_KEY')];
    return cosineOf(texts, async (input) => (await ask(url, key, { model, input }, sample)).data?.[0]?.embedding);
  },
  async vertex(texts, service, sample) {
    const { env } = process;
    const { model, region = env.VERTEX_REGION || env.GOOGLE_CLOUD_LOCATION || 'us-central1', taskType, autoTruncate = false, outputDimensionality } = service;
    const auth = await loadedOnce(service, async () => {
      const loaded = await import('google-auth-library').catch(() => {
        throw new Error('similar needs a package: npm install google-auth-library');
      });
      return new (loaded.default ?? loaded).GoogleAuth({ scopes: 'https://www.googleapis.com/auth/cloud-platform' });
    });
    const project = service.projectId || env.VERTEX_PROJECT_ID || env.GOOGLE_PROJECT_ID || env.GOOGLE_CLOUD_PROJECT || (await auth.getProjectId());
    const host = region === 'global' ? 'aiplatform' : ['us', 'eu'].includes(region) ? 'aiplatform.' + region + '.rep' : region + '-aiplatform';
    const path = ['/v1/projects', project, 'locations', region, 'publishers/google/models', model].join('/');
    const [url, token] = [addressIn('GOOGLE_VERTEX_BASE_URL', 'https://' + host + '.googleapis.com') + path + ':predict', await auth.getAccessToken()];
    return cosineOf(texts, async (content) => {
      const body = { instances: [{ content, task_type: taskType }], parameters: { autoTruncate, outputDimensionality } };
      return (await ask(url, token, body, sample)).predictions?.[0]?.embeddings?.values;
    });
  },
  async transformers(texts, service) {
    const { model, prefix = '', pooling = 'mean', normalize = true, dtype, device, revision } = service;
    const extract = await loadedOnce(service, async () => {
      const { pipeline } = await import('@huggingface/transformers').catch(({ message }) => {
        throw new Error('similar needs a package: npm install @huggingface/transformers (' + message + ')');
      });
      return pipeline('feature-extraction', model, { dtype, device, revision });
    });
    return cosineOf(texts, async (text) => (await extract(prefix + text, { pooling, normalize })).data);
  },
  async own(texts, service) {
    const provider = await loadedOnce(service, async () => new (await functionOf(service))({ id: service.model, config: service.config }));
    const answered = (response) => {
      if (response?.error) throw new Error(service.model + ': ' + response.error);
      return response ?? {};
    };
    if (provider.callSimilarityApi) return answered(await provider.callSimilarityApi(...texts)).similarity;
    return cosineOf(texts, async (text) => answered(await provider.callEmbeddingApi(text)).embedding);
  },
};

Object.assign(TESTS, {
  async moderation(text, check, sample) {
    const flagged = text === '' ? [] : await FLAGGED_BY[check.service.vendor](text, check, sample);
    const counted = flagged.filter((code) => !check.value || check.value.includes(code));
    return { holds: counted.length === 0, score: Number(counted.length === 0), seen: counted.join(', ') };
  },
  async classifier(text, { service, value, threshold = 1, not = false }, sample) {
    const labels = await labelsOf(text, service, sample);
    if (labels.length === 0 && service.task === 'token-classification')
      return { holds: not, score: Number(not), seen: 'no entity was found, which fails in promptfoo with or without not-' };
    if (labels.length === 0 || !labels.every((one) => Number.isFinite(one?.score))) throw new Error(service.model + ' gave no scores');
    const score = Math.max(0, ...labels.filter(({ label }) => value === undefined || label === value).map((one) => one.score));
    return { holds: score >= threshold - Number.EPSILON, score, seen: 'a score of ' + score };
  },
  async 'sentence-similarity'(text, { service, value, threshold = 0.75, not }, sample) {
    const score = await SIMILARITY_BY[service.vendor]([value, text], service, sample);
    if (!Number.isFinite(score)) throw new Error(service.model + ' gave no score');
    // A score at the threshold passes both this check and its opposite.
    const holds = not ? score > threshold + Number.EPSILON : score >= threshold - Number.EPSILON;
    return { holds, score, seen: 'a score of ' + score };
  },
});
`;
