import { infiniteQueryOptions, useInfiniteQuery } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import type { CaseView } from '../../server/api-types';
import { call } from '../api/client';
import { queries, useApi } from '../api/hooks';
import { useMoreWhen } from '../ui/walking';

const REPEATS_A_PAGE = 10;

const caseQuery = (run: string, id: string, { skip_extra } = { skip_extra: true }) =>
  infiniteQueryOptions({
    queryKey: ['api', run, 'case', id, { skip_extra }],
    queryFn: ({ pageParam: cursor }) =>
      call('GET /api/runs/:run/case', { run, query: { id, cursor, limit: REPEATS_A_PAGE, skip_extra } }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (last) => last.repeats.next ?? undefined,
  });

const merged = ({ pages }: { pages: CaseView[] }): CaseView => ({
  ...(pages.at(-1) as CaseView),
  samples: pages.flatMap((page) => page.samples),
  superseded: pages.flatMap((page) => page.superseded),
  extra: pages.flatMap((page) => page.extra),
  extra_total: pages.reduce((total, page) => total + page.extra_total, 0),
});

/** A case with its repeats, read at least as far as `repeat`. */
export function useCase(run: string, id: string, repeat = 0) {
  const query = useInfiniteQuery({ ...caseQuery(run, id), select: merged });
  const { data, hasNextPage } = query;
  const isShort = hasNextPage && !data?.samples.some((sample) => sample.repeat >= repeat);
  useMoreWhen(isShort, query);
  return { ...query, data: isShort ? undefined : data };
}

/** The extra samples of the repeats in `view`. They can be many times the rest, and so are read only when wanted. */
export function useExtraSamples({ run, case: { id }, extra_total }: CaseView) {
  const query = useInfiniteQuery({
    ...caseQuery(run, id, { skip_extra: false }),
    select: (data) => merged(data).extra,
  });
  useMoreWhen((query.data?.length ?? 0) < extra_total, query);
  return query;
}

/** The server cuts a long case short, and `load` asks for the rest. */
export function useWholeCase(given: CaseView) {
  const [enabled, setEnabled] = useState(false);
  const query = { id: given.case.id, whole: true, limit: 1, skip_extra: true };
  const { data, isFetching, error, refetch } = useApi(
    'GET /api/runs/:run/case',
    { run: given.run, query },
    { enabled },
  );
  return {
    view: data ? { ...given, case: data.case, clipped: [] } : given,
    load: () => (enabled ? void refetch() : setEnabled(true)),
    isLoading: isFetching,
    error,
  };
}

/** Has the next case ready before it is asked for, but not before the one on screen, which would wait behind it. */
export function useCaseAhead(run: string, shown: string, next: string | undefined): void {
  useEffect(() => {
    if (next === undefined) return;
    const read = (id: string) => queries.prefetchInfiniteQuery(caseQuery(run, id));
    void read(shown).then(() => read(next));
  }, [run, shown, next]);
}
