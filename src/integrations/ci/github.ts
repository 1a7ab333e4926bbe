import type { CiOrigin } from '../../model/ci-job';
import { openApi } from './api';
import type { Forge } from './types';

interface IssueComment {
  id: number;
  body?: string;
  created_at: string;
  updated_at: string;
  /** `null` for an account that is gone. */
  user: { id: number; login: string; type: string } | null;
}

export function openGitHub(origin: CiOrigin): Forge {
  const api = openApi(origin, { accept: 'application/vnd.github+json', 'x-github-api-version': '2022-11-28' });
  const repo = `/repos/${origin.repository}`;
  const subject = origin.pull_request ? `issues/${origin.pull_request}` : `commits/${origin.commit}`;
  const comments = `${repo}/${subject}/comments`;
  return {
    async setStatus({ name, state, description, url }) {
      await api.call('POST', `${repo}/statuses/${origin.commit}`, {
        context: name,
        state,
        description,
        target_url: url,
      });
    },
    headCommit: async () =>
      (await api.call<{ head: { sha: string } }>('GET', `${repo}/pulls/${origin.pull_request}`)).head.sha,
    async *comments() {
      for await (const { id, body = '', created_at: at, updated_at, user } of api.list<IssueComment>(comments)) {
        if (user)
          yield { id, body, at, updated_at, author: { id: user.id, name: user.login, bot: user.type === 'Bot' } };
      }
    },
    async authorship() {
      // A job's token, like any app's, may not ask whose it is.
      const me = await api.getUnless<{ id: number }>(403, '/user');
      return ({ author }) => (me ? author.id === me.id : author.bot);
    },
    async writeComment(body, id) {
      await (id === undefined
        ? api.call('POST', comments, { body })
        : api.call('PATCH', `${repo}/issues/comments/${id}`, { body }));
    },
    async authors() {
      type PullRequest = Pick<IssueComment, 'user'>;
      const requests = origin.pull_request
        ? [await api.call<PullRequest>('GET', `${repo}/pulls/${origin.pull_request}`)]
        : await api.getUnless<PullRequest[]>(404, `${repo}/commits/${origin.commit}/pulls?per_page=100`);
      return (requests ?? []).flatMap(({ user }) => user?.id ?? []);
    },
    async mayPush({ name }) {
      const path = `${repo}/collaborators/${encodeURIComponent(name)}/permission`;
      return ['admin', 'write'].includes((await api.getUnless<{ permission: string }>(404, path))?.permission ?? '');
    },
  };
}
