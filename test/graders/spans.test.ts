import { tracing } from '@opentelemetry/sdk-node';
import { useTracer } from '../../src/telemetry/spans';
import { gradeAll } from '../support/graders';

test('each grader has one span, with its verdict and no content', async () => {
  const exporter = new tracing.InMemorySpanExporter();
  const provider = new tracing.BasicTracerProvider({ spanProcessors: [new tracing.SimpleSpanProcessor(exporter)] });
  useTracer(provider.getTracer('test'));
  await gradeAll(
    { graders: { day: { type: 'date', value: '2024-02-01' } } },
    { must_include: ['2024'] },
    { output: '01/02/2024' },
  );
  await provider.forceFlush();
  const spans = exporter.getFinishedSpans().map(({ attributes, status }) => ({ ...attributes, status }));
  expect(spans).toMatchObject([
    { 'gen_ai.evaluation.name': 'must_include', 'gen_ai.evaluation.score.label': 'pass' },
    { 'gen_ai.evaluation.name': 'day', 'gen_ai.evaluation.score.label': 'error', 'error.type': 'grader' },
  ]);
  expect(JSON.stringify(spans)).not.toContain('2024');
});
