import { Link } from 'wouter';
import { ROLES } from '../../model/role';
import type { RunOverview } from '../../server/api-types';
import { urlOf } from '../api/client';
import { Code } from '../content/value';
import { runPath } from '../paths';
import { Card, Facts, Fold } from '../ui/layout';
import { ROLE_WORDS, shortHash } from '../words';

export function Hash({ of }: { of: string }) {
  return <code title={of}>{shortHash(of)}</code>;
}

export function Pins({
  overview: { run, systems, served_models, pins, dataset, regrades, formats },
}: {
  overview: RunOverview;
}) {
  const system = (role: 'baseline' | 'candidate') => {
    const { name, version, reuses } = systems[role] ?? {};
    return (
      version && (
        <>
          {name} <Hash of={version} /> {served_models[role].join(', ')}
          {reuses && (
            <small className="line">
              Answers from <Link href={runPath(reuses.run)}>{reuses.run}</Link>
            </small>
          )}
        </>
      )
    );
  };
  return (
    <Card title="What was tested">
      <Facts
        of={{
          ...Object.fromEntries(ROLES.map((role) => [ROLE_WORDS[role], system(role)])),
          'Set version': <Hash of={dataset.version} />,
          Revision: pins.revision && <code>{pins.revision}</code>,
          Regrades: regrades && <Link href={runPath(regrades)}>{regrades}</Link>,
          'Download the report': (
            <span className="row">
              {formats.map(({ name: format, label }) => (
                <a key={format} download href={urlOf('GET /api/runs/:run/report', { run, query: { format } })}>
                  {label}
                </a>
              ))}
            </span>
          ),
        }}
      />
      <Fold summary="Settings and files">
        <Code value={{ systems, pins }} />
      </Fold>
    </Card>
  );
}
