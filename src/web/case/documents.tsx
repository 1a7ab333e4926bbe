import { useQuery } from '@tanstack/react-query';
import { EyeOff } from 'lucide-react';
import { useState } from 'react';
import type { CaseView } from '../../server/api-types';
import { Failure, reach, urlOf } from '../api/client';
import { Code, Labelled } from '../content/value';
import { useMe } from '../shell/session';
import { Empty, Loading, Problem } from '../ui/states';

/** The server is asked first, as neither a picture nor a frame can tell why it refused. */
async function inspect(url: string) {
  const response = await reach(url);
  const type = response.headers.get('content-type') ?? '';
  if (type.startsWith('text/plain')) return { type, text: await response.text() };
  await response.body?.cancel();
  return { type };
}

function Unmaskable({ unmask }: { unmask(): void }) {
  return (
    <Empty icon={EyeOff} title="This file cannot be masked">
      <p>It is not text, and may show personal data.</p>
      {useMe().isAdmin ? (
        <button type="button" onClick={unmask}>
          Show it unmasked
        </button>
      ) : (
        <p>An admin can look at it.</p>
      )}
    </Empty>
  );
}

function Content({ name, url, unmask }: { name: string; url: string; unmask(): void }) {
  // A run pins its documents, so what was read stays true.
  const { data, error } = useQuery({ queryKey: ['document', url], queryFn: () => inspect(url), staleTime: Infinity });
  const [isBroken, setBroken] = useState(false);
  if (error instanceof Failure && error.status === 403) return <Unmaskable unmask={unmask} />;
  if (!data) return error ? <Problem error={error} /> : <Loading />;
  if (data.text !== undefined) {
    return (
      // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be in reach of the keyboard
      <section className="paper" aria-label="The document's text" tabIndex={0}>
        <Code value={data.text} />
      </section>
    );
  }
  if (data.type === 'application/pdf') return <iframe title={name} src={`${url}#view=FitH&navpanes=0`} />;
  if (data.type.startsWith('image/') && !isBroken) return <img alt={name} src={url} onError={() => setBroken(true)} />;
  return (
    <p className="notice">
      <span>
        {isBroken ? 'This picture' : 'This kind of file'} cannot be shown here.{' '}
        <a href={url} download={name}>
          Download it
        </a>
      </span>
    </p>
  );
}

function SourceDocument({ view, name }: { view: CaseView; name: string }) {
  const [unmask, setUnmask] = useState<true>();
  const url = urlOf('GET /api/runs/:run/case/document', { run: view.run, query: { id: view.case.id, name, unmask } });
  const title = unmask ? (
    <a href={url} target="_blank" rel="noreferrer">
      {name}
    </a>
  ) : (
    name
  );
  return (
    <div className="document">
      <Labelled label={<>Source document {title}</>}>
        <Content name={name} url={url} unmask={() => setUnmask(true)} />
      </Labelled>
    </div>
  );
}

export function Documents({ view }: { view: CaseView }) {
  return view.documents.map(({ name }) => <SourceDocument key={`${view.case.id} ${name}`} view={view} name={name} />);
}
