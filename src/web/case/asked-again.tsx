import { useState } from 'react';
import { asText } from '../../common/json';
import { plural, shortHash } from '../../common/words';
import { extraSampleName } from '../../report/confirming';
import type { CaseView } from '../../server/api-types';
import { Text } from '../content/value';
import { Badge, OUTCOMES } from '../ui/badges';
import { Table } from '../ui/layout';
import { Loaded } from '../ui/states';
import { nameOf, ROLE_WORDS } from '../words';
import { useExtraSamples } from './use-case';
import { outcomeOf } from './use-pair';

function ExtraSamples({ view }: { view: CaseView }) {
  return (
    <Loaded query={useExtraSamples(view)}>
      {(extra) => (
        <Table label="Extra samples" heads={['Sample', 'Outcome', 'Answer', 'Trace']}>
          {extra.map((sample) => (
            <tr key={sample.hash}>
              <th scope="row" className="nowrap">
                {ROLE_WORDS[sample.role]} <small>{extraSampleName(sample)}</small>
              </th>
              <td>
                <Badge {...OUTCOMES[outcomeOf(sample)]} />
              </td>
              <td>
                <Text>{sample.error?.message ?? asText(sample.output)}</Text>
                {sample.verdicts
                  .filter(({ verdict }) => verdict !== 'pass')
                  .map(({ grader, reason }) => (
                    <Text key={grader} className="small muted">{`${nameOf(grader)}: ${reason}`}</Text>
                  ))}
              </td>
              <td>
                <small>{shortHash(sample.trace_id)}</small>
              </td>
            </tr>
          ))}
        </Table>
      )}
    </Loaded>
  );
}

/** A case's extra samples, folded away. */
export function AskedAgain({ view }: { view: CaseView }) {
  const [isOpen, setOpen] = useState(false);
  if (view.extra_total === 0) return null;
  return (
    <details open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>Asked again: {plural(view.extra_total, 'extra sample')}</summary>
      {isOpen && <ExtraSamples view={view} />}
    </details>
  );
}
