import { openUser } from '../../src/agents/user/open';
import { conversationFault } from '../../src/audit/verify/conversations';
import { replyAgrees } from '../../src/audit/verify/replies';
import { openModel } from '../../src/systems/open';
import { sse } from '../support/provider-streams';
import { caseOf, closedAfter, open, SETTINGS, serve, setEnv, shareSdkThread } from '../support/systems';

shareSdkThread();

const config = { type: 'gemini', model: 'gemini-2.5-flash' };

async function gemini(script, more, settings) {
  const requests = [];
  const provider = await serve((request) => {
    requests.push(request.body);
    const reply = script(request);
    return request.streams && reply.body ? { events: [sse(reply.body)] } : reply;
  });
  setEnv({ GOOGLE_GEMINI_BASE_URL: provider.origin, GEMINI_API_KEY: 'key-of-this-test' });
  return { requests, ...(await open({ ...config, ...more }, settings)) };
}

describe('an answer that Gemini continues', () => {
  const piece = (parts, continuationToken, finishReason = continuationToken ? 'CONTINUATION' : 'STOP') => ({
    candidates: [{ content: { role: 'model', parts }, finishReason, continuationToken }],
    usageMetadata: { promptTokenCount: 4, candidatesTokenCount: 2 },
  });
  const PIECES = {
    undefined: piece([{ text: 'Hm.', thought: true }, { text: 'It is' }], 'YQ=='),
    'YQ==': piece([{ text: ' Par' }], 'Yg=='),
    'Yg==': piece([{ text: 'is.' }]),
  };
  const inPieces = ({ body }) => ({ body: PIECES[body.continuationToken] });

  test.each([false, true])('is fetched to its end, billed in full, and verifies (stream: %s)', async (stream) => {
    const script = (request) =>
      request.index === 1 ? { status: 503, headers: { 'retry-after-ms': '1' } } : inPieces(request);
    const { ask, requests } = await gemini(script, { stream }, { retries: 1 });
    const answer = await ask('Hm?');
    expect([answer.reply, answer.usage.total_tokens]).toEqual([{ output: 'It is Paris.', reasoning: 'Hm.' }, 18]);
    const [first, ...later] = requests;
    expect(later).toEqual(['YQ==', 'YQ==', 'Yg=='].map((continuationToken) => ({ ...first, continuationToken })));
    expect(replyAgrees(config, answer)).toBe(true);
    expect(replyAgrees(config, { ...answer, reply: { ...answer.reply, output: 'is.' } })).toBe(false);
  });

  test('goes back whole before the result of a tool that it calls', async () => {
    const call = { functionCall: { name: 'find', args: { city: 'Paris' } }, thoughtSignature: 'cw==' };
    const pieces = [piece([call], 'YQ=='), piece([{ text: 'Wait.' }]), piece([{ text: 'Found.' }])];
    const tools = {
      tools: [{ name: 'find', description: 'Finds a city.', parameters: { type: 'object' } }],
      tool_results: { find: 'Here' },
    };
    const { ask, requests } = await gemini(({ index }) => ({ body: pieces[index] }), tools);
    const answer = await ask('Hm?');
    expect(answer.reply).toMatchObject({ output: 'Found.', tool_calls: [{ name: 'find', result: 'Here' }] });
    const { contents, continuationToken } = requests[2];
    expect([contents[1].parts, continuationToken]).toEqual([[call, { text: 'Wait.' }], undefined]);
    expect(replyAgrees(config, answer)).toBe(true);
  });

  test("is whole also as a judge's and as a simulated user's", async () => {
    await gemini(inPieces);
    const { signal } = new AbortController();
    const judge = closedAfter(await openModel(config, SETTINGS));
    expect((await judge.ask({ user: 'Hm?', signal })).reply.output).toBe('It is Paris.');

    const simulated_user = { ...config, max_turns: 1 };
    const testCase = caseOf(null, { scenario: 'Name a city' });
    const call = await closedAfter(await openUser(simulated_user, SETTINGS)).speak({ case: testCase, signal }, []);
    const sample = { inputs: ['It is Paris.'], turns: [{}], simulation: { calls: [call] } };
    expect(conversationFault({ simulated_user }, config, testCase, sample)).toBeUndefined();
  });

  test.each([
    ['gives no token', () => undefined, 1, 'no new token'],
    ['repeats its token', () => 'YQ==', 2, 'no new token'],
    ['never ends', (index) => `t${index}`, 16, 'after 16 requests'],
  ])('is not graded if it %s', async (_, tokenAt, requests, message) => {
    const script = ({ index }) => ({ body: piece([{ text: 'It is' }], tokenAt(index), 'CONTINUATION') });
    const { ask } = await gemini(script);
    expect(await ask('Hm?')).toMatchObject({
      status: 'errored',
      error: { message: expect.stringContaining(message) },
      usage: { total_tokens: 6 * requests },
    });
  });

  test('that was stored as cut off still verifies', () => {
    const reply = { output: ' Par', ended: 'truncated' };
    expect(replyAgrees(config, { reply, raw: PIECES['YQ=='], attempts: [{}] })).toBe(true);
  });
});
